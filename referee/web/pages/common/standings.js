// The match so far, in brief.

import { el, listed, signed, span } from "./dom.js";

export const sideClass = (match, side) => `seat-${match.players.indexOf(side.players[0]) % 12}`;

export const merit = (match, side) => (match.by_wins ? `${side.wins} won` : signed(side.total));

export const sideName = (side) => span("name fit", side.name, side.is_playing ? "" : " (left)");

/** A team's members, and nothing for a player on their own. */
export function members({ name, players, leavers }) {
  const all = [...players, ...leavers.map((leaver) => `${leaver} (left)`)];
  return all.length === 1 && all[0] === name ? "" : listed(all);
}

/** Such as "Round 2: Ben asks for 3 left instead of 5". */
export const requestInWords = ({ round, words }) => `Round ${round}: ${words}`;

export const standingItems = (match) =>
  match.sides.map((side) =>
    el(
      "li",
      { className: sideClass(match, side) },
      sideName(side),
      span("total", merit(match, side)),
    ),
  );

/** What the totals do not yet hold. */
export const lacks = ({ missing }) =>
  missing.map(({ round, what }) => `Round ${round} still needs ${listed(what)}.`).join(" ");

/** A slow computer watches late, and loses nothing. */
export const behind = ({ behind_s: seconds }) =>
  seconds ? `The referee is ${seconds} s behind, and will catch up.` : "";

export function result({ winners, level = false }) {
  if (level) return "Level at the finish: one more round";
  if (winners.length > 1) return `${listed(winners)} share the win`;
  return winners.length ? `${winners[0]} wins` : "";
}
