// A whole round on one line, with the moment at which play stopped.

import { button, cardName, clock, el, fill, seatClass, spanning } from "./dom.js";
import { roundPath, send } from "./server.js";

const SIGNS = { stands: "", beaten: "◆", too_close: "?", illegal: "✕", late: "L", void: "–" };

function mark(round, play, span, open) {
  const sign = play.sure ? SIGNS[play.ruling] : "?";
  const className = `mark ${seatClass(round, play.player)} ${sign ? "notable" : ""}`;
  const tick = button(sign, () => open(round, play.id), className);
  tick.title = `${clock(round, play.landed[1])} ${play.player}, ${cardName(play.card)}: ${play.why}`;
  Object.assign(tick, { ariaLabel: tick.title, tabIndex: sign ? 0 : -1 });
  return spanning(tick, [play.landed[1], play.landed[1]], span);
}

function callControls(round, [min, max], moved) {
  const { at, latest, proposed } = round.call;
  const slider = el("input", { type: "range", min, max, step: "any", value: at });
  slider.ariaLabel = "When play stopped";
  const text = el("span");
  const say = () => {
    slider.value = Math.min(slider.value, latest);
    slider.ariaValueText = clock(round, slider.value);
    text.textContent = `Play stopped at ${proposed ? "about " : ""}${slider.ariaValueText}.`;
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
  if (!round) return;
  const times = [...round.plays.map((p) => p.landed[1]), ...round.gaps.flat()];
  const end = Math.max(round.call?.latest ?? round.started_s + 30, ...times);
  const span = [round.started_s, end + 0.5];
  const wasOnSlider = parent.querySelector("input") === document.activeElement;
  fill(parent, round, () => {
    const gaps = round.gaps.map((gap) =>
      spanning(el("span", { className: "gap", title: "The camera saw nothing" }), gap, span),
    );
    const after = round.call
      ? [spanning(el("span", { className: "after" }), [round.call.at, span[1]], span)]
      : [];
    const marks = round.plays.map((play) => mark(round, play, span, open));
    const track = el("div", { className: "track" }, ...after, ...gaps, ...marks);
    return [track, ...(round.call ? callControls(round, span, moved) : [])];
  });
  if (wasOnSlider) parent.querySelector("input")?.focus();
}
