// Showing a play's frames: slowly round and round, or one at a time.

import { byId, clock, el, placeInSpan } from "../common/dom.js";
import { pauseAfter } from "../common/replay_loop.js";

const [picture, scrubber] = [byId("still"), byId("scrubber")];
let film = { frames: [] };
let shown = 0;
let timer;

function show(index) {
  const { frames, round, span } = film;
  if (frames.length === 0) return;
  shown = Math.min(frames.length - 1, Math.max(0, index));
  const { time, dropped, jpeg } = frames[shown];
  picture.src = `data:image/jpeg;base64,${jpeg}`;
  scrubber.value = time;
  scrubber.ariaValueText = clock(round, time, 3);
  const lost = dropped ? `, after ${dropped} dropped` : "";
  byId("frame-time").textContent = `${clock(round, time, 3)}${lost}`;
  placeInSpan(byId("playhead"), [time, time], span);
}

export function pause() {
  timer = clearTimeout(timer);
  byId("slow").textContent = "Play slowly";
}

function run() {
  if (film.frames.length === 0) return;
  byId("slow").textContent = "Pause";
  const next = () => {
    show((shown + 1) % film.frames.length);
    run();
  };
  timer = setTimeout(next, pauseAfter(film.frames, shown));
}

export function step(by) {
  pause();
  show(shown + by);
}

/**
 * With no frames, it shows `instead`.
 * @param {RoundView} round
 */
export function load(round, span, frames, instead = "") {
  pause();
  film = { round, span, frames };
  picture.hidden = frames.length === 0;
  byId("no-film").textContent = instead;
  byId("frame-time").textContent = "";
  Object.assign(scrubber, { min: span[0], max: span[1] });
  const tick = ({ time, dropped }) =>
    placeInSpan(el("span", { className: dropped ? "dropped" : "" }), [time, time], span);
  byId("ticks").replaceChildren(...frames.map(tick));
  show(0);
  run();
}

scrubber.oninput = () => {
  const off = film.frames.map(({ time }) => Math.abs(time - scrubber.value));
  step(off.indexOf(Math.min(...off)) - shown);
};
byId("earlier").onclick = () => step(-1);
byId("later").onclick = () => step(1);
byId("slow").onclick = () => (timer ? pause() : run());
