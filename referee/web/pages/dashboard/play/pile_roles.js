// What each pile on the picture was taken for. One tap says that it is the other kind.

import { button, byId, el, render, renderList, seatClass, span, svg } from "../common/dom.js";
import { roundPath, send } from "../common/server.js";

/** @type {RoundView} */
let latest;

const isFoundation = ({ role }) => role === "foundation";

const classOf = (round, { role, player }) => `${role} ${player ? seatClass(round, player) : ""}`;

/** Piles lie too close together for words, so each has a mark, which the key explains. */
const markOf = ({ words }, role) => ({ demon: words.call[0], waste: "w", own: "?" })[role] ?? "";

function describe({ words }, pile) {
  if (isFoundation(pile)) return `Taken for a ${words.centre_pile}. Make it a player's own pile`;
  const kind = pile.role === "demon" ? words.pile : `${pile.role} pile`;
  return `Taken for ${pile.player ?? "a player"}'s ${kind}. Make it a ${words.centre_pile}`;
}

/** @param {RoundView} round */
function target(round, pile) {
  const { at, card_px, role } = pile;
  const correct = () =>
    send(`${roundPath(latest)}/pile-role`, { at, card_px, foundation: !isFoundation(pile) });
  const mark = markOf(round, role);
  const made = button(mark && span("mark", mark), correct, `role ${classOf(round, pile)}`);
  return Object.assign(made, { ariaLabel: describe(round, pile), title: describe(round, pile) });
}

function place({ style }, { corners }, size) {
  const [[left, width], [top, height]] = size.map((side, axis) => {
    const shares = corners.map((corner) => (100 * corner[axis]) / side);
    return [`${Math.min(...shares)}%`, `${Math.max(...shares) - Math.min(...shares)}%`];
  });
  Object.assign(style, { left, top, width, height });
}

function key({ words }, view) {
  const centre = words.centre_pile;
  const item = (role, text) => [span("mark", markOf({ words }, role)), ` ${text} `];
  return [
    el(
      "p",
      {},
      "Own piles have their player's colour: ",
      ...item("demon", `${words.pile},`),
      ...item("waste", "waste,"),
      "and work piles unmarked.",
    ),
    el(
      "p",
      {},
      view === "piles"
        ? `Each ${centre} is yellow. Tap any pile that is wrong, and it changes kind.`
        : `Tap one to make it a ${centre}. Tap a ${centre} to review it, or to drop it.`,
    ),
  ];
}

/** @param {DashboardState} state */
export function showPileRoles({ round, pile_roles: every, piles: watched, camera }, view) {
  latest = round;
  if (byId("review").open) return;
  // In play, the foundations that are being watched have outlines of their own, which open a review.
  const isWatched = (pile) => watched.some(({ corners }) => `${corners}` === `${pile.corners}`);
  const isShown = (pile) => view === "piles" || (view === "play" && !isWatched(pile));
  const piles = camera.size ? every.filter(isShown) : [];
  const outline = (pile) =>
    svg("polygon", { points: pile.corners.join(" "), class: classOf(round, pile) });
  render(byId("role-outlines"), piles, () => piles.map(outline));
  // A pile that shifts a little keeps its button, so that a half-made tap is not lost.
  const keyOf = (pile) => {
    const cell = pile.at.map((px) => Math.round((4 * px) / pile.card_px));
    return [describe(round, pile), classOf(round, pile), cell];
  };
  renderList(
    byId("roles"),
    piles.map((pile) => [keyOf(pile), () => target(round, pile)]),
  );
  for (const [index, pile] of piles.entries())
    place(byId("roles").children[index], pile, camera.size);
  byId("roles-key").hidden = piles.length === 0;
  if (piles.length) render(byId("roles-key"), [round.words, view], () => key(round, view));
}
