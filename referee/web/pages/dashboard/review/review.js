// The review of a play, of the call or of any moment, in this round or any earlier one.

import { cardChip, withSigns } from "../common/cards.js";
import { button, byId, clock, contestOf, el, playsOf, render } from "../common/dom.js";
import { fetchJson, roundKey, roundPath, send, showError } from "../common/server.js";
import { saveButton } from "../save.js";
import { callQuestion } from "../scoring/doubted_call.js";
import { answers } from "./answers.js";
import { showBars } from "./bars.js";
import {
  closeFilm,
  markFilm,
  onTapOfTable,
  openFilm,
  shownTime,
  step,
  stretchAround,
} from "./frame_player.js";
import { showMissed, showMissedTime } from "./missed.js";
import { pileAt, playButton } from "./piles.js";
import { showTimeline } from "./timeline.js";

const dialog = byId("review");
/**
 * It is of a play's `id`, or of a `time` and perhaps a `pile`. `asked` are the match's open
 * questions. While it `goesOn`, an answer leads to the next of those.
 * @type {Record<string, Untyped>}
 */
let current = {};

const isOfCall = () => current.isCall && current.round.doubted_call;
const isCurrent = ({ round, play }) =>
  round === current.round.number &&
  (play === null ? isOfCall() : contestOf(current.round, current.id)?.plays.includes(play));

/** @param {RoundView} round */
function showFilm(round, contest, plays) {
  const pile = plays[0] ?? current.pile;
  const wanted = JSON.stringify([roundKey(round), contest?.span, current.time, pile?.at]);
  const marks = { round, call: contest ? contest.call : (round.call?.at ?? null) };
  if (!contest && Math.abs(marks.call - current.time) > 5) marks.call = null;
  if (wanted === current.film) return markFilm(marks);
  current.film = wanted;
  const moment = contest ? (contest.asks?.moment ?? plays[0].landed[1]) : current.time;
  const changed = () => {
    showBars(current.round, contestOf(current.round, current.id));
    showMissedTime(current.round);
  };
  const rings = current.isCall ? round.demon_piles : [];
  const span = contest?.span ?? stretchAround(moment);
  openFilm({ ...marks, span, moment, pile, rings, holds: Boolean(contest), changed }, contest);
}

/** @param {RoundView} round */
function showWords(round, contest) {
  const isTallied = round.lines.some((line) => line.tallied);
  const looking = current.pile
    ? "Find the frame, and say what the camera missed."
    : "Tap a pile in the picture to look closer, or to add a card that the camera missed.";
  const asked = contest?.asks;
  const said = contest?.said ?? `The table at ${clock(round, current.time ?? 0)}`;
  byId("verdict").textContent = isOfCall() ? "" : (asked?.text ?? said);
  byId("doubt").textContent = isOfCall()
    ? ""
    : (asked?.hint ??
      (!contest
        ? looking
        : isTallied
          ? "Where the table has typed a count, that count holds."
          : ""));
  const counts = round.lines.map(({ name, played }) => `${name} ${played}`);
  render(byId("review-counts"), counts, () => counts.map((count) => el("span", {}, count)));
  const others = (current.asked ?? []).filter((question) => !isCurrent(question));
  byId("next-question").hidden = others.length === 0;
  byId("next-question").textContent = `Next question (${others.length})`;
}

/** @param {RoundView} round */
function showButtons(round, contest, plays) {
  const back = (verb, what) => {
    const tell = () => send(`${roundPath(round)}/${verb.toLowerCase()}`).then(refresh);
    return what ? button(withSigns(`${verb} ${what}`), tell, "quiet") : "";
  };
  render(byId("last-word"), [roundKey(round), contest, plays, isOfCall()], () => {
    if (isOfCall()) return callQuestion(round, { mayPlayOn: false, changed: answered });
    return contest ? answers(round, contest, answered) : [];
  });
  render(byId("review-undo"), [roundKey(round), round.undo, round.redo], () => [
    back("Undo", round.undo),
    back("Redo", round.redo),
  ]);
  const replay = contest && `${roundPath(round)}/plays/${current.id}/replay?kind=`;
  const saves = () => [
    saveButton("Save as a film", `${replay}mp4`),
    saveButton("Save as a picture", `${replay}png`),
  ];
  render(byId("save-replay"), replay ?? null, () => (replay ? saves() : []));
  const pile = plays[0] ?? current.pile;
  const onPile = round.plays.filter((play) => play.pile === pile?.pile);
  render(byId("on-pile"), [roundKey(round), onPile, current.id], () =>
    onPile.map((play) =>
      playButton(round, play, () => openReview(current.round, play.id), plays.includes(play)),
    ),
  );
  showMissed(round, pile, plays, added);
}

/**
 * The verdict and the bars come from the same rulings as the feed, and change with them.
 * @param {RoundView} round
 */
function show(round) {
  const before = current.round?.plays.find((play) => play.id === current.id);
  const contest = contestOf(round, current.id);
  // A play that has gone, as by an undo, leaves its moment.
  if (before && !contest) current = { ...current, id: null, time: before.landed[1], pile: before };
  current.round = round;
  const plays = contest ? playsOf(round, contest) : [];
  const title = `Round ${round.number}`;
  byId("review-title").replaceChildren(title, ...plays.slice(0, 1).map((p) => cardChip(p.card)));
  showWords(round, contest);
  showButtons(round, contest, plays);
  showFilm(round, contest, plays);
  showBars(round, contest);
  showTimeline(byId("review-timeline"), round, { openReview, rewind, moved: refresh });
}

async function refresh() {
  const opened = current;
  const paths = [roundPath(opened.round), `matches/${opened.round.match}`];
  const found = await Promise.all(paths.map((path) => fetchJson(path))).catch(showError);
  if (!found || current !== opened) return;
  current.asked = found[1].questions;
  show(found[0]);
}

async function answered(isTaken) {
  await refresh();
  if (!isTaken || !current.goesOn || current.asked.some(isCurrent)) return;
  if (current.asked.length) ask(current.round.match, current.asked[0]);
  else dialog.close();
}

/** A play that people have just added has the round's highest id. */
async function added(isTaken) {
  if (!isTaken) return;
  await refresh();
  openReview(current.round, Math.max(...current.round.plays.map((play) => play.id)));
}

function open(round, subject) {
  current = { ...subject, round, asked: current.round?.match === round.match ? current.asked : [] };
  show(round);
  if (dialog.open) return;
  dialog.showModal();
  refresh();
}

/**
 * With no play, it opens at the first that is in doubt, or else contested.
 * @param {RoundView} round
 */
export function openReview(round, id = undefined) {
  const contested = round.contests.find((contest) => contest.contested)?.plays[0];
  const first = id ?? round.questions[0] ?? contested ?? round.plays[0]?.id;
  open(round, first === undefined ? { time: round.started_s } : { id: first });
}

/**
 * Opens the whole table at a time, or a `pile` close up.
 * @param {RoundView} round
 */
export const rewind = (round, time, pile = undefined) => open(round, { time, pile });

async function ask(match, { round: number, play }) {
  const round = await fetchJson(roundPath({ match, number })).catch(showError);
  if (!round) return;
  const ofCall = { isCall: true, time: round.call?.at ?? round.started_s };
  open(round, { ...(play === null ? ofCall : { id: play }), goesOn: true });
}

/**
 * Leads through all of a match's open questions.
 * @param {MatchView} match
 */
export const askQuestions = ({ match, questions }) => ask(match, questions[0]);

/** @param {DashboardState} state */
export function followReview({ round, phase, match }) {
  const callers = phase === "playing" ? round.players : [];
  const call = (label, player) => button(label, () => send("call", { player }), "primary");
  render(byId("review-calls"), callers, () => [
    ...callers.map((name) => call(`${round.words.call}! ${name}`, name)),
    ...(callers.length ? [button("Stop play", () => send("call", { player: null }))] : []),
  ]);
  if (!dialog.open || !round || round.match !== current.round.match) return;
  current.asked = match.questions;
  if (roundKey(round) === roundKey(current.round) && round !== current.round) show(round);
}

onTapOfTable((at, size) => {
  const pile = pileAt(current.round, at, size, shownTime());
  const shown = current.round.plays.find((play) => play.id === current.id) ?? current.pile;
  if (!pile.pile || pile.pile !== shown?.pile) rewind(current.round, shownTime(), pile);
});
byId("next-question").onclick = () => {
  const { asked, round } = current;
  ask(round.match, asked[(asked.findIndex(isCurrent) + 1) % asked.length]);
};
dialog.addEventListener("close", () => {
  current.film = null;
  closeFilm();
});
document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (dialog.open && way && !event.defaultPrevented) {
    event.preventDefault();
    step(way);
  }
});
