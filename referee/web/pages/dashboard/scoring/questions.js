// The latest round's questions, one at a time, each with its replay going round.

import { cardChip } from "../common/cards.js";
import { button, byId, clock, contestOf, el, playsOf, render } from "../common/dom.js";
import { loopOf } from "../common/doubts.js";
import { showLoop } from "../common/replay_loop.js";
import { roundKey, roundPath } from "../common/server.js";
import { answers } from "../review/answers.js";
import { openReview } from "../review/review.js";
import { callQuestion } from "./doubted_call.js";

/** @type {RoundView} */
let latest;

/**
 * @param {RoundView} round
 * @param {ContestView} contest
 */
function question(round, contest, { decisive }) {
  const { asks } = contest;
  const more = round.questions.length - 1;
  const about = [
    ` at ${clock(round, asks.moment)}`,
    more ? `, and ${more} more after this` : "",
    decisive ? ". It could change who leads." : "",
  ];
  const rewind = button("Rewind", () => openReview(latest, asks.play));
  return [
    el("p", { className: "hint" }, cardChip(asks.card), ...about, " ", rewind),
    el("h2", {}, asks.text),
    el("p", { className: "hint" }, asks.hint),
    el("div", { className: "answers" }, ...answers(round, contest)),
  ];
}

/** @param {DashboardState} state */
export function showQuestions({ round, match }, view) {
  latest = round;
  if (view !== "questions") return showLoop(null);
  byId("loop").parentNode.hidden = Boolean(round.doubted_call);
  if (round.doubted_call) {
    const key = [roundKey(round), round.doubted_call, round.players];
    render(byId("question"), key, () => callQuestion(round, { mayPlayOn: true }));
    return showLoop(null);
  }
  const next = match.questions.find((one) => one.round === round.number);
  const contest = contestOf(round, next.play);
  const plays = playsOf(round, contest);
  const key = [roundKey(round), contest, plays, round.questions.length, next];
  render(byId("question"), key, () => question(round, contest, next));
  const [path, marks] = loopOf(roundPath(round), round, contest, plays[0]);
  showLoop(path, marks);
}
