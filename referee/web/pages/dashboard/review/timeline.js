// A whole round on one line. A tap on it opens that card, or that moment.

import { cardName } from "../common/cards.js";
import { button, clock, el, placeInSpan, render, renderList, seatClass } from "../common/dom.js";
import { showCallSlider } from "./call_slider.js";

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
/** By timeline: its `round`, its `span` and what it does when tapped. */
const shown = new WeakMap();
let lastOpened;

const signOf = (round, play) => (round.questions.includes(play.id) ? "?" : SIGNS[play.ruling]);
const shareOf = (time, [first, last]) => (time - first) / (last - first);

/** Plays that are too close together for a mark each share one. */
function crowds(plays, span, width) {
  const groups = [];
  for (const play of plays) {
    const px = width * shareOf(play.landed[1], span);
    if (px - groups.at(-1)?.px < MARK_PX) groups.at(-1).plays.push(play);
    else groups.push({ px, plays: [play] });
  }
  return groups.map((group) => group.plays);
}

/**
 * A shared mark shows how many it holds, and each tap opens the next of them.
 * @param {RoundView} round
 */
function mark(round, plays, span, open) {
  const [first, sign] = [plays[0], signOf(round, plays[0])];
  const isAsked = plays.some((play) => signOf(round, play) === "?");
  const face = plays.length > 1 ? `${plays.length}${isAsked ? "?" : ""}` : sign;
  const colour = plays.length > 1 ? "" : seatClass(round, first.player);
  const next = () => {
    lastOpened = plays[(plays.findIndex(({ id }) => id === lastOpened) + 1) % plays.length].id;
    open(lastOpened);
  };
  const tick = button(face, next, `mark ${colour} ${sign ? "notable" : ""}`);
  const about = (play) => `${cardName(play.card)}: ${play.player ?? "Somebody"} ${play.said}`;
  tick.title = `${clock(round, first.landed[1])}, ${plays.map(about).join("; ")}`;
  tick.style.left = `${100 * shareOf(first.landed[1], span)}%`;
  return Object.assign(tick, { ariaLabel: tick.title, tabIndex: sign ? 0 : -1 });
}

/** @param {RoundView} round */
function legend(round) {
  const signs = new Set(round.plays.map((play) => signOf(round, play)));
  return [
    "Tap a card, or any moment, to rewind",
    ...Object.keys(LEGEND)
      .filter((sign) => signs.has(sign))
      .map((sign) => `${sign} ${LEGEND[sign]}`),
    ...(round.gaps.length ? ["▨ the camera missed this"] : []),
  ];
}

function drawTrack(parent) {
  const [{ round, span, openReview }, track] = [shown.get(parent), parent.children[1]];
  const stretch = (className, times, title = "") => [
    [className, times, span],
    () => placeInSpan(el("span", { className, title }), times, span),
  ];
  const inOrder = [...round.plays].sort((a, b) => a.landed[1] - b.landed[1]);
  const plain = inOrder.filter((play) => !signOf(round, play));
  const notable = inOrder.filter((play) => signOf(round, play));
  const open = (id) => openReview(shown.get(parent).round, id);
  renderList(track, [
    ...(round.call ? [stretch("after", [round.call.at, span[1]])] : []),
    ...round.gaps.map((gap) => stretch("gap", gap, "The camera missed this")),
    ...[...plain.map((play) => [play]), ...crowds(notable, span, track.clientWidth)].map(
      (plays) => [
        [plays, plays.map((play) => signOf(round, play)), span],
        () => mark(round, plays, span, open),
      ],
    ),
  ]);
}

function build(parent) {
  const track = el("div", { className: "track" });
  track.onclick = ({ target, clientX }) => {
    if (target.matches(".mark")) return;
    const [{ round, span, rewind }, box] = [shown.get(parent), track.getBoundingClientRect()];
    rewind(round, span[0] + ((span[1] - span[0]) * (clientX - box.left)) / box.width);
  };
  parent.append(el("ul", { className: "legend hint" }), track, el("div", { className: "call" }));
  new ResizeObserver(() => drawTrack(parent)).observe(track);
}

/** `actions` has `openReview` and `rewind`, and may have `moved`, for when the call has been. */
export function showTimeline(parent, round, actions) {
  parent.hidden = !round;
  if (!round || shown.get(parent)?.round === round) return;
  if (!shown.has(parent)) build(parent);
  const { started_s: start, call } = round;
  const last = Math.max(start + 1, ...round.plays.map((p) => p.landed[1]), ...round.gaps.flat());
  const growing = start + Math.ceil((last - start) / GROWS_BY_S) * GROWS_BY_S;
  const span = [start, (call ? Math.max(call.latest, last) : growing) + 0.5];
  shown.set(parent, { round, span, ...actions });
  const [key, , controls] = parent.children;
  render(key, legend(round), () => legend(round).map((text) => el("li", {}, text)));
  drawTrack(parent);
  showCallSlider(controls, round, span, actions.moved);
}
