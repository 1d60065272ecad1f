// The review's film: any stretch of a round, whole or close up, slowly or a frame at a time.

import { byId, clock, el, placeInSpan } from "../common/dom.js";
import { nearest, ringOf, showMarked } from "../common/marked_frame.js";
import { pauseAfter } from "../common/replay_loop.js";
import { fetchJson, roundPath } from "../common/server.js";

/** How much is fetched at once, and how much of that the next stretch shares. */
const [STRETCH_S, SHARED_S] = [2.4, 0.4];
const [shot, scrubber] = [byId("still"), byId("scrubber")];
/**
 * `pile` is what is ringed, and what a close-up is cut to. `moment` is the time to hold, `call`
 * the time to mark, and `changed` is called when the stretch or the frame does.
 * @type {Record<string, Untyped>}
 */
let view = {};
let frames = [];
let shown = 0;
let timer;

export const stretchAround = (time) => [time - STRETCH_S / 2, time + STRETCH_S / 2];
export const shownSpan = () => view.span;
export const shownTime = () => frames[shown]?.time ?? view.moment ?? view.span[0];

function show(index) {
  const { round, span, pile, call, rings } = view;
  shown = Math.max(0, Math.min(frames.length - 1, index));
  showMarked(shot, frames[shown], { round, call, rings: pile ? ringOf(pile) : rings });
  const time = shownTime();
  const lost = frames[shown]?.dropped ? `, after ${frames[shown].dropped} dropped` : "";
  scrubber.value = time;
  scrubber.ariaValueText = clock(round, time, 2);
  byId("frame-time").textContent = frames.length ? `${clock(round, time, 2)}${lost}` : "";
  placeInSpan(byId("playhead"), [time, time], span);
  view.changed();
}

export function pause() {
  timer = clearTimeout(timer);
  byId("slow").textContent = "Play slowly";
}

function run() {
  if (frames.length === 0) return;
  byId("slow").textContent = "Pause";
  const next = () => {
    show((shown + 1) % frames.length);
    run();
  };
  timer = setTimeout(next, pauseAfter(frames, shown, view.holds && nearest(frames, view.moment)));
}

/** Fetches the frames of the view with these changes, and shows the one nearest to `time`. */
async function load(changes, time, runs = false) {
  pause();
  const wanted = { ...view, ...changes };
  wanted.span = wanted.span.map((edge) => edge - Math.min(0, wanted.span[0]));
  view = wanted;
  const { round, span, pile, isWhole } = wanted;
  const [x, y] = pile?.at ?? [];
  const cut = isWhole || !pile?.card_px ? {} : { x, y, card_px: pile.card_px };
  const query = new URLSearchParams({ since: span[0], until: span[1], ...cut });
  byId("review").classList.toggle("whole-table", !cut.card_px);
  byId("zoom").hidden = !pile?.card_px;
  byId("zoom").textContent = cut.card_px ? "Whole table" : "Close-up";
  byId("no-film").textContent = "Fetching the frames…";
  Object.assign(scrubber, { min: span[0], max: span[1] });
  const found = await fetchJson(`${roundPath(round)}/frames?${query}`).catch((error) => error);
  if (view !== wanted) return;
  frames = found instanceof Error ? [] : found;
  byId("no-film").textContent = found.message ?? "";
  const tick = ({ time, dropped }) =>
    placeInSpan(el("span", { className: dropped ? "dropped" : "" }), [time, time], span);
  byId("ticks").replaceChildren(...frames.map(tick));
  show(nearest(frames, time));
  if (runs) run();
}

/** It begins at its `moment`, and goes on from there if it `runs`. */
export function openFilm(itsView, runs) {
  [view, frames] = [{}, []];
  shot.hidden = true;
  load(itsView, itsView.moment, runs);
}

/** For new names or a new call, which need no new frames. */
export function markFilm(marks) {
  Object.assign(view, marks);
  if (frames.length) show(shown);
}

export function closeFilm() {
  pause();
  view = { ...view };
}

/** Past either end, it goes on into the next stretch. */
export function step(by) {
  pause();
  const frame = frames[shown + by];
  if (frame) return show(shown + by);
  const time = shownTime() + by / 30;
  load({ span: stretchAround(time) }, time);
}

function jump(way) {
  const [from, to] = view.span;
  const start = way > 0 ? to - SHARED_S : from + SHARED_S - STRETCH_S;
  load({ span: [start, start + STRETCH_S] }, start, true);
}

/** `choose` is given the place that was tapped, in pixels, and the picture's size. */
export function onTapOfTable(choose) {
  shot.onclick = ({ clientX, clientY }) => {
    const { left, top, width, height } = shot.getBoundingClientRect();
    const { box, size } = frames[shown];
    const shares = [(clientX - left) / width, (clientY - top) / height];
    const at = shares.map((share, axis) => box[axis] + share * (box[axis + 2] - box[axis]));
    choose(at.map(Math.round), size);
  };
}

scrubber.oninput = () => {
  pause();
  show(nearest(frames, scrubber.value));
};
byId("frame-before").onclick = () => step(-1);
byId("frame-after").onclick = () => step(1);
byId("earlier").onclick = () => jump(-1);
byId("later").onclick = () => jump(1);
byId("slow").onclick = () => (timer ? pause() : run());
byId("zoom").onclick = () => load({ isWhole: !view.isWhole }, shownTime(), Boolean(timer));
