// Running totals. Each line ends in its side's name, and has a dash of its own.

import { shortName, signed, svg } from "../common/dom.js";
import { sideClass } from "../common/standings.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [720, 250, 44, 170, 14, 26];
const DASHES = ["", "10 5", "2 6", "14 5 2 5"];
const LINE_PX = 19;

function runningTotals({ rounds }) {
  let total = 0;
  return [0, ...rounds.map((points) => (total += points ?? 0))];
}

function ticks(low, high) {
  const step =
    [1, 2, 5, 10, 20, 50, 100, 200, 500].find((n) => (high - low) / n <= 5) ?? high - low;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** @param {MatchView} match */
export function chart(match) {
  const sides = [...match.sides].sort((a, b) => b.total - a.total);
  const lines = sides.map(runningTotals);
  const rounds = sides[0].rounds.length;
  const [low, high] = [Math.min(...lines.flat()), Math.max(10, ...lines.flat())];
  const x = (round) => LEFT + ((WIDTH - LEFT - RIGHT) * round) / rounds;
  const y = (total) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - total)) / (high - low);
  const text = (at, anchor, ...words) =>
    svg("text", { x: at[0], y: at[1], "text-anchor": anchor }, ...words);
  const grid = ticks(low, high).flatMap((total) => [
    svg("line", { x1: x(0), x2: x(rounds), y1: y(total), y2: y(total) }),
    text([LEFT - 8, y(total) + 5], "end", signed(total)),
  ]);
  const numbers = ticks(1, rounds).map((round) => text([x(round), HEIGHT - 4], "middle", round));
  let labelY = -Infinity;
  const drawn = sides.map((side, index) => {
    const lowest = HEIGHT - BOTTOM - (sides.length - 1 - index) * LINE_PX;
    labelY = Math.max(labelY + LINE_PX, Math.min(y(side.total), lowest));
    const points = lines[index].map((total, round) => [x(round), y(total)]);
    const dash = DASHES[match.players.indexOf(side.players[0]) % DASHES.length];
    return svg(
      "g",
      { class: `side ${sideClass(match, side)}` },
      svg("polyline", { points: points.join(" "), "stroke-dasharray": dash }),
      svg("circle", { cx: x(rounds), cy: y(side.total), r: 5 }),
      text([x(rounds) + 12, labelY + 5], "start", shortName(side.name)),
    );
  });
  const about = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Running totals, by round",
  };
  return svg("svg", { ...about, class: "chart" }, ...grid, ...numbers, ...drawn);
}
