// Light or dark: as the device has it, until someone chooses.

const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem("theme") ?? "";

export function switchTheme() {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || usual) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}
