// Building the page. Text only ever goes in as text, so a player's name cannot be markup.

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick, className = "") =>
  el("button", { type: "button", onclick, className }, label);

/** Fills `parent` anew only when `key` changes, so that focus and half-made clicks survive. */
export function fill(parent, key, children) {
  const text = JSON.stringify(key);
  if (parent.dataset.key !== text) {
    parent.dataset.key = text;
    parent.replaceChildren(...children());
  }
}

const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };

export const cardName = (card) => card.slice(0, -1) + SUITS[card.at(-1)];

export const isRed = (card) => "HD".includes(card.at(-1));

export const cardChip = (card) =>
  el("span", { className: isRed(card) ? "card red" : "card" }, cardName(card));

export const seatClass = (state, name) =>
  `seat-${state.players.findIndex((player) => player.name === name)}`;

export function clock(state, seconds) {
  const tenths = Math.max(0, Math.round((seconds - state.round.started_s) * 10));
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
