// Naming a seat that the referee found, or saying that it is nobody's.

import { button, span } from "./common/dom.js";
import { roundPath, send } from "./common/server.js";

export const isUnnamed = (name) => /^Player \d+$/.test(name);

export async function askName(match, player) {
  const name = isUnnamed(player)
    ? prompt(`Who is ${player}?`)
    : prompt(`What should ${player} be called?`, player);
  return name?.trim() && send(`matches/${match}/rename`, { player, name });
}

/**
 * Nothing, once it has a name. `done` is called after a change.
 * @param {RoundView} round
 */
export function seatButtons(round, player, done = () => {}) {
  if (!isUnnamed(player)) return "";
  const remove = () =>
    confirm(`Is there no ${player}? You will be asked about any cards that were given to them.`) &&
    send(`${roundPath(round)}/remove-seat`, { player }).then(done);
  const name = button("Name", () => askName(round.match, player).then(done), "quiet");
  return span(
    "seat-buttons",
    Object.assign(name, { ariaLabel: `Name ${player}` }),
    Object.assign(button("✕", remove, "quiet"), { ariaLabel: `There is no ${player}` }),
  );
}
