// A whole round on one line, with the moment at which play stopped.

import {
  button,
  cardName,
  clock,
  el,
  placeInSpan,
  render,
  renderList,
  seatClass,
  withSigns,
} from "../common/dom.js";
import { roundPath, send } from "../common/server.js";

const SIGNS = { stands: "", beaten: "◆", too_close: "?", illegal: "✕", late: "L", void: "–" };
const GROWS_BY_S = 30;
const shown = new WeakMap();

function mark(round, play, span, open) {
  const sign = play.sure ? SIGNS[play.ruling] : "?";
  const className = `mark ${seatClass(round, play.player)} ${sign ? "notable" : ""}`;
  const tick = button(sign, () => open(play.id), className);
  tick.title = `${clock(round, play.landed[1])} ${play.player ?? "Somebody"}, ${cardName(play.card)}: ${withSigns(play.why)}`;
  Object.assign(tick, { ariaLabel: tick.title, tabIndex: sign ? 0 : -1 });
  return placeInSpan(tick, [play.landed[1], play.landed[1]], span);
}

function callControls(round, [min, max], moved) {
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
  if (!shown.has(parent)) parent.append(el("div", { className: "track" }), el("div"));
  shown.set(parent, round);
  const [track, controls] = parent.children;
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
    ...round.gaps.map((gap) => stretch("gap", gap, "The camera saw nothing")),
    ...round.plays.map((play) => [[play, span], () => mark(round, play, span, choose)]),
  ]);
  const wasOnSlider = parent.querySelector("input") === document.activeElement;
  render(controls, [roundPath(round), call, span], () =>
    call ? callControls(round, span, moved) : [],
  );
  if (wasOnSlider) parent.querySelector("input")?.focus();
}
