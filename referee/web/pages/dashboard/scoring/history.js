// Earlier matches.

import { button, byId, el, span } from "../common/dom.js";
import { fetchJson, send, showError } from "../common/server.js";
import { result } from "../common/standings.js";
import { openEvening } from "../film/rounds.js";
import { offerBackups } from "../records/backup.js";
import { showMatch } from "./match.js";
import { requestItems } from "./requests.js";

const FIRST_SHOWN = 10;
let opened;

const tell = async (match, verb, body) => {
  const isTaken = await send(`matches/${match}/${verb}`, body);
  await list();
  return isTaken;
};

function open({ match, title, is_current }) {
  if (opened !== match) byId("match-title").value = title ?? "";
  opened = match;
  fetchJson(`matches/${match}`).then((found) => {
    if (opened !== match) return;
    const changed = () => list();
    byId("old-requests").replaceChildren(...requestItems(found, changed));
    showMatch(byId("old-match"), found, { mayRename: true, changed });
  }, showError);
  for (const item of byId("matches").children) item.firstChild.ariaCurrent = item.value === match;
  byId("resume").hidden = is_current;
}

const when = ({ began }) =>
  new Date(began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function about({ title, began, players, rounds, winners }) {
  const length = `${rounds} round${rounds > 1 ? "s" : ""}`;
  const facts = [title && players.join(", "), when({ began }), length, result({ winners })];
  return [
    span("name", title ?? players.join(", ")),
    span("hint", facts.filter(Boolean).join(" · ")),
  ];
}

function filmButton({ match, has_film }) {
  const remove = () =>
    confirm("Delete this match's film? Its scores are kept.") && tell(match, "delete-film");
  return has_film ? button("Delete its film", remove) : "";
}

function matchItem(entry) {
  const opener = button("", () => open(entry));
  opener.append(...about(entry));
  const rounds = entry.has_whole_film
    ? button("Its film and rounds", () => openEvening(entry.match))
    : "";
  return el("li", { value: entry.match }, opener, rounds, filmButton(entry));
}

function deletedItem(entry) {
  const restore = button("Bring it back", () => tell(entry.match, "restore"));
  return el("li", { className: "actions" }, ...about(entry), restore, filmButton(entry));
}

function cancelledItem(entry) {
  const parts = [span("name", "A cancelled round"), span("hint", when(entry))];
  const restore = button("Bring it back", () => tell(entry.match, "restore-round"));
  return el("li", { className: "actions" }, ...parts, restore, filmButton(entry));
}

const list = (latest = 0) =>
  Promise.all([
    fetchJson(`matches?latest=${latest}`),
    fetchJson(`matches?latest=${latest}&deleted=true`),
  ]).then(([listed, deleted]) => {
    const [all, cancelled] = [true, false].map((has) => listed.filter((m) => m.rounds > 0 === has));
    byId("cancelled-matches").replaceChildren(...cancelled.map(cancelledItem));
    byId("matches").replaceChildren(...all.map(matchItem));
    byId("deleted-matches").replaceChildren(...deleted.map(deletedItem));
    byId("bin").hidden = deleted.length === 0;
    for (const id of ["match-name", "old-requests", "old-match"])
      byId(id).hidden = all.length === 0;
    if (all.length) open(all.find(({ match }) => match === opened) ?? all[0]);
  }, showError);

byId("match-name").onsubmit = (event) => {
  event.preventDefault();
  tell(opened, "name", { name: byId("match-title").value });
};
byId("resume").onclick = async () => (await tell(opened, "resume")) && byId("history").close();
byId("delete-match").onclick = () =>
  confirm("Delete this match and its film? Only its scores can be brought back.") &&
  tell(opened, "delete");
byId("past").onclick = () => {
  opened = null;
  // The first time, old matches take a while to sum up.
  list(FIRST_SHOWN).then(() => list());
  byId("history").showModal();
};
offerBackups(() => list());
byId("abandon").onclick = async () => {
  if (!confirm("Start a new match? This one is kept as it stands.")) return;
  if (await send("new-match")) byId("history").close();
};
for (const id of ["round", "evening", "review"])
  byId(id).addEventListener("close", () => byId("history").open && list());
