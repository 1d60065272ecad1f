// How this player's round went.

import { byId, el, render, span } from "./common/dom.js";

/** @param {PhoneState} state */
export function showOwnRound({ own_round: own }) {
  byId("own-round").hidden = !own;
  if (!own) return;
  const figures = [
    [own.cards, own.cards === 1 ? "card played" : "cards played"],
    own.cards_a_minute && [Math.round(own.cards_a_minute), "cards a minute"],
    ...["won", "lost"].map((end) => {
      const races = own[`races_${end}`];
      return own.races_won + own.races_lost && [races, `race${races === 1 ? "" : "s"} ${end}`];
    }),
  ].filter(Boolean);
  const item = ([figure, what]) => el("li", {}, span("total", figure), span("hint", what));
  render(byId("own-round"), own, () => [
    el("h2", {}, own.is_best ? "★ Your best round yet" : "Your round"),
    el("ul", {}, ...figures.map(item)),
  ]);
}
