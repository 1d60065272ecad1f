// A round's score sheet. Every number on it can be changed.

import { button, el, render, signed, span } from "../common/dom.js";
import { questionCount, questionsInWords } from "../common/doubts.js";
import { edit, roundKey, roundPath, send, showError } from "../common/server.js";
import { seatButtons } from "../found_seats.js";
import { countBox, finishTyping, showCount } from "./count_box.js";
import { checkInWords } from "./story.js";
import { cancelRound } from "./undo.js";

const SHORT_NAME = 9;
const titlesOf = ({ words }) => ({
  played: "Played",
  left: "Left",
  kings: `${words.last}s`,
  misplays: "Misplays",
  false_calls: "False calls",
});
const shown = new WeakMap();
/** By box: why its last number was refused, and the count that it was left with. */
const refusals = new WeakMap();

const labelOf = (round, name, what) =>
  ({ played: `Cards ${name} played`, left: `Cards ${name} has left` })[what] ??
  `${name}'s ${titlesOf(round)[what].toLowerCase()}`;

/** @param {RoundView} round */
function countOf(round, line, what) {
  const isOpen = { played: !round.watched && !line.tallied, kings: line.wants_kings }[what];
  return isOpen ? null : line[what];
}

function box(parent, index, what) {
  const round = () => shown.get(parent).round;
  const { name } = round().lines[index];
  const stored = () => countOf(round(), round().lines[index], what);
  const refuse = ({ message }) => {
    const input = whole.querySelector("input");
    if (!input.isConnected) return showError(new Error(message));
    refusals.set(input, { message, count: stored() });
    drawSum(parent, index);
  };
  const tell = async (verb, body) => {
    refusals.delete(whole.querySelector("input"));
    const isTaken = await edit(`${roundPath(round())}/${verb}`, body, refuse);
    shown.get(parent).changed();
    return isTaken;
  };
  const set = (count) => tell("count", { what, counts: { [name]: count } });
  const whole = countBox({
    name: what,
    label: labelOf(round(), name, what),
    set,
    // A card more or fewer is kept apart from the camera's count, so later rulings still tell.
    step: (cards, count) =>
      what === "played" && round().watched ? tell("add", { player: name, cards }) : set(count),
    stored,
    refuse,
  });
  return whole;
}

/** With more than two columns, or a long name, each player's name has a line of its own. */
function table(parent, round, columns) {
  const isWide = columns.length > 2 || round.players.some((name) => name.length > SHORT_NAME);
  const head = (text) => el("th", { scope: "col" }, text);
  const rows = round.lines.map((line, index) => {
    const isOut = (what) => what === "left" && line.name === round.caller;
    const cells = columns.map((what) =>
      el("td", {}, isOut(what) ? "Out" : box(parent, index, what)),
    );
    const colSpan = isWide ? columns.length : 1;
    const name = el(
      "th",
      { scope: "rowgroup", colSpan },
      span(isWide ? "name fit" : "name", line.name),
      seatButtons(round, line.name, () => shown.get(parent).changed()),
    );
    const score = el("td", { className: "round-score", rowSpan: isWide ? 3 : 2 });
    const sum = el("td", { className: "sum", colSpan: columns.length + !isWide });
    const lines = isWide ? [[name, score], cells, [sum]] : [[name, ...cells, score], [sum]];
    return el("tbody", { className: `seat-${index}` }, ...lines.map((l) => el("tr", {}, ...l)));
  });
  const heads = [
    ...(isWide ? [] : ["Player"]),
    ...columns.map((what) => titlesOf(round)[what]),
    "Score",
  ];
  const top = el("thead", {}, el("tr", {}, ...heads.map(head)));
  return el("table", { className: isWide ? "wide" : "" }, top, ...rows);
}

function leftRemark({ left, in_pile: seen, followed, by_camera: isCameras }, isCaller) {
  if (followed) return isCaller ? "seen to go out" : "pile followed by the camera";
  if (isCameras)
    return left === null ? "none left, so taken for the caller" : "counted by the camera";
  return !isCaller && seen !== null && seen !== left && `the camera had ${seen} left`;
}

function sumOf(line, isCaller) {
  const remarks = [
    line.score && signed(line.score.sum),
    leftRemark(line, isCaller),
    line.seen !== null && line.seen !== line.played && `the camera saw ${line.seen}`,
  ];
  const queries = line.queries.map((query) => span("query", query));
  return [remarks.filter(Boolean).join("; "), ...queries];
}

/** @param {RoundView} round */
function notesOf(round) {
  const { lines, gaps, watched, caller, words } = round;
  const tallied = lines.filter((line) => line.tallied && line.seen !== null);
  const right = tallied.filter((line) => line.seen === line.played).length;
  const off = tallied.reduce((sum, line) => sum + Math.abs(line.seen - line.played), 0);
  const blind = gaps.reduce((sum, [from, to]) => sum + to - from, 0);
  const isAudited = tallied.length === lines.length;
  const teams = new Set(lines.map((line) => line.team).filter(Boolean));
  const total = (team) =>
    lines.filter((line) => line.team === team).reduce((sum, line) => sum + line.score?.total, 0);
  const pooled = [...teams].map((team) => `${team} ${signed(total(team))}`);
  const isScored = lines.every((line) => line.score);
  return [
    isScored && pooled.join(" · "),
    round.check && !isAudited && checkInWords(round),
    !isScored && !caller && "Choose the caller, if there was one.",
    !isScored &&
      (watched ? `Count each ${words.pile}, or type it.` : "Type what each played, and has left."),
    questionCount(round) && `These scores may change: ${questionsInWords(questionCount(round))}.`,
    blind &&
      !isAudited &&
      `The camera missed ${blind < 1 ? "a moment" : `${Math.round(blind)} s`} of play. Count the centre to be sure.`,
    isAudited &&
      `The camera had ${right} of ${lines.length} players exactly right${off ? `, and was ${off} out in all` : ""}.`,
  ].filter(Boolean);
}

function frame(parent, round, { openPlays = null, isLatest = false }) {
  const now = () => shown.get(parent);
  const names = round.players.map((name) => el("option", { value: name }, name));
  const caller = el("select", {}, el("option", { value: "" }, "Nobody"), ...names);
  caller.onchange = () =>
    edit(`${roundPath(round)}/caller`, { player: caller.value || null }).then(now().changed);
  const noOtherKings = () => send(`${roundPath(round)}/no-other-kings`).then(now().changed);
  const extras = el("input", { type: "checkbox", onchange: () => draw(parent) });
  const plays = openPlays && round.watched ? button("All plays", () => openPlays(now().round)) : "";
  const cancel = isLatest ? button("Cancel round", () => cancelRound(now().round), "quiet") : "";
  return [
    el(
      "div",
      { className: "heading" },
      el("h2", {}, `Round ${round.number}`),
      el("label", {}, "Caller", caller),
    ),
    el("div", { className: "lines" }),
    el("div", { className: "notes", ariaLive: "polite" }),
    el(
      "p",
      { className: "heading kings" },
      `Type each player's ${round.words.last}s.`,
      button(`No other ${round.words.last}s`, noOtherKings),
    ),
    el(
      "p",
      { className: "heading" },
      el("label", {}, extras, "Bonuses and penalties"),
      plays,
      cancel,
    ),
  ];
}

/** It stays until the box's count changes. */
function refusalOf(input, count) {
  if (refusals.get(input)?.count !== count) refusals.delete(input);
  input.ariaInvalid = refusals.has(input);
  if (!refusals.has(input)) return [];
  return [el("span", { className: "query refused", role: "alert" }, refusals.get(input).message)];
}

function drawSum(parent, index) {
  const { round } = shown.get(parent);
  const [line, row] = [round.lines[index], parent.querySelectorAll("tbody")[index]];
  const boxes = [...row.querySelectorAll("input")];
  const refused = boxes.flatMap((input) => refusalOf(input, countOf(round, line, input.name)));
  render(row.querySelector(".sum"), [line, refused.map((one) => one.textContent)], () => [
    ...sumOf(line, line.name === round.caller),
    ...refused,
  ]);
}

function draw(parent) {
  const { round } = shown.get(parent);
  const part = (selector) => parent.querySelector(selector);
  const columns = part("[type=checkbox]").checked
    ? round.extras
    : ["played", "left", ...(round.asks_kings ? ["kings"] : [])];
  part("select").value = round.caller ?? "";
  part(".kings").hidden = !round.lines.some((line) => line.wants_kings);
  render(part(".lines"), [round.caller, columns], () => {
    finishTyping(parent);
    return [table(parent, round, columns)];
  });
  for (const [index, row] of parent.querySelectorAll("tbody").entries()) {
    const line = round.lines[index];
    for (const input of row.querySelectorAll("input"))
      showCount(input, countOf(round, line, input.name));
    drawSum(parent, index);
    row.querySelector(".round-score").textContent = line.score ? signed(line.score.total) : "";
  }
  const notes = notesOf(round);
  render(part(".notes"), notes, () => notes.map((note) => el("p", {}, note)));
}

/** `changed` is called after each change. */
export function showSheet(parent, round, changed, extras = {}) {
  if (shown.get(parent)?.round === round) return;
  const keyOf = (one) => JSON.stringify(one && [roundKey(one), one.players]);
  if (keyOf(shown.get(parent)?.round) !== keyOf(round)) finishTyping(parent);
  shown.set(parent, { round, changed });
  render(parent, keyOf(round), () => frame(parent, round, extras));
  draw(parent);
}
