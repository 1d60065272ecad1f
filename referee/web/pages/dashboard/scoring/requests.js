// What phones have asked of the table.

import { button, byId, el, render, span } from "../common/dom.js";
import { roundPath, send } from "../common/server.js";
import { requestInWords } from "../common/standings.js";

const item = (words, yes, answer) =>
  el(
    "p",
    { className: "caution actions request" },
    span("", `${words}.`),
    button(yes, () => answer(true)),
    button("Refuse", () => answer(false)),
  );

/** `changed` is called after an answer. */
export const requestItems = ({ match, requests }, changed = () => {}) =>
  requests.map((request) =>
    item(requestInWords(request), "Change it", (granted) =>
      send(`${roundPath({ match, number: request.round })}/request`, {
        words: request.words,
        granted,
      }).then(changed),
    ),
  );

const waitingItem = (player) =>
  item(`A phone that is another player's already asks to be ${player} too`, "Let it", (isLetIn) =>
    send("phones/waiting", { player, let_in: isLetIn }),
  );

/** @param {DashboardState} state */
export function showRequests({ match, setup }) {
  render(byId("requests"), [match?.match, match?.requests, setup.phones_waiting], () => [
    ...(match ? requestItems(match) : []),
    ...setup.phones_waiting.map(waitingItem),
  ]);
}
