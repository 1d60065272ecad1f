// A whole round on one line, with the moment at which play stopped.

import { cardName } from "../common/cards.js";
import { button, clock, el, placeInSpan, render, renderList, seatClass } from "../common/dom.js";
import { roundPath, send } from "../common/server.js";

const SIGNS = { stands: "", beaten: "◆", too_close: "?", illegal: "✕", late: "L", void: "–" };
const LEGEND = {
  "◆": "lost a race",
  "?": "a question",
  "✕": "wrong card",
  L: "after the call",
  "–": "does not count",
};
const GROWS_BY_S = 30;
const MARK_PX = 44;
/** A mark makes way for this many before it. */
const CROWD = 12;
const shown = new WeakMap();

const signOf = (play) => (play.sure ? SIGNS[play.ruling] : "?");

/** Where each of `times` goes, as CSS: at its place, or as near as it can be with no overlap. */
function spread(times, [first, last]) {
  const places = times.map((time) => (100 * (time - first)) / (last - first));
  return places.map((_, index) => {
    const before = places.slice(Math.max(0, index - CROWD), index + 1).reverse();
    const clear = before.map((place, behind) => `${place.toFixed(2)}% + ${behind * MARK_PX}px`);
    const room = `100% - ${(places.length - index - 0.5) * MARK_PX}px`;
    return `clamp(0%, max(${clear.join(", ")}), ${room})`;
  });
}

/** @param {RoundView} round */
function mark(round, play, left, open) {
  const sign = signOf(play);
  const className = `mark ${seatClass(round, play.player)} ${sign ? "notable" : ""}`;
  const tick = button(sign, () => open(play.id), className);
  tick.title = `${clock(round, play.landed[1])}, ${cardName(play.card)}: ${play.player ?? "Somebody"} ${play.said}`;
  Object.assign(tick, { ariaLabel: tick.title, tabIndex: sign ? 0 : -1 });
  tick.style.left = left;
  return tick;
}

/** @param {RoundView} round */
function marks(round, span, open) {
  const inOrder = [...round.plays].sort((a, b) => a.landed[1] - b.landed[1]);
  const notable = inOrder.filter(signOf);
  const lefts = spread(
    notable.map((play) => play.landed[1]),
    span,
  );
  const exact = (play) => `${(100 * (play.landed[1] - span[0])) / (span[1] - span[0])}%`;
  return inOrder.map((play) => {
    const left = lefts[notable.indexOf(play)] ?? exact(play);
    return [[play, left], () => mark(round, play, left, open)];
  });
}

/** @param {RoundView} round */
function legend(round) {
  const signs = new Set(round.plays.map(signOf));
  return [
    "Each tick is a card: tap to see it",
    ...Object.keys(LEGEND)
      .filter((sign) => signs.has(sign))
      .map((sign) => `${sign} ${LEGEND[sign]}`),
    ...(round.gaps.length ? ["▨ the camera missed this"] : []),
  ];
}

/** A tick is too thin for a finger, so a tap beside it will do. */
function openNearest({ target, currentTarget, clientX }) {
  if (target.matches(".mark")) return;
  const off = (tick) => Math.abs(tick.getBoundingClientRect().left - clientX);
  const [nearest] = [...currentTarget.querySelectorAll(".mark")].sort((a, b) => off(a) - off(b));
  nearest?.click();
}

/** @param {RoundView} round */
function callControls(round, span, moved) {
  const [min, max] = span;
  const { at, latest, sign } = round.call;
  const proposed = round.call.proposed && !sign;
  const slider = el("input", { type: "range", min, max, step: "any", value: at });
  slider.ariaLabel = "When play stopped";
  const text = el("span");
  const say = () => {
    slider.value = Math.min(slider.value, latest);
    slider.ariaValueText = clock(round, slider.value);
    text.textContent = `${sign === "heard" ? "The call was heard" : "Play stopped"} at ${proposed ? "about " : ""}${slider.ariaValueText}.`;
  };
  const move = () => send(`${roundPath(round)}/move-call`, { at: +slider.value }).then(moved);
  Object.assign(slider, { oninput: say, onchange: move });
  slider.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    slider.value = +slider.value + way / 10;
    say();
  };
  slider.onkeyup = (event) => event.key.startsWith("Arrow") && move();
  say();
  const asks = proposed ? ["Drag it, or:", button("That is right", move)] : [];
  return [slider, el("p", { className: "actions hint" }, text, ...asks)];
}

export function showTimeline(parent, round, open, moved = () => {}) {
  parent.hidden = !round;
  if (!round || shown.get(parent) === round) return;
  if (!shown.has(parent)) {
    const line = el("div", { className: "track", onclick: openNearest });
    parent.append(el("ul", { className: "legend hint" }), line, el("div"));
  }
  shown.set(parent, round);
  const [key, track, controls] = parent.children;
  render(key, legend(round), () => legend(round).map((text) => el("li", {}, text)));
  const { started_s: start, call } = round;
  const last = Math.max(start + 1, ...round.plays.map((p) => p.landed[1]), ...round.gaps.flat());
  const growing = start + Math.ceil((last - start) / GROWS_BY_S) * GROWS_BY_S;
  const span = [start, (call ? Math.max(call.latest, last) : growing) + 0.5];
  const stretch = (className, times, title = "") => [
    [className, times, span],
    () => placeInSpan(el("span", { className, title }), times, span),
  ];
  const choose = (id) => open(shown.get(parent), id);
  renderList(track, [
    ...(call ? [stretch("after", [call.at, span[1]])] : []),
    ...round.gaps.map((gap) => stretch("gap", gap, "The camera missed this")),
    ...marks(round, span, choose),
  ]);
  const wasOnSlider = parent.querySelector("input") === document.activeElement;
  render(controls, [roundPath(round), call, span], () =>
    call ? callControls(round, span, moved) : [],
  );
  if (wasOnSlider) parent.querySelector("input")?.focus();
}
