// The screen during a round: piles, counts, standings and rulings.

import { cardClass, cardFace } from "../common/cards.js";
import { button, byId, contestOf, el, render, span, stepButton, svg } from "../common/dom.js";
import { roundKey, roundPath, send } from "../common/server.js";
import { lacks, standingItems } from "../common/standings.js";
import { seatButtons } from "../found_seats.js";
import { openReview } from "../review/review.js";
import { showPlays } from "./rulings.js";

const LATELY_S = 6;
const CALL_KEYS = "1234567890-=";
/** @type {RoundView} */
let latest;

/** Opens a pile's last play, unless there was a contested one just before it. */
function challenge(pile) {
  const plays = latest.plays.filter((play) => play.pile === pile);
  const lately = plays.filter((play) => plays.at(-1).landed[1] - play.landed[1] < LATELY_S);
  const play = lately.findLast(({ id }) => contestOf(latest, id).contested) ?? plays.at(-1);
  if (play) openReview(latest, play.id);
}

function outline({ pile, corners, top }, unit) {
  const x = corners.reduce((sum, corner) => sum + corner[0], 0) / corners.length;
  const y = Math.max(unit * 2, Math.min(...corners.map((corner) => corner[1])));
  const label = svg(
    "g",
    { transform: `translate(${x} ${y}) scale(${unit / 10})`, class: top ? cardClass(top) : "" },
    svg("rect", { x: -28, y: -18, width: 56, height: 28, rx: 7 }),
    svg("text", { y: 4 }, top ? cardFace(top) : "done"),
  );
  const whole = svg("g", { class: "pile" }, svg("polygon", { points: corners.join(" ") }), label);
  return Object.assign(whole, { onclick: () => challenge(pile) });
}

/** @param {RoundView} round */
function tile(round, { name, team }, index) {
  const call = button(`${round.words.call}! `, () => send("call", { player: name }), "primary");
  call.append(el("kbd", {}, CALL_KEYS[index]));
  Object.assign(call, {
    ariaLabel: `${round.words.call}! for ${name}`,
    ariaKeyShortcuts: CALL_KEYS[index],
  });
  const add = (cards) => () => send(`${roundPath(round)}/add`, { player: name, cards });
  const count = [
    stepButton("−", `One card fewer for ${name}`, add(-1)),
    span("count"),
    stepButton("+", `One card more for ${name}`, add(1)),
  ];
  return el(
    "li",
    { className: `tile seat-${index}` },
    span("name", name),
    span("hint", team ?? "", seatButtons(round, name)),
    el("p", { className: "stepper" }, ...(round.watched ? count : [])),
    el("p", { className: "in-pile" }),
    call,
  );
}

/** @param {DashboardState} state */
export function showPlay({ round, match, piles, camera }, view) {
  latest = round;
  const isCovered = byId("review").open;
  if (!isCovered)
    render(byId("piles"), piles, () => piles.map((p) => outline(p, camera.size?.[0] / 100 || 1)));
  if (!round) return;
  byId("players").classList.toggle("many", round.lines.length > 8);
  render(
    byId("players"),
    [roundKey(round), round.players, round.lines.map((line) => line.team)],
    () => round.lines.map((line, index) => tile(round, line, index)),
  );
  for (const [index, count] of byId("players").querySelectorAll(".count").entries()) {
    count.textContent = round.lines[index].played;
  }
  for (const [index, place] of byId("players").querySelectorAll(".in-pile").entries()) {
    const left = round.lines[index].in_pile;
    render(place, left, () => (left === null ? [] : [el("strong", {}, left), " left"]));
  }
  if (view !== "play" || isCovered) return;
  byId("so-far").hidden = round.number === 1;
  byId("lacks").textContent = lacks(match);
  render(byId("standings"), match, () => standingItems(match));
  showPlays(byId("feed"), round, byId("every-play").checked, openReview);
}

byId("every-play").onchange = ({ target }) =>
  showPlays(byId("feed"), latest, target.checked, openReview);
