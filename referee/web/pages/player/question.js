// A question about this player's own card.

import { button, byId, el, render } from "./common/dom.js";
import { nextDoubt, plainAnswers, questionOf } from "./common/doubts.js";
import { showLoop } from "./common/replay_loop.js";
import { send } from "./common/server.js";

/** @param {PhoneState} state */
export function showQuestion({ round, phase, questions, replays }) {
  const [play] = questions;
  const others = phase === "playing" ? 0 : (round?.asked ?? 0) - questions.length;
  const open = others > 1 ? `${others} other questions are` : "Another question is";
  byId("for-the-table").textContent = others > 0 ? `${open} on the table's screen.` : "";
  byId("asking").hidden = !play;
  const path = play && `rounds/${round.number}/plays/${play.id}`;
  showLoop(play && replays ? `${path}/frames?slot=${round.slot}` : null);
  byId("no-loop").hidden = !replays;
  if (!play) return;
  const post = (label, _, verb, body) => button(label, () => send(`${path}/${verb}`, body));
  render(byId("question"), [round.slot, play], () => [
    el("h2", {}, questionOf([play])),
    el(
      "div",
      { className: "answers" },
      ...plainAnswers(round, post, play, nextDoubt([play]).doubt),
    ),
  ]);
}
