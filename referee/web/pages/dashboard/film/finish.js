// The way from a scored film to its winner, one step at a time.

import { button, byId, el, listed, render, span } from "../common/dom.js";
import { questionsInWords } from "../common/doubts.js";
import { ringOf, showMarked } from "../common/marked_frame.js";
import { fetchJson, roundPath, send } from "../common/server.js";
import { result } from "../common/standings.js";
import { isUnnamed } from "../found_seats.js";
import { askQuestions } from "../review/review.js";
import { openRound } from "../scoring/round.js";

/** The matches whose players may stay unnamed. */
const nameless = new Set();

/** Their arm as it lays a card, and their side of the table. */
async function showSighting(shot, match, { player, round: number, play }) {
  const path = roundPath({ match, number });
  const round = await fetchJson(path);
  const laid = round.plays.find(({ id }) => id === play);
  const frame = await fetchJson(`${path}/frame?time=${laid?.landed[1] ?? round.started_s}`);
  const own = [
    ...(laid ? ringOf(laid) : []),
    ...round.demon_piles.filter((p) => p.player === player),
  ];
  const seats = round.lines.filter(({ name }) => name === player);
  showMarked(shot, frame, { round, seats, rings: own.map((ring) => ({ ...ring, player })) });
}

function names(match, sightings, changed) {
  const entries = sightings.map((sighting) => {
    const shot = el("div", { className: "shot", hidden: true });
    const input = el("input", { className: "typed-name", maxLength: 40, autocomplete: "off" });
    showSighting(shot, match, sighting).catch(({ message }) => shot.replaceWith(message));
    const item = el("li", {}, shot, el("label", {}, `${sighting.player} is`, input));
    return { player: sighting.player, input, item };
  });
  const form = el(
    "form",
    {},
    el("ul", { className: "sightings" }, ...entries.map(({ item }) => item)),
    el("button", { className: "primary" }, "Go on"),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    for (const entry of entries.filter(({ input }) => input.value.trim())) {
      const name = entry.input.value.trim();
      if (!(await send(`matches/${match}/rename`, { player: entry.player, name })))
        return entry.input.focus();
      entry.player = name;
    }
    nameless.add(match);
    changed();
  };
  return [el("h3", {}, "Who is who? The ring is round a card that their arm is laying."), form];
}

const step = (words, label, onclick) => [el("h3", {}, words), button(label, onclick, "primary")];

/** @param {MatchView} scores */
function nextStep(scores, unnamed, changed) {
  const { match, questions, missing } = scores;
  if (unnamed.length) return [0, () => names(match, unnamed, changed)];
  if (questions.length) {
    const words = `The camera has ${questionsInWords(questions.length)}.`;
    return [1, () => step(words, "Answer them", () => askQuestions(scores))];
  }
  if (missing.length) {
    const [{ round: number, what }] = missing;
    const open = () => openRound({ match, number });
    return [2, () => step(`Round ${number} still needs ${listed(what)}.`, "Fill that in", open)];
  }
  const end = () => send(`matches/${match}/end`).then(changed);
  if (!scores.is_over) return [3, () => step("Every round is scored.", "See the winner", end)];
  return [3, () => [span("hint", `${result(scores)}. Tap a round's number to look into it.`)]];
}

/**
 * `changed` is called after a step that this file takes itself.
 * @param {Untyped} film
 * @param {MatchView} scores
 */
export function showFinish(film, scores, changed) {
  const unnamed = film.sightings.filter(
    ({ player }) => isUnnamed(player) && !nameless.has(scores.match),
  );
  const [index, parts] = nextStep(scores, unnamed, changed);
  for (const [n, item] of [...byId("finish-steps").children].entries())
    item.ariaCurrent = n === index ? "step" : null;
  render(byId("finish"), index ? scores : [scores.match, unnamed], parts);
  byId("evening-match").hidden = index === 0;
}
