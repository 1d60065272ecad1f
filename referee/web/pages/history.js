// Earlier rounds and matches.

import { button, byId, el } from "./dom.js";
import { openReview } from "./review.js";
import { ask, notice, roundPath, send } from "./server.js";

const complain = (error) => notice("refusal", error.message);

function matchItem({ match, began, players, rounds, has_film }) {
  const when = new Date(began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const opener = (_, index) =>
    button(`Round ${index + 1}`, () =>
      ask(roundPath({ match, number: index + 1 })).then((round) => openReview(round), complain),
    );
  const remove = button("Delete its film", async () => {
    if (!confirm("Delete this match's film? Its scores are kept.")) return;
    await send(`matches/${match}/delete-film`);
    list();
  });
  return el(
    "li",
    {},
    el("p", {}, el("span", { className: "name" }, players.join(", ")), ` · ${when}`),
    el(
      "p",
      { className: "actions" },
      ...Array.from({ length: rounds }, opener),
      has_film ? remove : "",
    ),
  );
}

const list = () =>
  ask("matches").then((all) => byId("matches").replaceChildren(...all.map(matchItem)), complain);

byId("past").onclick = () => {
  list();
  byId("history").showModal();
};
