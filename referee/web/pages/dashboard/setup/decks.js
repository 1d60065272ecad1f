// Teaching a deck, between rounds.

import { byId } from "../common/dom.js";
import { send } from "../common/server.js";

/** @param {DashboardState} state */
export function showDecks({ decks }) {
  byId("decks").hidden = !decks;
  if (!decks) return;
  byId("how-to-lay").textContent = decks.how;
  byId("cards-shown").textContent = `${decks.shown} of ${decks.size} cards`;
  byId("show-again").disabled = decks.shown === 0;
  byId("teach").disabled = decks.shown < decks.size;
  byId("decks-known").textContent = decks.names.length ? `Learned: ${decks.names.join(", ")}` : "";
}

byId("show-cards").onclick = async ({ target }) => {
  target.disabled = true;
  await send("deck/show");
  target.disabled = false;
};
byId("show-again").onclick = () => send("deck/start-again");
byId("lesson").onsubmit = (event) => {
  event.preventDefault();
  send("deck/teach", { name: byId("deck-name").value });
};
