// The tally during a round, and the score sheet after it.

import { button, byId, el, fill } from "./dom.js";
import { send } from "./server.js";

const signed = (text) => String(text).replace(/(^| )-/g, "$1−");

export function showTally({ players, phase, round }) {
  const list = byId("players");
  fill(list, [players.map((player) => player.name), phase, round?.caller], () =>
    players.map(({ name }, index) => {
      const called = round?.caller === name;
      const call = button(called ? "Called" : "Demon!", () => send("call", { player: name }));
      Object.assign(call, {
        ariaLabel: `${name} calls Demon!`,
        disabled: phase === "ready" || called,
      });
      call.classList.toggle("primary", phase === "playing");
      const parts = [
        el("span", { className: "name" }, name),
        el("span", { className: "count" }),
        call,
      ];
      return el("li", { className: `seat-${index}` }, ...parts);
    }),
  );
  list.querySelectorAll(".count").forEach((count, index) => {
    count.textContent = players[index].cards;
  });
}

function sheetRow({ name }, index, caller) {
  const left = el("input", {
    type: "number",
    min: 0,
    max: 52,
    ariaLabel: `Cards ${name} has left`,
  });
  left.oninput = () => left.value && send("count", { player: name, left: Number(left.value) });
  return el(
    "tr",
    { className: `seat-${index}` },
    el(
      "th",
      { scope: "row" },
      el("span", { className: "name" }, name),
      el("span", { className: "sum" }),
    ),
    el("td", {}, name === caller ? "Out" : left),
    el("td", { className: "round-score" }),
    el("td", { className: "match-score" }),
  );
}

export function showSheet({ players, phase, round, number }) {
  const stopped = phase === "counting" || phase === "scored";
  byId("scoring").hidden = !stopped;
  if (!stopped) return;
  const sheet = byId("sheet");
  fill(sheet, [number, round.caller], () =>
    players.map((p, index) => sheetRow(p, index, round.caller)),
  );
  players.forEach(({ left, score, match }, index) => {
    const part = (selector) => sheet.children[index].querySelector(selector);
    if (part("input") && part("input") !== document.activeElement) part("input").value = left ?? "";
    part(".sum").textContent = score ? signed(score.sum).replaceAll(" x ", " × ") : "";
    part(".round-score").textContent = score ? signed(score.total) : "";
    part(".match-score").textContent = signed(match);
  });
  const notes = [
    phase === "counting" && "Type the number of cards left in each Demon pile.",
    round.plays.some((play) => !play.sure) &&
      "These scores may change when the questions are answered.",
  ];
  byId("sheet-note").textContent = notes.filter(Boolean).join(" ");
}
