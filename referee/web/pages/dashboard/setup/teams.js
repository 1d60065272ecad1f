// Teams in set-up: each has one name and its members. The seats hold them, as each seat's `team`.

import { byId, el, listed, render, span } from "../common/dom.js";
import { showError } from "../common/server.js";

const NEW_TEAM = "\n";

const teamsOf = (seats) => [...new Set(seats.map((seat) => seat.team).filter(Boolean))];
const isAlike = (a, b) => a.localeCompare(b, "en", { sensitivity: "accent" }) === 0;

/** Not one of `taken`, nor that of a side that holds the points of someone who has left. */
function newName(seats, match, taken) {
  const isSeated = (player) => seats.some(({ name }) => name === player);
  const sides = match && !match.winners.length ? match.sides : [];
  const kept = sides.filter((side) => ![...side.players, ...side.leavers].every(isSeated));
  const used = [...taken, ...kept.map((side) => side.name)];
  for (let n = 0; ; n++) {
    const name = `Team ${n < 26 ? String.fromCharCode(65 + n) : n + 1}`;
    if (!used.some((other) => isAlike(other, name))) return name;
  }
}

/** Deals the players to teams in alternate seats, unless they are in so many already. A team that
 * comes out with the same members keeps its name. */
export function dealTeams(seats, count, match) {
  if (count === teamsOf(seats).length && seats.every((seat) => seat.team)) return;
  const turn = (seat) => (seat.hours[0] - seats[0].hours[0] + 12) % 12;
  const inTurn = [...seats].sort((a, b) => turn(a) - turn(b));
  const groups = Array.from({ length: count }, (_, n) => inTurn.filter((_, i) => i % count === n));
  const names = groups.map((group) => {
    const team = group[0]?.team;
    return seats.every((seat) => group.includes(seat) === (seat.team === team)) ? team : null;
  });
  for (const n of groups.keys()) names[n] ??= newName(seats, match, names.filter(Boolean));
  for (const seat of seats) seat.team = names[groups.findIndex((g) => g.includes(seat))] ?? null;
}

/** For a player's row. `drawTeams` fills it. */
export function teamChoice(seat, ariaLabel, { seats, match, changed }) {
  const onchange = ({ target: { value } }) => {
    seat.team = value === NEW_TEAM ? newName(seats, match(), teamsOf(seats)) : value || null;
    changed();
  };
  return el("select", { className: "team", ariaLabel, onchange });
}

function teamRow(seats, team, index, changed) {
  const name = el("input", { value: team, maxLength: 40, autocomplete: "off" });
  name.ariaLabel = `Team ${index + 1}'s name`;
  name.onchange = () => {
    const [before, after] = [teamsOf(seats)[index], name.value.trim()];
    const isTaken = teamsOf(seats).some((other) => other !== before && isAlike(other, after));
    if (isTaken) showError(new Error(`Another team is called ${after}. Choose another name.`));
    name.value = isTaken || !after ? before : after;
    if (name.value === before) return;
    for (const seat of seats) if (seat.team === before) seat.team = after;
    changed();
  };
  return el("div", { className: "team-row" }, name, span("hint members"));
}

/** `changed` is called after a team is renamed. */
export function drawTeams(seats, changed) {
  const teams = teamsOf(seats);
  const list = byId("team-list");
  const isWhole = seats.every((seat) => seat.team !== null || !seat.name);
  const count = teams.length;
  byId("teams").value = count && !(isWhole && count >= 2 && count <= 4) ? "" : count;
  byId("seat-rows").classList.toggle("teams", count > 0);
  render(list, count, () => teams.map((team, index) => teamRow(seats, team, index, changed)));
  teams.forEach((team, index) => {
    const [name, members] = list.children[index].children;
    if (name !== document.activeElement) name.value = team;
    members.textContent = listed(seats.filter((s) => s.team === team && s.name).map((s) => s.name));
  });
  byId("seat-rows")
    .querySelectorAll(".team")
    .forEach((choice, index) => {
      render(choice, teams, () => [
        ...teams.map((team) => el("option", { value: team }, team)),
        el("option", { value: NEW_TEAM }, "A new team"),
        el("option", { value: "" }, "No team"),
      ]);
      choice.value = seats[index].team ?? "";
    });
}
