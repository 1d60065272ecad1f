// A round's plays, a line each, the latest first.

import { cardChip } from "../common/cards.js";
import { button, clock, contestOf, el, renderList, seatClass, span } from "../common/dom.js";

const shown = new WeakMap();

/** @param {RoundView} round */
function playLine(round, play, open) {
  const who = span(`name ${seatClass(round, play.player)}`, play.player ?? "Somebody");
  const line = button(span("time", clock(round, play.landed[1])), open, "play");
  line.append(cardChip(play.card), span("", who, " ", play.said, play.sure ? "" : " (not sure)"));
  return el("li", { className: play.ruling }, line);
}

/** @param {RoundView} round */
function gapLine(round, [from, to]) {
  const length = to - from < 1 ? "a moment" : `${Math.round(to - from)} s`;
  const text = `The camera missed ${length}: a card played then may not be counted`;
  return el(
    "li",
    { className: "play too_close" },
    span("time", clock(round, from)),
    span("", text),
  );
}

/** `open` is given the round and a play's id. Unless `every` is set, plain plays are left out. */
export function showPlays(list, round, every, open) {
  if (shown.get(list)?.round === round && shown.get(list).every === every) return;
  shown.set(list, { round, every });
  const isRuling = (play) => play.ruling !== "stands" || contestOf(round, play.id).challenger;
  const line = (play) => playLine(round, play, () => open(shown.get(list).round, play.id));
  const which = [round.match, round.slot];
  renderList(
    list,
    [
      ...round.plays
        .filter((play) => every || isRuling(play))
        .map((play) => [[which, play], () => line(play), play.landed[1]]),
      ...round.gaps.map((gap) => [[which, gap], () => gapLine(round, gap), gap[0]]),
    ].sort((a, b) => b[2] - a[2]),
  );
}
