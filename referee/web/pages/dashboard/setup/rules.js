// Choosing a preset, and changing it into house rules.

import { byId, el, render, setValue, signed } from "../common/dom.js";
import { edit, fetchJson, showError } from "../common/server.js";

const ENDING = {
  ending: [
    "The match goes to",
    {
      rounds: "The highest score",
      target: "The first to a target",
      gap: "A runaway leader",
      wins: "The most rounds won",
    },
  ],
  rounds: ["Rounds"],
  target: ["Target"],
  gap: ["Gap from first to last, more than"],
};
const HOUSE = {
  per_foundation_card: ["Each card played"],
  per_demon_card: ["Each Demon card left"],
  caller_bonus: ["Calling Demon"],
  king_bonus: ["Each King played"],
  false_call: ["A false call"],
  misplay: ["A misplay"],
  demon_pile: ["Cards in a Demon pile"],
  grace_seconds: ["Seconds of grace after the call"],
  race_seconds: ["Seconds until a race is a misplay"],
  ties_both_score: ["In a tie, both cards stay"],
  built_on_misplay_scores: ["Cards built on a misplay score"],
  by_hand: ["Score by hand"],
  level_finish: ["A level finish", { share: "Shares the win", "play-on": "Takes another round" }],
};
const form = byId("rules");
let [known, rules, picked] = [{}, null, ""];

const options = (names) =>
  Object.entries(names).map(([value, name]) => el("option", { value }, name));

function field([name, [label, choices]]) {
  const type = typeof rules[name] === "boolean" ? "checkbox" : "number";
  const input = choices
    ? el("select", { name }, ...options(choices))
    : el("input", { name, type, step: name.endsWith("_seconds") ? 0.1 : 1 });
  return el("label", {}, label, input);
}

function draw() {
  render(byId("ending"), 1, () => Object.entries(ENDING).map(field));
  render(byId("house"), 1, () => Object.entries(HOUSE).map(field));
  for (const [name, value] of Object.entries(rules)) {
    if (typeof value === "boolean") form.elements[name].checked = value;
    else setValue(form.elements[name], value);
  }
  const used = rules.ending === "wins" ? "rounds" : rules.ending;
  for (const name of ["rounds", "target", "gap"])
    form.elements[name].parentNode.hidden = name !== used;
  const alike = Object.keys(known).filter(
    (name) => JSON.stringify(known[name]) === JSON.stringify(rules),
  );
  render(byId("preset"), Object.keys(known), () => [
    ...Object.keys(known).map((name) => el("option", { value: name }, name)),
    el("option", { value: "", hidden: true }, "Our own"),
  ]);
  byId("preset").value = alike.includes(picked) ? picked : (alike[0] ?? "");
  byId("save-rules").hidden = alike.length > 0;
  const points = (number) => signed(number > 0 ? `+${number}` : number);
  byId("rules-summary").textContent = [
    `${points(rules.per_foundation_card)} played`,
    `${points(rules.per_demon_card)} left`,
    rules.caller_bonus && `${points(rules.caller_bonus)} call`,
    rules.king_bonus && `${points(rules.king_bonus)} King`,
  ]
    .filter(Boolean)
    .join(", ");
}

const load = () =>
  fetchJson("rules").then((all) => {
    known = all;
    draw();
  }, showError);

export function showRules({ setup }) {
  if (setup.rules === rules) return;
  if (!rules) load();
  rules = setup.rules;
  draw();
}

function typed() {
  const value = (input) => ({ checkbox: input.checked, number: input.valueAsNumber })[input.type];
  return Object.fromEntries(
    [...form.elements].map((input) => [input.name, value(input) ?? input.value]),
  );
}

form.onchange = () => edit("rules", { settings: typed() });
form.onsubmit = (event) => event.preventDefault();
byId("preset").onchange = ({ target }) => {
  picked = target.value;
  rules = known[picked];
  draw();
  edit("rules", { settings: rules });
};
byId("save-rules").onsubmit = async (event) => {
  event.preventDefault();
  picked = byId("rules-name").value.trim();
  if (await edit("rules", { settings: typed(), save_as: picked })) load();
};
