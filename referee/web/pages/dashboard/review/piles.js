// A round's piles, and their cards as buttons.

import { cardChip, cardName } from "../common/cards.js";
import { button, seatClass, shortName, span } from "../common/dom.js";

/** In card lengths, and as a share of the picture's long side. */
const [SAME_PILE, USUAL_CARD] = [0.7, 0.08];

/**
 * The play that tells of the pile at a place and time, or else the bare place.
 * @param {RoundView} round
 */
export function pileAt(round, at, size, time) {
  const lengthsTo = (play) => Math.hypot(play.at[0] - at[0], play.at[1] - at[1]) / play.card_px;
  const byTime = (a, b) => Math.abs(a.landed[1] - time) - Math.abs(b.landed[1] - time);
  const [nearest] = [...round.plays].sort((a, b) => lengthsTo(a) - lengthsTo(b));
  if (!(nearest && lengthsTo(nearest) < SAME_PILE))
    return {
      pile: null,
      at,
      card_px: nearest?.card_px || Math.round(USUAL_CARD * Math.max(...size)),
    };
  return round.plays.filter((play) => play.pile === nearest.pile).sort(byTime)[0];
}

/**
 * A card in the colour of the player who scores it.
 * @param {RoundView} round
 */
export function cardButton(round, card, player, open) {
  const made = button(cardChip(card), open, `laid ${player ? seatClass(round, player) : ""}`);
  made.append(span("", player ? shortName(player) : "–"));
  const ariaLabel = `${cardName(card)}, ${player ?? "nobody"}'s`;
  return Object.assign(made, { ariaLabel, title: ariaLabel });
}

/** @param {RoundView} round */
export function playButton(round, { card, player, ruling }, open, isCurrent) {
  const made = cardButton(round, card, ruling === "stands" ? player : null, open);
  return Object.assign(made, { ariaCurrent: isCurrent });
}
