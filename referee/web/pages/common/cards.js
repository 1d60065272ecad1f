// Cards as players know them: 7♥, or a red 7.

import { el } from "./dom.js";

const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const COLOURS = {
  B: "blue",
  R: "red",
  Y: "yellow",
  G: "green",
  O: "orange",
  P: "purple",
  I: "pink",
  T: "teal",
  N: "brown",
  K: "black",
};
const CARD = "((?:10|[2-9AJQK])[SHDC]|(?:1[0-2]|[1-9])[BRYGOPITNK])";

const parts = (card) => [card.slice(0, -1), card.at(-1)];

export function cardName(card) {
  const [rank, suit] = parts(card);
  return SUITS[suit] ? rank + SUITS[suit] : `${COLOURS[suit]} ${rank}`;
}

/** Short enough for a label. The letter is for those who cannot tell the colours apart. */
export const cardFace = (card) => (SUITS[card.at(-1)] ? cardName(card) : card);

export function cardClass(card) {
  const suit = card.at(-1);
  return COLOURS[suit] ? `numbered colour-${suit}` : "HD".includes(suit) ? "red" : "";
}

/** Makes an element look like the card. */
export function asCard(element, card) {
  const [rank, suit] = parts(card);
  element.className = `card ${cardClass(card)}`.trim();
  element.replaceChildren(...(COLOURS[suit] ? [rank, el("small", {}, suit)] : [cardName(card)]));
  return COLOURS[suit] ? Object.assign(element, { title: cardName(card) }) : element;
}

export const cardChip = (card) => asCard(el("span"), card);

const named = (_, before, card) => before + cardName(card);

/** Gives cards their names. It goes by the words before them, since KC may be a player. */
export const withSigns = (text) =>
  text
    .replace(RegExp(`(on |follow |naming |player of )${CARD}$`), named)
    .replace(RegExp(`(, )${CARD}(?=: )`, "g"), named);
