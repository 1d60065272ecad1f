// Naming the players, when the command line did not.

import { byId, el } from "./dom.js";

const FIRST_HOURS = [6, 12, 9, 3, 8, 2, 10, 4];

export function addSeatRow() {
  const rows = byId("seat-rows");
  const number = rows.children.length + 1;
  const hours = Array.from({ length: 12 }, (_, i) =>
    el("option", { value: i + 1 }, `${i + 1} o'clock`),
  );
  const hour = el("select", { ariaLabel: `Player ${number}'s seat` }, ...hours);
  hour.value = FIRST_HOURS[number - 1];
  const name = el("input", {
    placeholder: "Name",
    maxLength: 40,
    ariaLabel: `Player ${number}'s name`,
  });
  rows.append(el("div", { className: `seat-row seat-${number - 1}` }, name, hour));
  byId("add-seat").hidden = number === FIRST_HOURS.length;
}

export const typedSeats = () =>
  [...byId("seat-rows").children]
    .map(({ children: [name, hour] }) => ({ name: name.value.trim(), hours: [Number(hour.value)] }))
    .filter((seat) => seat.name);
