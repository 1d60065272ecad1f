// Points as they grow. Each line ends in its name, and has a dash of its own.

import { shortName, signed, svg } from "../common/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [720, 250, 44, 170, 14, 26];
const DASHES = ["", "10 5", "2 6", "14 5 2 5"];
const LINE_PX = 19;

/** Round numbers from `low` to `high`, about five of them. */
export function ticks(low, high, steps = [1, 2, 5, 10, 20, 50, 100, 200, 500]) {
  const step = steps.find((n) => (high - low) / n <= 5) ?? high - low;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/**
 * Each line has a `name`, a `seat` number and `points`, as pairs from x = 0 on. `labels` are pairs
 * of an x and its text, and each of the `marks` has a `point`, a `seat` and an `onclick`.
 */
export function chart(title, unsorted, labels, marks = []) {
  const lines = [...unsorted].sort((a, b) => b.points.at(-1)[1] - a.points.at(-1)[1]);
  const [xs, ys] = [0, 1].map((axis) => lines.flatMap((line) => line.points.map((p) => p[axis])));
  const [end, low, high] = [Math.max(...xs), Math.min(...ys), Math.max(10, ...ys)];
  const x = (along) => LEFT + ((WIDTH - LEFT - RIGHT) * along) / end;
  const y = (total) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - total)) / (high - low);
  const text = (at, anchor, ...words) =>
    svg("text", { x: at[0], y: at[1], "text-anchor": anchor }, ...words);
  const grid = ticks(low, high).flatMap((total) => [
    svg("line", { x1: x(0), x2: x(end), y1: y(total), y2: y(total) }),
    text([LEFT - 8, y(total) + 5], "end", signed(total)),
  ]);
  const below = labels.map(([along, label]) => text([x(along), HEIGHT - 4], "middle", label));
  let labelY = -Infinity;
  const drawn = lines.map(({ name, seat, points }, index) => {
    const lastY = y(points.at(-1)[1]);
    const lowest = HEIGHT - BOTTOM - (lines.length - 1 - index) * LINE_PX;
    labelY = Math.max(labelY + LINE_PX, Math.min(lastY, lowest));
    const path = points.map(([along, total]) => [x(along), y(total)]).join(" ");
    return svg(
      "g",
      { class: `side seat-${seat % 12}` },
      svg("polyline", { points: path, "stroke-dasharray": DASHES[seat % DASHES.length] }),
      svg("circle", { cx: x(end), cy: lastY, r: 5 }),
      text([x(end) + 12, labelY + 5], "start", shortName(name)),
    );
  });
  const playable = marks.map(({ point: [along, total], seat, onclick }) => {
    const at = { class: `turn seat-${seat % 12}`, transform: `translate(${x(along)} ${y(total)})` };
    const mark = svg("g", at, svg("circle", { r: 13 }), svg("path", { d: "M-4-7 8 0-4 7z" }));
    return Object.assign(mark, { onclick });
  });
  const about = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title };
  return svg("svg", { ...about, class: "chart" }, ...grid, ...below, ...drawn, ...playable);
}
