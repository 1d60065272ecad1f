// A round afterwards: the race within it, and each final pile in its players' colours.

import { button, clock, el, render, seatClass } from "../common/dom.js";
import { roundKey } from "../common/server.js";
import { cardButton } from "../review/piles.js";
import { openReview, rewind } from "../review/review.js";
import { chart, ticks } from "./chart.js";

const CLOCK_STEPS_S = [5, 10, 15, 30, 60, 120, 300];
/** By place on the page, its round as it now is. */
const shown = new WeakMap();

const count = (cards) => `${cards} card${cards === 1 ? "" : "s"}`;

/** @param {RoundView} round */
export function checkInWords({ check: { held, credited } }) {
  const link = held === credited ? "and" : "but";
  return `The piles hold ${count(held)}, ${link} ${credited} ${credited === 1 ? "is" : "are"} credited.`;
}

/** @param {RoundView} round */
function graph(round, now) {
  const { steps, turns, has_demon_piles } = round.story;
  const along = ({ time }) => Math.max(0, time - round.started_s);
  const end = along(steps.at(-1)) + 1;
  const line = (name, seat) => {
    const points = [[0, 0]];
    for (const step of steps.filter(({ player }) => player === name))
      points.push([along(step), points.at(-1)[1]], [along(step), step.points]);
    return { name, seat, points: [...points, [end, points.at(-1)[1]]] };
  };
  const play = ({ play: id, time, player }) => {
    const pile = round.demon_piles.find((one) => one.player === player);
    return id === null ? rewind(now(), time, pile) : openReview(now(), id);
  };
  const labels = ticks(0, end, CLOCK_STEPS_S).map((s) => [
    s,
    clock({ started_s: 0 }, s).slice(0, -2),
  ]);
  const marks = turns.map((turn) => ({
    point: [along(turn), turn.points],
    seat: round.players.indexOf(turn.player),
    onclick: () => play(turn),
  }));
  const turn = (one) => {
    const what = one === turns.at(-1) ? "goes ahead for good" : "goes ahead";
    const label = `▶ ${clock(round, one.time).slice(0, -2)} ${one.player} ${what}`;
    return button(label, () => play(one), seatClass(round, one.player));
  };
  const title = has_demon_piles
    ? `Points gained, in the centre and from ${round.words.pile}s`
    : "Points gained in the centre";
  return [
    el("h2", {}, title),
    chart(title, round.players.map(line), labels, marks),
    el("p", { className: "actions turns" }, ...turns.map(turn)),
  ];
}

/** @param {RoundView} round */
function piles(round, now) {
  const { held, credited } = round.check;
  const card = ({ card, player, play }) =>
    cardButton(round, card, player, () => openReview(now(), play));
  const pile = (cards) => el("li", { className: "laid-cards" }, ...cards.map(card));
  return [
    el("h2", { className: held === credited ? "" : "caution" }, checkInWords(round)),
    el("p", { className: "hint" }, "Tap a card to see it land."),
    el("ul", { className: "final-piles" }, ...round.check.piles.map(pile)),
  ];
}

/** @param {RoundView} round */
export function showStory(parent, round) {
  shown.set(parent, round);
  const now = () => shown.get(parent);
  render(parent, [roundKey(round), round.players, round.story, round.check], () => [
    round.check ? el("div", {}, ...piles(round, now)) : "",
    round.story ? el("div", {}, ...graph(round, now)) : "",
  ]);
}
