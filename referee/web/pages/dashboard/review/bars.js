// Over the review's scrubber: when each card landed, and when play stopped.

import { byId, clock, el, placeInSpan, playsOf, render, seatClass, span } from "../common/dom.js";
import { shownSpan } from "./frame_player.js";

/** @param {RoundView} round */
function bar(round, play, stretch) {
  const window = el("span", { className: `bar ${seatClass(round, play.player)}` });
  const isInView = play.landed[1] > stretch[0] && play.landed[0] < stretch[1];
  return el(
    "li",
    {},
    span("name", play.player ?? "Somebody"),
    span("hint", ` at ${clock(round, (play.landed[0] + play.landed[1]) / 2)}`),
    el("div", { className: "lane" }, isInView ? placeInSpan(window, play.landed, stretch) : ""),
  );
}

/**
 * A question about whose a card was has no bars, whose names would hint at an answer.
 * @param {RoundView} round
 * @param {ContestView} [contest]
 */
export function showBars(round, contest) {
  const isWhose = ["first", "player", "unseen", "gap"].includes(contest?.asks?.subject);
  const [plays, stretch] = [contest && !isWhose ? playsOf(round, contest) : [], shownSpan()];
  render(byId("bars"), [round.players, plays, stretch], () =>
    plays.map((play) => bar(round, play, stretch)),
  );
  const call = contest?.call ?? round.call?.at;
  byId("call-line").hidden = !(stretch[0] < call && call < stretch[1]);
  placeInSpan(byId("call-line"), [call, call], stretch);
}
