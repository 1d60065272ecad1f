// Light or dark: as the computer has it, until the table chooses.

import { byId } from "./common/dom.js";

const { style } = document.documentElement;
style.colorScheme = localStorage.getItem("theme") ?? "";

byId("theme").onclick = () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || usual) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
};
