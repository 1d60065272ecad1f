// Any round of any match, opened to be corrected.

import { byId, withSigns } from "../common/dom.js";
import { fetchAfterEdits, fetchJson, roundPath, send, showError } from "../common/server.js";
import { showPlays } from "../play/rulings.js";
import { openReview } from "../review/review.js";
import { showSheet } from "./sheet.js";

const dialog = byId("round");
let current;

function show(round) {
  current = round;
  showSheet(byId("round-sheet"), round, refresh);
  showPlays(byId("round-plays"), round, true, openReview);
  byId("round-undo").disabled = !round.undo;
  byId("round-undo").textContent = withSigns(`Undo ${round.undo ?? ""}`);
}

const refresh = () => fetchAfterEdits(roundPath(current)).then(show, showError);

/** `which` needs only a `match` and a `number`. */
export async function openRound(which) {
  try {
    show(await fetchJson(roundPath(which)));
    dialog.showModal();
  } catch (error) {
    showError(error);
  }
}

export function followRound({ round }) {
  if (dialog.open && round && roundPath(round) === roundPath(current)) show(round);
}

byId("round-undo").onclick = () => send(`${roundPath(current)}/undo`).then(refresh);
byId("review").addEventListener("close", () => dialog.open && refresh());
