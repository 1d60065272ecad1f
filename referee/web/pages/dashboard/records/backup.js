// Saving every match as one file, and adding the matches of such a file.

import { byId } from "../common/dom.js";
import { fetchJson, notice, showError } from "../common/server.js";
import { saveButton } from "../save.js";

/** `onRestored` is called once matches may have been added. */
export function offerBackups(onRestored) {
  const [chooser, said, restore] = ["backup-file", "restored", "restore-backup"].map(byId);
  restore.before(saveButton("Save a backup", "backup"));
  restore.onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    notice("refusal", "");
    said.textContent = `Reading ${file.name}…`;
    const query = new URLSearchParams({ name: file.name });
    const answer = await fetchJson(`backup?${query}`, { method: "POST", body: file }).catch(
      showError,
    );
    said.textContent = answer?.said ?? "";
    chooser.value = "";
    if (answer) onRestored();
  };
  byId("history").addEventListener("close", () => said.replaceChildren());
}
