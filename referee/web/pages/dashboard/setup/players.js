// Who is playing, from where, and for which team.

import { button, byId, el, iconButton, render } from "../common/dom.js";
import { edgeAt, placed } from "../common/places.js";
import { edit, send } from "../common/server.js";
import { draggable, sizeOf } from "../picture.js";
import { offerPlayers, recall } from "./remembered.js";
import { dealTeams, drawTeams, teamChoice } from "./teams.js";

const MOST = 12;
const ADVICE = "Type each name. Then reach in to claim your seat, or drag your marker to it.";
const NONE_NEEDED = "Type each name. With a camera you need not: it finds the seats as you play.";
const NOT_SAVED = "That has not been saved.";
const seats = [];
/** @type {DashboardState} */
let latest;
let known = null;
let isUp = false;

const named = () => seats.filter((seat) => seat.name);
const onClock = (hour) => (Math.round(hour * 4) / 4 + 12) % 12 || 12;
const advise = (text) => {
  byId("seat-advice").textContent = text;
};

/** The middle of the widest gap. */
function freeHour() {
  const hours = seats.flatMap((seat) => seat.hours).sort((a, b) => a - b);
  const gaps = hours.map((hour, index) => (hours[index + 1] ?? hours[0] + 12) - hour);
  const widest = gaps.indexOf(Math.max(...gaps));
  return hours.length ? onClock(hours[widest] + gaps[widest] / 2) : 6;
}

/** With no `team`, the referee chooses one. */
function addSeat() {
  seats.push({ name: "", hours: [freeHour()], demon_pile: null });
  spreadIfCrowded();
}

/** Past eight players, the widest gap may be too narrow. Everyone moves up, in the same order. */
function spreadIfCrowded() {
  const places = seats
    .flatMap((seat) => seat.hours.map((hour, which) => ({ seat, hour, which })))
    .sort((a, b) => a.hour - b.hour);
  const isCrowded = places.some(({ hour }, n) => n && hour - places[n - 1].hour < 1);
  if (seats.length <= 8 || !isCrowded) return;
  for (const [n, { seat, which }] of places.entries())
    seat.hours[which] = onClock(places[0].hour + (12 * n) / places.length);
  advise("The seats have moved up to make room. Check each marker.");
  render(byId("seats"), null, () => []);
}

/** What saving these seats would do to a name that has a score, if anything. */
function renameInWords(sent) {
  const { match, setup } = latest;
  const nameOf = (seat) => setup.seats.find(({ id, name }) => (id ?? name) === seat.id)?.name;
  const hasScore = (name) => match?.players.includes(name);
  const seat = sent.find((one) => hasScore(nameOf(one)) && nameOf(one) !== one.name);
  if (!seat) return null;
  const [before, after] = [nameOf(seat), seat.name];
  return match.winners.length
    ? `${after} takes ${before}'s seat for the next match. To mend a name in this one, see Match.`
    : `${before} is now ${after}, with the same score. For someone new, add a player.`;
}

export async function saveSeats() {
  const sent = structuredClone(named());
  const renamed = renameInWords(sent);
  const answer = await edit("seats", { seats: sent });
  if (answer) known = sent;
  if (!answer) advise(NOT_SAVED);
  else if (renamed || byId("seat-advice").textContent === NOT_SAVED) advise(renamed ?? "Saved.");
  return answer;
}

function changed() {
  draw();
  saveSeats();
}

function marker(seat, index, which) {
  const size = sizeOf(latest.camera);
  const tag = button(seat.name, null, `marker seat-${index}`);
  const sit = (hour) => {
    seat.hours[which] = onClock(hour);
    tag.ariaLabel = `${seat.name}, at ${seat.hours[which]} o'clock. Drag, or use the arrow keys`;
    placed(tag, edgeAt(seat.hours[which], size));
  };
  sit(seat.hours[which]);
  return draggable(tag, {
    move: ([x, y]) => sit((Math.atan2((x - 0.5) * size[0], (0.5 - y) * size[1]) * 6) / Math.PI),
    nudge: ([x, y]) => {
      const turn = (seat.hours[which] * Math.PI) / 6;
      sit(seat.hours[which] + (Math.sign(x * Math.cos(turn) + y * Math.sin(turn)) || 1) / 4);
    },
    drop: saveSeats,
  });
}

async function claim(seat) {
  if (!seat.name) return advise("Type the name first.");
  advise(`${seat.name}: reach into the middle now. Everyone else, keep still.`);
  const found = await send("reach");
  if (!found) return advise(ADVICE);
  seat.hours[0] = found.hour;
  advise(`${seat.name} is seated. Drag the marker if it is off.`);
  render(byId("seats"), null, () => []);
  changed();
}

function field(label, properties, onchange) {
  const input = el("input", properties);
  input.onchange = () => {
    onchange(input);
    changed();
  };
  return label ? el("label", {}, label, input) : input;
}

function extras(seat) {
  const back = latest.setup.backs[seat.name];
  const tell = async (verb) => (await saveSeats()) && send(`backs/${verb}`, { name: seat.name });
  const pile = { type: "number", min: 1, max: 40, placeholder: latest.setup.rules.demon_pile };
  return el(
    "div",
    { className: "fields" },
    field(
      `${latest.setup.words.pile} starts with`,
      { ...pile, value: seat.demon_pile },
      ({ value }) => {
        seat.demon_pile = value ? Number(value) : null;
      },
    ),
    field(
      "A pair, with one deck and two seats",
      { type: "checkbox", checked: seat.hours[1] },
      (box) => {
        seat.hours = box.checked ? [seat.hours[0], freeHour()] : [seat.hours[0]];
      },
    ),
    el(
      "p",
      { className: "actions" },
      back ? el("img", { alt: "Their deck's back", src: `data:image/png;base64,${back}` }) : "",
      back ? "" : "Lay one card face down in the middle.",
      back
        ? button("Forget this back", () => tell("forget"))
        : button("Show the back", () => tell("show")),
    ),
  );
}

function row(seat, index) {
  const who = `Player ${index + 1}`;
  const text = { maxLength: 40, autocomplete: "off" };
  const name = { ...text, value: seat.name, placeholder: "Name", ariaLabel: `${who}'s name` };
  const more = iconButton("⋯", `More for ${who}`, () => {
    more.ariaExpanded = more.ariaExpanded !== "true";
    draw();
  });
  const leave = () => {
    seats.splice(index, 1);
    drawRows();
    changed();
  };
  return el(
    "div",
    { className: `seat-row seat-${index}` },
    field("", name, ({ value }) => {
      seat.name = value.trim();
    }),
    teamChoice(seat, `${who}'s team`, { seats, match: () => latest.match, changed }),
    Object.assign(
      button("Reach in", () => claim(seat), "reach"),
      { ariaLabel: `Reach in: ${who}` },
    ),
    Object.assign(more, { ariaExpanded: false }),
    iconButton("✕", `Remove ${who}`, leave),
    el("p", { className: "handicap caution" }),
    el("div", { className: "extras" }),
  );
}

function drawRows() {
  byId("seat-rows").replaceChildren(...seats.map(row));
  byId("add-seat").hidden = seats.length === MOST;
}

function seatRemembered(name) {
  if (seats.every((seat) => seat.name)) addSeat();
  Object.assign(
    seats.find((seat) => !seat.name),
    { name, id: undefined },
  );
  drawRows();
  changed();
}

function draw() {
  const { camera, setup } = latest;
  offerPlayers(
    named().map((seat) => seat.name),
    named().length < MOST,
    seatRemembered,
  );
  drawTeams(seats, changed);
  byId("seat-rows").classList.toggle("live", camera.flowing && !camera.is_film);
  seats.forEach((seat, index) => {
    const part = (selector) => byId("seat-rows").children[index].querySelector(selector);
    const isOpen = part("[aria-expanded=true]") !== null;
    part(".handicap").textContent =
      seat.demon_pile && !isOpen ? `Handicap: a ${setup.words.pile} of ${seat.demon_pile}` : "";
    const key = [isOpen, setup.backs[seat.name], setup.rules.demon_pile, setup.words];
    render(part(".extras"), key, () => (isOpen ? [extras(seat)] : []));
  });
  const places = seats.map(({ name, hours }) => [name, hours.length]);
  render(byId("seats"), [places, camera.size], () =>
    seats.flatMap((seat, index) =>
      seat.name ? seat.hours.map((_, n) => marker(seat, index, n)) : [],
    ),
  );
}

const isAs = (ours, theirs) =>
  ["name", "hours", "team", "demon_pile"].every(
    (key) => ours[key] === undefined || JSON.stringify(ours[key]) === JSON.stringify(theirs[key]),
  );

/** What the referee adds to our seats: each player's id, and a newcomer's team. */
function adopt(theirs) {
  for (const seat of seats) {
    const same = theirs.find(({ name }) => name === seat.name);
    if (!same || seats.some((other) => other !== seat && other.name === seat.name)) continue;
    seat.id = same.id ?? same.name;
    if (seat.team === undefined) seat.team = same.team;
  }
}

/** @param {DashboardState} state */
export function showPlayers(state, view) {
  const theirs = state.setup.seats;
  const isOurs = known?.length === theirs.length && known.every((seat, n) => isAs(seat, theirs[n]));
  const isFresh = state.setup !== latest?.setup;
  latest = state;
  if (isFresh && isOurs) adopt(theirs);
  if (isFresh && !isOurs) {
    known = theirs;
    const copies = structuredClone(theirs).map((seat) => ({ ...seat, id: seat.id ?? seat.name }));
    const hadHandicap = seats.some((seat) => seat.demon_pile);
    seats.splice(0, seats.length, ...copies);
    const atFirst = state.setup.automatic.seats ? NONE_NEEDED : ADVICE;
    advise(seats.length ? "As last time. Change anything, or just start the round." : atFirst);
    if (hadHandicap && !seats.some((seat) => seat.demon_pile)) advise("No handicap is left.");
    while (seats.length < 2) addSeat();
    render(byId("seats"), null, () => []);
    drawRows();
  }
  if (view === "setup" && !isUp) recall().then(() => isUp && draw());
  isUp = view === "setup";
  if (isUp) draw();
}

byId("add-seat").onclick = () => {
  addSeat();
  drawRows();
  draw();
  byId("seat-rows").lastChild.firstChild.focus();
};
byId("teams").onchange = ({ target }) => {
  dealTeams(seats, Number(target.value), latest.match);
  changed();
};
