// The match so far, in brief.

import { el, listed, signed, span } from "./dom.js";

export const sideClass = (match, side) => `seat-${match.players.indexOf(side.players[0]) % 12}`;

export const merit = (match, side) => (match.by_wins ? `${side.wins} won` : signed(side.total));

export const standingItems = (match) =>
  match.sides.map((side) =>
    el(
      "li",
      { className: sideClass(match, side) },
      span("name", side.name, side.is_playing ? "" : " (left)"),
      span("total", merit(match, side)),
    ),
  );

/** What the totals do not yet hold. */
export const lacks = ({ missing }) =>
  missing.map(({ round, what }) => `Round ${round} still needs ${listed(what)}.`).join(" ");

/** A slow computer watches late, and loses nothing. */
export const behind = ({ behind_s: seconds }) =>
  seconds ? `The referee is ${seconds} s behind, and will catch up.` : "";

export function result({ winners, level }) {
  if (level) return "Level at the finish: one more round";
  if (winners.length > 1) return `${listed(winners)} share the win`;
  return winners.length ? `${winners[0]} wins` : "";
}
