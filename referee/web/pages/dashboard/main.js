// The table's screen: which view is up, and the buttons along the top.

import { button, byId, render, withShortNames } from "./common/dom.js";
import { questionCount } from "./common/doubts.js";
import "./common/fit.js";
import { notice, roundKey, roundPath, send, subscribe } from "./common/server.js";
import { followRaces } from "./common/show/race.js";
import { behind, result } from "./common/standings.js";
import "./common/taps.js";
import "./film/upload.js";
import { showPhones } from "./phones.js";
import { showPicture } from "./picture.js";
import { showAlarms } from "./play/alarms.js";
import { showPileRoles } from "./play/pile_roles.js";
import { showPlay } from "./play/play.js";
import "./records/records.js";
import { followReview, openReview, rewind } from "./review/review.js";
import { showTimeline } from "./review/timeline.js";
import { finishTyping } from "./scoring/count_box.js";
import { hasCounts, showCounting } from "./scoring/counting.js";
import { showFollowedCounts } from "./scoring/followed_counts.js";
import "./scoring/history.js";
import { showMatch } from "./scoring/match.js";
import { showQuestions } from "./scoring/questions.js";
import { showRequests } from "./scoring/requests.js";
import { followRound, openRound } from "./scoring/round.js";
import { showSheet } from "./scoring/sheet.js";
import { showStory } from "./scoring/story.js";
import { cancelRound, showUndo } from "./scoring/undo.js";
import { showAutomatic } from "./setup/automatic.js";
import { showCamera } from "./setup/camera.js";
import { showDecks } from "./setup/decks.js";
import { saveSeats, showPlayers } from "./setup/players.js";
import { showRules } from "./setup/rules.js";
import { showTrial } from "./setup/trial.js";
import { showZone } from "./setup/zone.js";
import { showTv } from "./tv.js";
import { isWelcoming, showWelcome } from "./welcome.js";

/** @type {DashboardState} */
let latest;
let chosen = {};

const momentOf = ({ round }) => round && `${roundKey(round)} ${round.call?.latest}`;

/** A camera that stalls must not take away what it has counted. */
const canCount = ({ camera, round }) => camera.flowing || hasCounts(round);

/**
 * The view that was chosen holds until the round moves on.
 * @param {DashboardState} state
 */
function viewOf(state) {
  const { phase, round } = state;
  if (phase === "ready") return isWelcoming(state) ? "welcome" : "setup";
  if (phase === "playing") return round.watched ? "play" : "by-hand";
  const isDone = {
    questions: questionCount(round) === 0,
    piles: state.pile_roles.length === 0,
    story: !round.check,
    count: phase === "scored" && chosen.phase === "counting",
  }[chosen.view];
  if (chosen.at === momentOf(state) && !isDone) return chosen.view;
  if (questionCount(round)) return "questions";
  return phase === "counting" && canCount(state) ? "count" : "match";
}

function choose(view) {
  chosen = { view, at: momentOf(latest), phase: latest.phase };
  show(latest);
}

/** @param {DashboardState} state */
function showSteps(state, view) {
  const { phase, round, camera } = state;
  const steps = byId("steps");
  steps.hidden = phase === "ready" || phase === "playing";
  if (steps.hidden) return;
  const names = Object.entries({
    questions: questionCount(round) && `Questions (${questionCount(round)})`,
    piles: state.pile_roles.length && camera.size && "Table",
    count: canCount(state) && `${round.words.pile}s`,
    audit: canCount(state) && "Centre",
    story: round.check && "The round",
    match: "Match",
    setup: "Set-up",
  }).filter(([, name]) => name);
  render(steps, names, () => names.map(([step, name]) => button(name, () => choose(step))));
  names.forEach(([step], index) => {
    steps.children[index].ariaCurrent = step === view;
  });
}

/** @param {DashboardState} state */
function status({ phase, round, match, camera, setup }) {
  if (phase === "ready") return setup.aim;
  if (phase === "playing" && camera.film_ended)
    return `The film has ended. Press ${round.words.call}! to score.`;
  const asked = round.questions.length;
  const stops = {
    heard: "the call was heard",
    cleared: "the piles were cleared",
    emptied: "a pile was emptied",
  };
  const now = {
    playing: asked ? `playing, ${asked} to ask afterwards` : "playing",
    counting: round.caller
      ? `${round.caller} called ${round.words.call}`
      : (stops[round.call?.sign] ?? "stopped"),
    scored: match.due ? "no winner until every number is in" : "scored",
  }[phase];
  return ((match.is_over || match.level) && result(match)) || `Round ${round.number}: ${now}`;
}

/** @param {DashboardState} state */
function showHeader(state, view) {
  const { phase, round, match, camera, setup, cancelled } = state;
  const isWon = Boolean(match?.is_over);
  const byHand = camera.flowing && !setup.rules.by_hand ? "" : ", by hand";
  const isLast = isWon || Boolean(match?.due);
  const start = phase === "ready" ? "Start round" : isLast ? "One more round" : "Start next round";
  byId("status").textContent =
    view === "welcome" ? "" : withShortNames(status(state), match?.players ?? []);
  byId("start").hidden = phase === "playing" || phase === "counting" || view === "welcome";
  byId("start").textContent = start + byHand;
  byId("start").classList.toggle("primary", !isLast);
  byId("again").hidden = !isWon;
  byId("show-film").hidden = Boolean(round) || view === "welcome";
  byId("abandon").hidden = !round;
  byId("stop").hidden = phase !== "playing";
  const isSeenOut = round?.lines.some(({ name, followed }) => followed && name === round.caller);
  const isUnclaimed = phase === "counting" && !round.caller;
  byId("play-on").hidden =
    !round?.call?.sign || !(isSeenOut || isUnclaimed || round.doubted_call?.player === null);
  byId("false-call").hidden = !round?.caller;
  byId("cancel").hidden = phase !== "playing";
  byId("cancelled").hidden = !cancelled;
  byId("cancelled-text").textContent = `Round ${cancelled?.number} was cancelled.`;
  showUndo(byId("undo"), byId("redo"), round);
  if (!byId("play-on").hidden && round.undoes_the_call) byId("undo").hidden = true;
}

/** @param {DashboardState} state */
function show(state) {
  const isFirst = !latest;
  latest = state;
  const { phase, round, camera, setup, troubles } = state;
  const view = viewOf(state);
  document.body.dataset.view = view;
  for (const part of document.querySelectorAll("[data-views]")) {
    part.toggleAttribute("hidden", !part.dataset.views.split(" ").includes(view));
  }
  notice("trouble", [...troubles, behind(state)].join(" ").trim());
  const mayAudit = phase === "scored" && view === "match" && round.watched && camera.flowing;
  byId("offer").hidden = !mayAudit || setup.audited;
  if (byId("sheet").hidden) finishTyping(byId("sheet"));
  showHeader(state, view);
  showWelcome(state, () => show(latest));
  for (const part of [showSteps, showAlarms, showPhones, showTv, showPicture, showZone])
    part(state, view);
  for (const part of [showCamera, showPlayers, showRules, showDecks, showAutomatic])
    part(state, view);
  for (const part of [showPlay, followRaces, showQuestions, followReview, followRound])
    part(state, view);
  for (const part of [showPileRoles, showFollowedCounts, showRequests, showTrial])
    part(state, view);
  showCounting(state, view, () => choose("match"));
  if (round?.stopped)
    showSheet(byId("sheet"), round, () => {}, { openPlays: openRound, isLatest: true });
  if (view === "match" || view === "by-hand")
    showMatch(byId("match"), state.match, {
      mayEnd: phase !== "playing",
      isJustScored: phase === "scored",
      mayRename: true,
    });
  if (view === "story") showStory(byId("latest-story"), round);
  if (!byId("review").open)
    showTimeline(byId("timeline"), round?.watched && round, { openReview, rewind });
  if (isFirst && round && location.hash === "#review") openReview(round);
}

byId("start").onclick = async () => (await saveSeats()) && send("start");
byId("again").onclick = () => send("new-match");
byId("stop").onclick = () => send("call", { player: null });
byId("false-call").onclick = () => send("false-call");
byId("play-on").onclick = () => send("play-on");
byId("undo").onclick = () => send(`${roundPath(latest.round)}/undo`);
byId("redo").onclick = () => send(`${roundPath(latest.round)}/redo`);
byId("cancel").onclick = () => cancelRound(latest.round);
byId("restore-round").onclick = () => send(`matches/${latest.cancelled.match}/restore-round`);
byId("audit").onclick = () => choose("audit");
new MutationObserver(() => show(latest)).observe(byId("review"), { attributeFilter: ["open"] });
subscribe(show);
