// Earlier matches.

import { button, byId, el, span } from "../common/dom.js";
import { fetchJson, send, showError } from "../common/server.js";
import { result } from "../common/standings.js";
import { showMatch } from "./match.js";

let opened;

function open(match) {
  opened = match;
  fetchJson(`matches/${match}`).then((found) => showMatch(byId("old-match"), found), showError);
  for (const item of byId("matches").children) item.firstChild.ariaCurrent = item.value === match;
}

function matchItem({ match, began, players, rounds, winners, has_film }) {
  const when = new Date(began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const opener = button(span("name", players.join(", ")), () => open(match));
  const length = `${rounds} round${rounds > 1 ? "s" : ""}`;
  opener.append(span("hint", [when, length, result({ winners })].filter(Boolean).join(" · ")));
  const remove = button("Delete its film", async () => {
    if (!confirm("Delete this match's film? Its scores are kept.")) return;
    await send(`matches/${match}/delete-film`);
    list();
  });
  return el("li", { value: match }, opener, has_film ? remove : "");
}

const list = () =>
  fetchJson("matches").then((all) => {
    byId("matches").replaceChildren(...all.map(matchItem));
    if (all.length) open(opened ?? all[0].match);
  }, showError);

byId("past").onclick = () => {
  opened = null;
  list();
  byId("history").showModal();
};
byId("abandon").onclick = async () => {
  if (!confirm("Start a new match? This one is kept as it stands.")) return;
  if (await send("new-match")) byId("history").close();
};
byId("round").addEventListener("close", () => byId("history").open && list());
