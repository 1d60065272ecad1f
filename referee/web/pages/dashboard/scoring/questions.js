// The doubtful plays, one at a time, each with its replay going round.

import { cardChip } from "../common/cards.js";
import { button, byId, clock, contestOf, el, playsOf, render } from "../common/dom.js";
import { questionCount, questionOf } from "../common/doubts.js";
import { showLoop } from "../common/replay_loop.js";
import { roundKey, roundPath } from "../common/server.js";
import { answers } from "../review/answers.js";
import { openReview } from "../review/review.js";
import { callQuestion } from "./doubted_call.js";

/** @type {RoundView} */
let latest;

/** @param {RoundView} round */
function question(round, contest) {
  const plays = playsOf(round, contest);
  const asked = questionOf(plays);
  const left = questionCount(round);
  return [
    el(
      "p",
      { className: "hint" },
      cardChip(plays[0].card),
      ` at ${clock(round, plays[0].landed[1])}`,
      left > 1 ? `, and ${left - 1} more after this` : "",
    ),
    el("h2", {}, asked ?? `${contest.challenger} challenges this play.`),
    el("p", { className: "hint" }, `As it stands: ${contest.said}`),
    el("div", { className: "answers" }, ...answers(round, contest)),
    el(
      "p",
      {},
      button("Look frame by frame", () => openReview(latest, plays[0].id), "quiet"),
    ),
  ];
}

/** @param {DashboardState} state */
export function showQuestions({ round }, view) {
  latest = round;
  if (view !== "questions") return showLoop(null);
  byId("loop").parentNode.hidden = Boolean(round.doubted_call);
  if (round.doubted_call) {
    const key = [roundKey(round), round.doubted_call, round.players];
    render(byId("question"), key, () => callQuestion(round, { mayPlayOn: true }));
    return showLoop(null);
  }
  const contest = contestOf(round, round.questions[0]);
  const key = [roundKey(round), playsOf(round, contest), round.questions.length];
  render(byId("question"), key, () => question(round, contest));
  showLoop(`${roundPath(round)}/plays/${round.questions[0]}/frames?slot=${round.slot}`);
}
