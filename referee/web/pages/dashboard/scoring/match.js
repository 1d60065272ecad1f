// A whole match: who leads, how it went, and what is worth talking about.

import { button, el, listed, render, signed, span } from "../common/dom.js";
import { questionsInWords } from "../common/doubts.js";
import { send } from "../common/server.js";
import { podium } from "../common/show/podium.js";
import { results } from "../common/show/results.js";
import { lacks, members, merit, result, sideClass, sideName } from "../common/standings.js";
import { askName } from "../found_seats.js";
import { askQuestions } from "../review/review.js";
import { saveButton } from "../save.js";
import { chart, ticks } from "./chart.js";
import { highlightButtons } from "./highlight.js";
import { openRound } from "./round.js";

/** @param {MatchView} match */
function totals(match) {
  const head = (...content) => el("th", { scope: "col" }, ...content);
  const opener = (_, index) => {
    const number = index + 1;
    const open = button(number, () => openRound({ match: match.match, number }), "sign");
    return head(Object.assign(open, { ariaLabel: `Open round ${number}` }));
  };
  const doubt = ({ open_questions: count }) =>
    count ? span("query", questionsInWords(count)) : "";
  const row = (side) =>
    el(
      "tr",
      { className: sideClass(match, side) },
      el("th", { scope: "row" }, sideName(side), span("hint", members(side)), doubt(side)),
      ...side.rounds.map((points) => el("td", {}, points === null ? "·" : signed(points))),
      el("td", { className: "total" }, merit(match, side)),
    );
  const heads = el("tr", {}, head("Round"), ...match.sides[0].rounds.map(opener), head("Total"));
  const table = el("table", {}, el("thead", {}, heads), el("tbody", {}, ...match.sides.map(row)));
  return el("div", { className: "totals" }, table);
}

/** @param {MatchView} match */
function nextQuestion(match) {
  const { questions } = match;
  const decisive = questions.filter((question) => question.decisive).length;
  const who = match.winners.length ? "the winner" : "who leads";
  const stakes = `${decisive || "None"} could change ${who}.`;
  const words = `These totals are not final: ${questionsInWords(questions.length)}. ${stakes}`;
  const next = button("Next question", () => askQuestions(match), "primary");
  return questions.length ? el("p", { className: "caution heading" }, words, next) : "";
}

/** @param {MatchView} match */
function runningTotals(match) {
  const rounds = match.sides[0].rounds.length;
  const line = (side) => {
    const after = (round) => side.rounds.slice(0, round).reduce((sum, points) => sum + points, 0);
    const points = [0, ...side.rounds].map((_, round) => [round, after(round)]);
    return { name: side.name, seat: match.players.indexOf(side.players[0]), points };
  };
  const played = match.sides[0].rounds.filter((points) => points !== null).length;
  const labels = ticks(1, rounds).map((round) => [round, round]);
  return played > 1 ? chart("Running totals, by round", match.sides.map(line), labels) : "";
}

/** One that everyone shares, or that rests on a single race or round, says nothing. */
function honours({ forms, closest }) {
  const best = (key, title, say) => {
    const most = Math.max(...forms.map((form) => form[key] ?? 0));
    const names = forms.filter((form) => form[key] === most).map((form) => form.player);
    return most > 1 && names.length < forms.length && [title, listed(names), say(most)];
  };
  const margin = closest?.points ? `by ${closest.points}` : `level with ${closest?.second}`;
  return [
    best("cards_a_minute", "Quickest", (rate) => `${rate} cards a minute`),
    best("races_won", "Most races", (races) => `${races} won`),
    best("calls", "Out first most", (calls) => `${calls} rounds`),
    closest && ["Closest finish", closest.first, `${margin}, round ${closest.round}`],
  ]
    .filter(Boolean)
    .map(([title, who, what]) => el("li", {}, span("hint", title), span("name fit", who), what));
}

/** @param {MatchView} match */
function ending(match) {
  const tell = (verb) => send(`matches/${match.match}/${verb}`);
  if (match.ended_early || match.cut_short)
    return button("Reopen the match", () => tell("reopen"), "quiet");
  const end = () => confirm("End the match now? Whoever leads wins.") && tell("end");
  return match.winners.length ? "" : button("End the match", end, "quiet");
}

function renaming({ match, players, sides }, changed) {
  const names = [...new Set([...players, ...sides.map((side) => side.name)])];
  const rename = (name) => button(name, () => askName(match, name).then(changed));
  const buttons = el("p", { className: "actions" }, ...names.map(rename));
  return el("details", {}, el("summary", {}, "Mend a name in this match"), buttons);
}

/**
 * `changed` is called after a new name. A match that `isGuided` is led to its questions elsewhere.
 * @param {MatchView} match
 * @param {Record<string, Untyped>} options
 */
export function showMatch(parent, match, options = {}) {
  const { mayEnd, isJustScored, mayRename, changed, isGuided } = options;
  render(parent, [match, mayEnd, isJustScored], () => {
    const link = (kind) =>
      el("a", { href: `api/matches/${match.match}/export?kind=${kind}` }, kind.toUpperCase());
    const unless = match.is_over ? match.unsettled.length && "an open question" : "this round";
    const caveat = match.winners.length && unless ? `Unless ${unless} changes it` : "";
    const title = el(
      "h2",
      { className: match.winners.length ? "winner fit" : "" },
      result(match) || match.aim,
    );
    return [
      el("div", { className: "heading" }, title, span("hint", caveat), mayEnd ? ending(match) : ""),
      isGuided ? "" : nextQuestion(match),
      isJustScored ? results(match) : match.is_over ? podium(match) : "",
      highlightButtons(match),
      totals(match),
      el("p", { className: "caution" }, lacks(match)),
      mayRename ? renaming(match, changed) : "",
      runningTotals(match),
      el("ul", { className: "highlights" }, ...honours(match)),
      el(
        "p",
        { className: "actions" },
        saveButton("Save the match as a picture", `matches/${match.match}/picture`),
        match.highlights.length
          ? saveButton("Save its highlights as a film", `matches/${match.match}/highlights`)
          : "",
      ),
      el(
        "details",
        {},
        el("summary", {}, "For a spreadsheet or a program"),
        el("p", { className: "actions" }, link("csv"), link("json")),
      ),
    ];
  });
}
