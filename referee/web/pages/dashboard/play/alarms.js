// What interrupts the table: the countdown, a freeze and a challenge.

import { cardChip } from "../common/cards.js";
import { button, byId, contestOf, el, listed, playsOf, render } from "../common/dom.js";
import { roundKey } from "../common/server.js";
import { showCountdown } from "../common/show/countdown.js";
import { beep } from "../common/show/sound.js";
import { openReview } from "../review/review.js";

const handicaps = ({ round, setup }) =>
  (round?.lines ?? [])
    .filter((line) => line.demon_pile !== setup.rules.demon_pile)
    .map((line) => `${line.name} starts with ${line.demon_pile}`);

const challenges = new Set();
let hasShown = false;

/**
 * A new challenge opens its replay, unless the page has only just opened or is showing another.
 * @param {RoundView} round
 */
function openChallenge(round, isFirst) {
  for (const { challenger, plays } of round?.contests ?? []) {
    const key = `${roundKey(round)}/${plays[0]}`;
    const isNew = challenger && !challenges.has(key);
    challenges[challenger ? "add" : "delete"](key);
    if (isNew && !isFirst && !byId("review").open) openReview(round, plays[0]);
  }
}

/** @param {DashboardState} state */
export function showAlarms(state) {
  openChallenge(state.round, !hasShown);
  hasShown = true;
  showCountdown(state.countdown, listed(handicaps(state)));
  const { phase, round, freeze } = state;
  const [banner, review] = [byId("freeze"), byId("review")];
  const challenged = phase === "playing" ? round.contests.find((one) => one.challenger) : null;
  const contest = freeze === null ? challenged : contestOf(round, freeze);
  if (contest && banner.hidden) beep(...(freeze === null ? [1480] : [1480, 0, 1480, 0, 1480]));
  banner.hidden = !contest;
  if (!contest) return;
  // An open review would cover it.
  const home = review.open ? review.querySelector(".notices") : document.querySelector("main");
  if (banner.nextSibling !== home) home.before(banner);
  const plays = playsOf(round, contest);
  const names = listed(plays.map((play) => play.player ?? "Somebody"));
  render(banner, [plays, freeze, contest.challenger], () => [
    el("strong", {}, freeze === null ? "Challenge" : "Freeze!"),
    cardChip(plays[0].card),
    el(
      "span",
      {},
      freeze === null ? `${contest.challenger} wants a look` : `${names}: too close to call`,
    ),
    button("See the replay", () => openReview(round, contest.plays[0])),
  ]);
}
