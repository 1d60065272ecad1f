// Any round of any match, opened to be corrected.

import { byId, render } from "../common/dom.js";
import {
  fetchAfterEdits,
  fetchJson,
  roundKey,
  roundPath,
  send,
  showError,
} from "../common/server.js";
import { showPlays } from "../play/rulings.js";
import { openReview, rewind } from "../review/review.js";
import { showTimeline } from "../review/timeline.js";
import { callQuestion } from "./doubted_call.js";
import { showSheet } from "./sheet.js";
import { showStory } from "./story.js";
import { showUndo } from "./undo.js";

const dialog = byId("round");
let current;

/** @param {RoundView} round */
function show(round) {
  current = round;
  render(byId("round-question"), [roundKey(round), round.doubted_call], () =>
    round.doubted_call ? callQuestion(round, { mayPlayOn: false, changed: refresh }) : [],
  );
  showSheet(byId("round-sheet"), round, refresh);
  showPlays(byId("round-plays"), round, true, openReview);
  showTimeline(byId("round-timeline"), round.watched && round, {
    openReview,
    rewind,
    moved: refresh,
  });
  showStory(byId("round-story"), round);
  showUndo(byId("round-undo"), byId("round-redo"), round);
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

/** @param {DashboardState} state */
export function followRound({ round }) {
  if (dialog.open && round && roundKey(round) === roundKey(current)) show(round);
}

byId("round-undo").onclick = () => send(`${roundPath(current)}/undo`).then(refresh);
byId("round-redo").onclick = () => send(`${roundPath(current)}/redo`).then(refresh);
byId("review").addEventListener("close", () => dialog.open && refresh());
