// Everyone who has played: the standings over any dates, and each player's page.

import { button, byId, el, listed, signed, span } from "../common/dom.js";
import { fetchJson, showError } from "../common/server.js";

const [first, last, page] = [byId("first-date"), byId("last-date"), byId("record")];
let opened = null;
let asked = 0;

/** Days begin at this computer's midnight, and the last is included. */
function dates() {
  const midnight = ({ value }, daysLater) => {
    const day = new Date(`${value}T00:00`);
    day.setDate(day.getDate() + daysLater);
    return day.toISOString();
  };
  // A year that is being typed goes through 2, 20 and 202.
  const isWhole = (input) => input.value && input.validity.valid;
  return {
    ...(isWhole(first) && { since: midnight(first, 0) }),
    ...(isWhole(last) && { before: midnight(last, 1) }),
  };
}

function table(heads, rows) {
  const row = ([head, ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, head), ...cells.map((c) => el("td", {}, c)));
  const top = el("tr", {}, ...heads.map((head) => el("th", { scope: "col" }, head)));
  const whole = el("table", {}, el("thead", {}, top), el("tbody", {}, ...rows.map(row)));
  return el("div", { className: "totals" }, whole);
}

const link = (name) => button(name, () => show(name), "link");
const races = ({ races_won, races_lost }) => `${races_won} won, ${races_lost} lost`;
const average = ({ points, rounds }) => signed((points / rounds).toFixed(1));

function standings(careers) {
  if (!careers.length)
    return [el("p", {}, "Nobody with a name has a scored round in those dates.")];
  const line = (one) => [
    link(one.name),
    one.wins,
    one.matches,
    average(one),
    signed(one.best_round),
    races(one),
  ];
  return [
    table(["Player", "Wins", "Matches", "A round", "Best round", "Races"], careers.map(line)),
  ];
}

function record(player) {
  const figure = (title, value) => el("li", {}, span("hint", title), span("total", value));
  const rival = (one) => [link(one.name), one.ahead, one.level, one.behind, races(one)];
  const match = ({ began, place, has_left, points, others }) => [
    new Date(began).toLocaleDateString([], { dateStyle: "medium" }),
    listed(others),
    place ?? (has_left ? "Left early" : "Unfinished"),
    signed(points),
  ];
  return [
    el("h3", { className: "winner" }, player.name),
    el(
      "ul",
      { className: "highlights" },
      figure("Matches", player.matches),
      figure("Wins", player.wins),
      figure("Best round", signed(player.best_round)),
      figure("Races won", player.races_won),
      figure("Races lost", player.races_lost),
    ),
    el("h3", {}, "Head to head"),
    table(["Against", "Finished ahead", "Level", "Behind", "Races"], player.rivals.map(rival)),
    el("h3", {}, "Matches"),
    table(["Date", "With", "Place", "Points"], player.history.map(match)),
  ];
}

async function show(name) {
  opened = name;
  const turn = ++asked;
  byId("all-players").hidden = !name;
  const query = new URLSearchParams({ ...dates(), ...(name && { name }) });
  const parts = await fetchJson(`players${name ? "/record" : ""}?${query}`).then(
    name ? record : standings,
    (error) =>
      error.status ? [el("p", { className: "caution" }, error.message)] : showError(error),
  );
  if (turn === asked && parts) page.replaceChildren(...parts);
}

const twoDigits = (number) => `${number}`.padStart(2, "0");
const today = () => [new Date().getFullYear(), twoDigits(new Date().getMonth() + 1)];
const SPANS = {
  "All time": () => "",
  "This year": () => `${today()[0]}-01-01`,
  "This month": () => `${today().join("-")}-01`,
};

for (const [label, start] of Object.entries(SPANS)) {
  const choose = () => {
    [first.value, last.value] = [start(), ""];
    show(opened);
  };
  byId("dates").append(button(label, choose));
}
first.onchange = last.onchange = () => show(opened);
byId("all-players").onclick = () => show(null);
byId("show-records").onclick = () => {
  show(null);
  byId("records").showModal();
};
