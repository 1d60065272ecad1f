// A question about this player's own card.

import { button, byId, el, render } from "./common/dom.js";
import { answersTo, loopOf } from "./common/doubts.js";
import { showLoop } from "./common/replay_loop.js";
import { send } from "./common/server.js";

/** @param {PhoneState} state */
export function showQuestion({ round, phase, questions, asks: contest, replays }) {
  const others = phase === "playing" ? 0 : (round?.asked ?? 0) - questions.length;
  const open = others > 1 ? `${others} other questions are` : "Another question is";
  byId("for-the-table").textContent = others > 0 ? `${open} on the table's screen.` : "";
  byId("asking").hidden = !contest;
  byId("no-loop").hidden = !replays;
  if (!contest) return showLoop(null);
  const path = `rounds/${round.number}`;
  const [frames, marks] = loopOf(path, round, contest, questions[0]);
  showLoop(replays ? frames : null, marks);
  const post = (label, play, verb, body) =>
    button(label, () => send(`${path}/plays/${play}/${verb}`, body));
  // A player who cannot tell leaves it to the table.
  const asks = { ...contest.asks };
  asks.others = asks.others.filter(({ verb }) => verb !== "leave-open");
  render(byId("question"), [round.slot, asks], () => [
    el("h2", {}, asks.text),
    el("div", { className: "answers" }, ...answersTo(asks, round, post)),
  ]);
}
