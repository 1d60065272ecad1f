// Saving a picture or a film that the referee makes.

import { button, el } from "./common/dom.js";
import { fetchFile, showError } from "./common/server.js";

const KEPT_MS = 60_000;

export function saveButton(label, path) {
  const save = async () => {
    Object.assign(made, { disabled: true, textContent: "Making it…" });
    try {
      const file = await fetchFile(path);
      const link = el("a", { href: URL.createObjectURL(file), download: file.name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
    } catch (error) {
      showError(error);
    }
    Object.assign(made, { disabled: false, textContent: label });
  };
  const made = button(label, save);
  return made;
}
