// Recording what the camera missed: a rival for the card in review, or any card on that pile.

import { cardName } from "../common/cards.js";
import { button, byId, clock, el, render, span } from "../common/dom.js";
import { cardPicker } from "../common/doubts.js";
import { roundKey, roundPath, send } from "../common/server.js";
import { pause, shownTime } from "./frame_player.js";

const box = byId("missed");
const when = el("strong");

/** @param {RoundView} round */
function rivals(round, plays, added) {
  const add = (player) => send(`${roundPath(round)}/plays/${plays[0].id}/rival`, { player });
  const others = round.players.filter((name) => plays.every(({ player }) => player !== name));
  if (!plays.length || !others.length) return "";
  return el(
    "p",
    { className: "actions", id: "missed-rival" },
    span("", `Who else went for the ${cardName(plays[0].card)}?`),
    ...others.map((name) => button(name, () => add(name).then(added))),
  );
}

/** @param {RoundView} round */
function anyCard(round, { at, card_px }, added) {
  let player;
  const add = (card) =>
    send(`${roundPath(round)}/plays`, { card, player, time: shownTime(), at, card_px });
  const picker = cardPicker(round, (card) => button("", () => add(card).then(added)));
  picker.hidden = true;
  const names = round.players.map((name) =>
    button(name, ({ currentTarget }) => {
      pause();
      [player, picker.hidden] = [name, false];
      for (const one of names) one.ariaCurrent = one === currentTarget;
      picker.scrollIntoView({ block: "nearest" });
    }),
  );
  const whose = span("", "A card, right or wrong, landed at ", when, ". Whose?");
  return [el("p", { className: "actions", id: "missed-card" }, whose, ...names), picker];
}

/**
 * `plays` are those in review, if any. `added` is given the answer to the request.
 * @param {RoundView} round
 */
export function showMissed(round, pile, plays, added) {
  box.hidden = !pile?.card_px || !round.watched;
  if (box.hidden) return;
  const key = [
    roundKey(round),
    round.players,
    pile.at,
    plays.map(({ id, player }) => [id, player]),
  ];
  render(byId("missed-ways"), key, () => {
    box.open = plays.length === 0;
    return [rivals(round, plays, added), ...anyCard(round, pile, added)];
  });
}

/** @param {RoundView} round */
export function showMissedTime(round) {
  when.textContent = clock(round, shownTime());
}

box.querySelector("summary").onclick = pause;
