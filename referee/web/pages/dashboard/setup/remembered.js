// Players from earlier matches, to be seated with one tap.

import { button, byId, render } from "../common/dom.js";
import { fetchJson, showError } from "../common/server.js";

let names = [];

const isSame = (a, b) => a.localeCompare(b, "en", { sensitivity: "accent" }) === 0;

/** Those who play most come first. */
export const recall = () =>
  fetchJson("players").then((careers) => {
    names = careers.sort((a, b) => b.matches - a.matches).map(({ name }) => name);
  }, showError);

export function offerPlayers(seated, hasRoom, choose) {
  const absent = names.filter((name) => hasRoom && !seated.some((one) => isSame(one, name)));
  const offer = (name) =>
    Object.assign(
      button(`+ ${name}`, () => choose(name)),
      { ariaLabel: `Seat ${name}` },
    );
  render(byId("remembered"), absent, () => absent.map(offer));
}
