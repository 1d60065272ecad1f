// Light or dark: as the computer has it, until the table chooses.

import { byId } from "./common/dom.js";

const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem("theme") ?? "";

byId("theme").onclick = () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || usual) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
};
