// The review of one play or race, in this round or any earlier one.

import { cardChip, withSigns } from "../common/cards.js";
import {
  button,
  byId,
  clock,
  contestOf,
  el,
  placeInSpan,
  playsOf,
  render,
  seatClass,
} from "../common/dom.js";
import { questionOf } from "../common/doubts.js";
import { fetchJson, roundKey, roundPath, send, showError } from "../common/server.js";
import { saveButton } from "../save.js";
import { answers } from "./answers.js";
import { load, pause, step } from "./frame_player.js";
import { showTimeline } from "./timeline.js";

const dialog = byId("review");
let current = {};

/** @param {RoundView} round */
function bar(round, play, span) {
  // Rounded outwards: the frames hold no finer precision.
  const [from, to] = [play.landed[0] - 0.005, play.landed[1] + 0.005].map((t) =>
    clock(round, t, 2),
  );
  const window = el("span", { className: `bar ${seatClass(round, play.player)}` });
  return el(
    "li",
    {},
    el("span", { className: "name" }, play.player ?? "Somebody"),
    el("span", { className: "time" }, ` landed between ${from} and ${to}`),
    el("div", { className: "lane" }, placeInSpan(window, play.landed, span)),
  );
}

/** @param {RoundView} round */
async function loadFilm(round, id, span) {
  const wanted = JSON.stringify([roundPath(round), span]);
  if (wanted === current.film) return;
  current.film = wanted;
  load(round, span, [], "Fetching the frames…");
  const path = `${roundPath(round)}/plays/${id}/frames`;
  const [frames, instead] = await fetchJson(path).then(
    (found) => [found],
    (error) => [[], error.message],
  );
  if (wanted === current.film) load(round, span, frames, instead);
}

/**
 * The verdict and the bars come from the same rulings as the feed, and change with them.
 * @param {RoundView} round
 */
function show(round) {
  current.round = round;
  const contest = contestOf(round, current.id);
  const plays = contest ? playsOf(round, contest) : [];
  const title = `Round ${round.number}`;
  byId("review-title").replaceChildren(title, ...plays.slice(0, 1).map((p) => cardChip(p.card)));
  byId("verdict").textContent = contest?.said ?? "Choose a play on the line below.";
  const isTallied = round.lines.some((line) => line.tallied);
  byId("doubt").textContent =
    questionOf(plays) ??
    (isTallied ? "Where the table has counted a player's cards, its count holds." : "");
  const counts = round.lines.map(({ name, played }) => `${name} ${played}`);
  render(byId("review-counts"), counts, () => counts.map((count) => el("span", {}, count)));
  const key = [roundPath(round), plays];
  render(byId("bars"), key, () => plays.map((play) => bar(round, play, contest.span)));
  const back = (verb, what) => {
    const tell = () => send(`${roundPath(round)}/${verb.toLowerCase()}`).then(refresh);
    return what ? button(withSigns(`${verb} ${what}`), tell, "quiet") : "";
  };
  render(byId("last-word"), [key, round.undo, round.redo], () => [
    ...(contest ? answers(round, contest, refresh) : []),
    back("Undo", round.undo),
    back("Redo", round.redo),
  ]);
  const replay = contest && `${roundPath(round)}/plays/${current.id}/replay?kind=`;
  render(byId("save-replay"), replay ?? null, () =>
    replay
      ? [
          saveButton("Save as a film", `${replay}mp4`),
          saveButton("Save as a picture", `${replay}png`),
        ]
      : [],
  );
  if (contest) {
    loadFilm(round, current.id, contest.span);
  } else {
    current.film = null;
    load(round, [0, 1], []);
  }
  showTimeline(byId("review-timeline"), round, openReview, refresh);
}

const refresh = () => fetchJson(roundPath(current.round)).then(show, showError);

/**
 * With no play, it opens at the first that is in doubt, or else contested.
 * @param {RoundView} round
 */
export function openReview(round, id = undefined) {
  const doubtful = round.plays.find((play) => !play.sure)?.id;
  const contested = round.contests.find((contest) => contest.contested)?.plays[0];
  current = { id: id ?? doubtful ?? contested ?? round.plays[0]?.id };
  show(round);
  if (!dialog.open) dialog.showModal();
}

/** @param {DashboardState} state */
export function followReview({ round, phase }) {
  const callers = phase === "playing" ? round.players : [];
  const call = (label, player) => button(label, () => send("call", { player }), "primary");
  render(byId("review-calls"), callers, () => [
    ...callers.map((name) => call(`${round.words.call}! ${name}`, name)),
    ...(callers.length ? [button("Stop play", () => send("call", { player: null }))] : []),
  ]);
  if (dialog.open && round && roundKey(round) === roundKey(current.round)) show(round);
}

dialog.onclose = () => {
  current.film = null;
  pause();
};
document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (dialog.open && way && !event.defaultPrevented) {
    event.preventDefault();
    step(way);
  }
});
