// The screen for the room. It only shows.

import { keepAwake } from "./common/awake.js";
import { cardChip, cardName } from "./common/cards.js";
import {
  byId,
  contestOf,
  el,
  listed,
  playsOf,
  render,
  shortName,
  span,
  withShortNames,
} from "./common/dom.js";
import { questionCount } from "./common/doubts.js";
import "./common/fit.js";
import { addTools } from "./common/help.js";
import { subscribe } from "./common/server.js";
import { leadInWords } from "./common/show/board.js";
import { showCountdown } from "./common/show/countdown.js";
import { wait } from "./common/show/film.js";
import { caption, playHighlight } from "./common/show/podium.js";
import { followRaces } from "./common/show/race.js";
import { results } from "./common/show/results.js";
import { soundChoice } from "./common/show/sound.js";
import { behind, merit, result } from "./common/standings.js";

const HOLD_MS = 5000;
/** The most letters that the top line holds, at its smallest. */
const LONGEST_STATUS = 66;
/** @type {RoomState} */
let latest;
let playing = null;

/** @param {RoomState} state */
function status({ phase, round, match }) {
  if (phase === "ready") return "Ready to play";
  if (phase === "playing") return `Round ${round.number}`;
  if (round.doubted_call?.player) return `Was ${round.caller}'s a false call?`;
  if (phase === "scored") return result(match) || leadInWords(match, round.number);
  return round.caller ? `${round.words.call}! ${round.caller} is out` : "Play has stopped";
}

/** @param {RoomState} state */
function note({ phase, round, match, listening }) {
  if (match?.requests.length) return `For the table: ${match.requests[0].words}`;
  const asked = round ? questionCount(round) : 0;
  if (asked && phase !== "playing")
    return `Not final: ${asked} question${asked > 1 ? "s" : ""} for the table`;
  if (phase === "counting") return `Count each ${round.words.pile}`;
  if (phase === "scored" && match.due) return "Not final: a number is missing";
  if (phase === "scored") return `After round ${round.number}`;
  return listening ? "The referee is listening for the call" : "";
}

/** @param {RoomState} state */
function tiles({ phase, round, match, seated }) {
  if (!round) return seated.map((name) => [name, "", "", null]);
  return round.lines.map(({ name, played, left, tallied, in_pile }) => {
    const side = match.sides.find((one) => one.is_playing && one.players.includes(name));
    const soFar = round.number > 1 && side ? `Match: ${merit(match, side)}` : "played";
    const isCounted = phase === "counting" && left !== null;
    return [
      name,
      round.watched || tallied ? played : "",
      isCounted ? `${left} left` : soFar,
      phase === "playing" ? in_pile : null,
    ];
  });
}

/** @param {RoomState} state */
function showTable(state) {
  const all = tiles(state);
  const tile = ([name, count, more, inPile], index) =>
    el(
      "li",
      { className: `seat-${index}` },
      span("name fit", name),
      span(inPile === null ? "total" : "total beside-pile", count),
      span("", count === "" && more === "played" ? "" : more),
      inPile === null ? "" : span("in-pile", el("strong", {}, inPile), " left"),
    );
  byId("players").className = all.length > 4 ? "many" : "";
  byId("players").style.setProperty(
    "--across",
    all.length > 4 ? Math.ceil(all.length / 2) : all.length,
  );
  render(byId("players"), all, () => all.map(tile));
  const tops = state.piles.map(({ top }) => top).filter(Boolean);
  byId("piles").className = tops.length > 10 ? "many" : "";
  render(byId("piles"), tops, () => tops.map((top) => el("li", {}, cardChip(top))));
}

/** @param {RoomState} state */
function showFreeze({ round, freeze }) {
  byId("freeze").hidden = freeze === null;
  if (freeze === null) return;
  const plays = playsOf(round, contestOf(round, freeze));
  const names = listed(plays.map((play) => shortName(play.player ?? "Somebody")));
  byId("freeze").textContent =
    `Freeze on the ${cardName(plays[0].card)}! ${names}: too close to call`;
}

/**
 * One after another, for as long as the podium is up.
 * @param {MatchView} match
 */
async function showHighlights(match) {
  const key = match?.highlights.length ? JSON.stringify([match.match, match.highlights]) : null;
  if (key === (playing?.key ?? null)) return;
  const own = key && { key };
  playing = own;
  byId("highlights").hidden = !own;
  byId("screen").replaceChildren();
  for (let turn = 0; own && playing === own; turn++) {
    const highlight = match.highlights[turn % match.highlights.length];
    byId("caption").replaceChildren(...caption(match, highlight));
    await playHighlight(byId("screen"), latest.match, highlight, false);
    await wait(HOLD_MS);
  }
}

/** @param {RoomState} state */
function show(state) {
  latest = state;
  const { phase, match } = state;
  const isScored = phase === "scored";
  document.body.dataset.phase = phase;
  const said = status(state);
  const names = match ? [...match.players, ...match.sides.map((side) => side.name)] : [];
  byId("status").textContent = said.length > LONGEST_STATUS ? withShortNames(said, names) : said;
  const aim = match?.aim ?? state.aim;
  byId("aim").textContent = isScored || phase === "counting" ? "" : aim;
  byId("note").textContent = behind(state) || note(state);
  byId("players").hidden = byId("piles").hidden = isScored;
  byId("results").hidden = !isScored;
  render(byId("results"), isScored && match, () => (isScored ? [results(match)] : []));
  showTable(state);
  showFreeze(state);
  showCountdown(state.countdown);
  showHighlights(isScored && match.is_over ? match : null);
  followRaces(state);
}

addTools({ words: () => latest?.words, more: () => [soundChoice()] });
// A tablet needs it, and allows it only after a tap. A television is never tapped.
document.addEventListener("click", keepAwake);
// Loaded again without its secret, this address gives the box for the code.
subscribe(show, () => location.reload());
