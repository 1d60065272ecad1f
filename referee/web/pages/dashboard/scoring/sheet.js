// A round's score sheet. Every number on it can be changed.

import { button, el, iconButton, render, setValue, signed, span } from "../common/dom.js";
import { edit, roundPath } from "../common/server.js";

const TYPED_MS = 700;
const COLUMNS = {
  played: "Played",
  left: "Left",
  kings: "Kings",
  misplays: "Misplays",
  false_calls: "False calls",
};
const shown = new WeakMap();

const labelOf = (name, what) =>
  ({ played: `Cards ${name} played`, left: `Cards ${name} has left` })[what] ??
  `${name}'s ${COLUMNS[what].toLowerCase()}`;

const countOf = (round, line, what) =>
  what === "played" && !round.watched && !line.tallied ? null : line[what];

function stepper(parent, index, what) {
  const now = () => ({ ...shown.get(parent), line: shown.get(parent).round.lines[index] });
  const name = now().line.name;
  const input = el("input", { type: "number", inputMode: "numeric", min: 0, max: 52, name: what });
  const tell = async (verb, body) => {
    const isTaken = await edit(`${roundPath(now().round)}/${verb}`, body);
    if (!isTaken) input.value = countOf(now().round, now().line, what) ?? "";
    now().changed();
  };
  const set = (count) => tell("count", { what, counts: { [name]: count } });
  let timer;
  const typed = () => {
    const isWaiting = timer !== undefined;
    timer = clearTimeout(timer);
    if (isWaiting && input.value) set(Number(input.value));
  };
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(typed, TYPED_MS);
  };
  Object.assign(input, {
    ariaLabel: labelOf(name, what),
    onchange: typed,
    onfocus: () => input.select(),
  });
  // A card more or fewer is kept apart from the camera's count, so later rulings still tell.
  const step = (by) => () => {
    input.value = Math.max(0, Number(input.value) + by);
    if (what === "played" && now().round.watched) tell("add", { player: name, cards: by });
    else set(Number(input.value));
  };
  const [fewer, more] = [`${input.ariaLabel}: one fewer`, `${input.ariaLabel}: one more`];
  return el(
    "div",
    { className: "stepper" },
    iconButton("−", fewer, step(-1)),
    input,
    iconButton("+", more, step(1)),
  );
}

function table(parent, round, columns) {
  const head = (text) => el("th", { scope: "col" }, text);
  const cell = (line, index, what) =>
    el(
      "td",
      {},
      what === "left" && line.name === round.caller ? "Out" : stepper(parent, index, what),
    );
  const rows = round.lines.map((line, index) =>
    el(
      "tbody",
      { className: `seat-${index}` },
      el(
        "tr",
        {},
        el("th", { scope: "row" }, span("name", line.name)),
        ...columns.map((what) => cell(line, index, what)),
        el("td", { className: "round-score", rowSpan: 2 }),
      ),
      el("tr", {}, el("td", { className: "sum", colSpan: columns.length + 1 })),
    ),
  );
  const heads = ["Player", ...columns.map((what) => COLUMNS[what]), "Score"].map(head);
  return el("table", {}, el("thead", {}, el("tr", {}, ...heads)), ...rows);
}

function sumOf(round, line) {
  const remarks = [
    line.score && signed(line.score.sum),
    line.seen !== null && line.seen !== line.played && `the camera saw ${line.seen}`,
    line.left > line.demon_pile &&
      line.name !== round.caller &&
      `only ${line.demon_pile} were dealt`,
  ];
  return remarks.filter(Boolean).join("; ");
}

function notesOf({ lines, questions, gaps, watched, caller }) {
  const tallied = lines.filter((line) => line.tallied && line.seen !== null);
  const right = tallied.filter((line) => line.seen === line.played).length;
  const off = tallied.reduce((sum, line) => sum + Math.abs(line.seen - line.played), 0);
  const blind = gaps.reduce((sum, [from, to]) => sum + to - from, 0);
  const isAudited = tallied.length === lines.length;
  const teams = Map.groupBy(
    lines.filter((line) => line.team),
    (line) => line.team,
  );
  const pooled = [...teams].map(
    ([team, own]) => `${team} ${signed(own.reduce((sum, line) => sum + line.score?.total, 0))}`,
  );
  const isScored = lines.every((line) => line.score);
  return [
    isScored && pooled.join(" · "),
    !isScored && !caller && "Choose the caller, if there was one.",
    !isScored &&
      (watched ? "Count each Demon pile, or type it." : "Type what each played, and has left."),
    questions.length && !isAudited && "These scores may change when the questions are answered.",
    blind &&
      !isAudited &&
      `The camera saw nothing for ${Math.ceil(blind)} s. Count the centre to be sure.`,
    isAudited &&
      `The camera had ${right} of ${lines.length} players exactly right${off ? `, and was ${off} out in all` : ""}.`,
  ].filter(Boolean);
}

function frame(parent, round, openPlays) {
  const now = () => shown.get(parent);
  const names = round.players.map((name) => el("option", {}, name));
  const caller = el("select", {}, el("option", { value: "" }, "Nobody"), ...names);
  caller.onchange = () =>
    edit(`${roundPath(round)}/caller`, { player: caller.value || null }).then(now().changed);
  const extras = el("input", { type: "checkbox", onchange: () => draw(parent) });
  const plays = openPlays && round.watched ? button("All plays", () => openPlays(now().round)) : "";
  return [
    el(
      "div",
      { className: "heading" },
      el("h2", {}, `Round ${round.number}`),
      el("label", {}, "Caller", caller),
    ),
    el("div", { className: "lines" }),
    el("div", { className: "notes", ariaLive: "polite" }),
    el("p", { className: "heading" }, el("label", {}, extras, "Bonuses and penalties"), plays),
  ];
}

function draw(parent) {
  const { round } = shown.get(parent);
  const part = (selector) => parent.querySelector(selector);
  const columns = part("[type=checkbox]").checked ? round.extras : ["played", "left"];
  part("select").value = round.caller ?? "";
  render(part(".lines"), [round.caller, columns], () => [table(parent, round, columns)]);
  for (const [index, row] of parent.querySelectorAll("tbody").entries()) {
    const line = round.lines[index];
    for (const input of row.querySelectorAll("input"))
      setValue(input, countOf(round, line, input.name));
    row.querySelector(".sum").textContent = sumOf(round, line);
    row.querySelector(".round-score").textContent = line.score ? signed(line.score.total) : "";
  }
  const notes = notesOf(round);
  render(part(".notes"), notes, () => notes.map((note) => el("p", {}, note)));
}

/** `changed` is called after each change. */
export function showSheet(parent, round, changed, openPlays) {
  if (shown.get(parent)?.round === round) return;
  shown.set(parent, { round, changed });
  render(parent, roundPath(round), () => frame(parent, round, openPlays));
  draw(parent);
}
