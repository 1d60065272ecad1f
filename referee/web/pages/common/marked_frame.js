// One frame of film, with a ring round the card that is meant and each seat's name on its side.

import { el, render, seatClass, shortName, span, svg } from "./dom.js";
import { edgeAt, placed } from "./places.js";

/** In card lengths. */
const RING = 0.82;

export const jpegOf = (frame) => `data:image/jpeg;base64,${frame.jpeg}`;

const sidesOf = ([left, top, right, bottom]) => [right - left, bottom - top];

/** Where the way from a place to a seat leaves the frame, in shares of that. */
function exitTowards(hour, from, { box, size }) {
  const sides = sidesOf(box);
  const start = from.map((px, axis) => Math.min(1, Math.max(0, (px - box[axis]) / sides[axis])));
  const way = edgeAt(hour, size).map(
    (share, axis) => (share * size[axis] - from[axis]) / sides[axis],
  );
  const room = (step, axis) => (step > 0 ? 1 - start[axis] : start[axis]) / Math.abs(step);
  const far = Math.min(...way.map(room).filter(Number.isFinite));
  return start.map((share, axis) => share + far * way[axis]);
}

function marksOver(frame, round, rings, seats) {
  const { box } = frame;
  const ring = ({ at: [cx, cy], card_px, player }) => {
    const circle = (name) => svg("circle", { cx, cy, r: RING * card_px, class: name });
    return svg("g", { class: player ? seatClass(round, player) : "" }, circle("edge"), circle(""));
  };
  const middle = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
  const name = (line, hour) =>
    placed(
      span(`marker ${seatClass(round, line.name)}`, shortName(line.name)),
      exitTowards(hour, rings.length === 1 ? rings[0].at : middle, frame),
    );
  return [
    svg("svg", { viewBox: [box[0], box[1], ...sidesOf(box)].join(" ") }, ...rings.map(ring)),
    ...seats.flatMap((line) => line.hours.map((hour) => name(line, hour))),
  ];
}

/**
 * Shows it in `shot`, or hides that if there is no frame. Each of the `rings` has an `at` and a
 * `card_px`, and may have the `player` whose colour it takes. `call` is when play stopped.
 * @param {Record<string, Untyped>} marks
 */
export function showMarked(shot, frame, marks = {}) {
  shot.hidden = !frame;
  if (!frame) return;
  const { round, rings = [], call = null, seats = round.lines } = marks;
  if (!shot.firstChild)
    shot.append(el("img", { alt: "The table, in one frame" }), el("div"), span("beside-call"));
  const [picture, over, besideCall] = shot.children;
  const [width, height] = sidesOf(frame.box);
  shot.style.setProperty("--shape", width / height);
  picture.src = jpegOf(frame);
  const key = [frame.box, rings, round.players, seats.map(({ name, hours }) => [name, hours])];
  render(over, key, () => marksOver(frame, round, rings, seats));
  const isLate = call !== null && frame.time >= call;
  besideCall.classList.toggle("late", isLate);
  besideCall.textContent = call === null ? "" : isLate ? "Play has stopped" : "Before the call";
}

/** The ring for a play's card. It has no colour, which would hint at an answer. */
export const ringOf = ({ at, card_px }) => (card_px ? [{ at, card_px }] : []);

/** The index of the frame that is nearest to a time. */
export function nearest(frames, time) {
  const off = frames.map((frame) => Math.abs(frame.time - time));
  return off.indexOf(Math.min(...off));
}
