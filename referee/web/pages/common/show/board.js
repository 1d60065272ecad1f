// The scoreboard after a round: each total counts up, and the rows change places.

import { el, listed, shortName, signed, span } from "../dom.js";
import { sideClass } from "../standings.js";
import { wantsStillness } from "./film.js";

const COUNT_MS = 1600;
const MOVE_MS = 700;
const MOST_ROWS = 8;

/** More sides than fit go in two columns. */
const rowsFor = ({ length }) => (length > MOST_ROWS ? Math.ceil(length / 2) : length);

/** @param {MatchView} match */
function meritAfter(match, side, rounds) {
  const best = (index) => Math.max(...match.sides.map((one) => one.rounds[index] ?? -Infinity));
  const worth = (points, index) => (match.by_wins ? points === best(index) : (points ?? 0));
  return side.rounds.slice(0, rounds).reduce((sum, points, n) => sum + worth(points, n), 0);
}

/**
 * Each side, best first, with how it stood after round `from` and after round `to`.
 * @param {MatchView} match
 */
function changes(match, from, to) {
  const sides = match.sides
    .filter((side) => side.is_playing)
    .map((side) => ({ side, was: meritAfter(match, side, from), is: meritAfter(match, side, to) }));
  return sides
    .map((one) => ({
      ...one,
      place: 1 + sides.filter((other) => other.is > one.is).length,
      passed: sides.filter((o) => o.was > one.was && o.is < one.is).map((o) => o.side.name),
    }))
    .sort((a, b) => b.is - a.is);
}

const inWords = (match, merit) => (match.by_wins ? `${merit} won` : signed(merit));

/** @param {MatchView} match */
function row(match, { side, was, is, place, passed }) {
  const whom = passed.length > 2 ? `${passed.length} others` : listed(passed.map(shortName));
  return el(
    "li",
    { className: sideClass(match, side) },
    span("place", place),
    span("name fit", side.name),
    span("passed", passed.length ? `▲ passed ${whom}` : ""),
    span("gain", signed(is >= was ? `+${is - was}` : is - was)),
    span("total", inWords(match, is)),
  );
}

/** @param {MatchView} match */
function countUp(match, list, lines) {
  const before = [...lines].sort((a, b) => b.was - a.was);
  const timing = { delay: COUNT_MS, duration: MOVE_MS, easing: "ease-in-out", fill: "backwards" };
  lines.forEach((line, index) => {
    const [item, was, rows] = [list.children[index], before.indexOf(line), rowsFor(lines)];
    const moved = [
      Math.floor(was / rows) - Math.floor(index / rows),
      (was % rows) - (index % rows),
    ];
    const from = `translate(${moved.map((steps) => `calc(${steps} * (100% + 0.25em))`)})`;
    item.animate({ transform: [from, "none"] }, timing);
    for (const part of item.querySelectorAll(".place, .passed"))
      part.animate({ visibility: ["hidden", "hidden"] }, COUNT_MS + MOVE_MS);
  });
  const began = performance.now();
  const step = () => {
    const done = Math.min(1, (performance.now() - began) / COUNT_MS);
    lines.forEach(({ was, is }, index) => {
      list.children[index].lastChild.textContent = inWords(
        match,
        Math.round(was + (is - was) * done),
      );
    });
    if (done < 1) setTimeout(step, 40);
  };
  step();
}

/** @param {MatchView} match */
export function board(match, from, to, isCounted) {
  const lines = changes(match, from, to);
  const list = el("ol", { className: "board" }, ...lines.map((line) => row(match, line)));
  list.style.setProperty("--rows", rowsFor(lines));
  list.classList.toggle("two-columns", lines.length > MOST_ROWS);
  if (isCounted && !wantsStillness()) countUp(match, list, lines);
  return list;
}

/**
 * Such as "Ben takes the lead, with 34".
 * @param {MatchView} match
 */
export function leadInWords(match, rounds) {
  const lines = changes(match, rounds - 1, rounds);
  const [{ side, is, was }, ...level] = lines.filter(({ place }) => place === 1);
  if (level.length)
    return `${listed([side, ...level.map((one) => one.side)].map((s) => s.name))} are level`;
  const verb = lines.some((other) => other.was > was) ? "takes the lead" : "leads";
  return `${side.name} ${verb}, with ${inWords(match, is)}`;
}
