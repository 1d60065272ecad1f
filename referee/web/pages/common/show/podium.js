// The end of a match: its podium and its best moments.

import { el, span, withShortNames } from "../dom.js";
import { fetchJson } from "../server.js";
import { merit, sideClass } from "../standings.js";
import { board } from "./board.js";
import { filmScreen, playOnce, SLOW_MOTION, showFrame, wait, wantsStillness } from "./film.js";

const BOARD_MS = 2500;

const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

/** @param {MatchView} match */
export function podium(match) {
  const sides = match.sides.filter((side) => side.is_playing);
  const step = (side) =>
    el(
      "li",
      { className: `${sideClass(match, side)} place-${side.place}` },
      span("name fit", side.place === 1 ? "★ " : "", side.name),
      span("step", span("", ordinal(side.place)), span("total", merit(match, side))),
    );
  const other = (side) =>
    el(
      "li",
      { className: sideClass(match, side) },
      span("hint", ordinal(side.place)),
      span("name fit", side.name),
      span("total", merit(match, side)),
    );
  return el(
    "div",
    { className: "podium" },
    el("ol", { className: "top" }, ...sides.slice(0, 3).map(step)),
    el("ol", { className: "rest" }, ...sides.slice(3).map(other)),
  );
}

export const caption = ({ players }, { title, who, what }) => [
  span("hint", title),
  span("name", withShortNames(who, players)),
  span("", withShortNames(what, players)),
];

/** One that nobody asked for stays still where motion is unwanted. */
export async function playHighlight(screen, match, { kind, title, rounds }, isAskedFor) {
  if (kind === "comeback") {
    screen.replaceChildren(board(match, rounds[0], rounds[1], true));
    return wait(BOARD_MS);
  }
  const picture = filmScreen(title);
  screen.replaceChildren(picture);
  try {
    const frames = await fetchJson(`matches/${match.match}/highlights/${kind}/frames`);
    if (!isAskedFor && wantsStillness()) showFrame(picture, frames[Math.floor(frames.length / 2)]);
    else await playOnce(picture, frames, kind === "race" ? SLOW_MOTION : 1);
  } catch (error) {
    picture.replaceWith(el("p", { className: "hint" }, error.message));
  }
}
