// Choosing a preset, and changing it into house rules.

import { byId, el, render, setValue } from "../common/dom.js";
import { edit, fetchJson, showError } from "../common/server.js";

const ENDING = ["ending", "rounds", "target", "gap"];
const DECK = ["colours", "first_rank", "last_rank"];
const CHOICES = {
  ending: {
    rounds: "The highest score",
    target: "The first to a target",
    gap: "A runaway leader",
    wins: "The most rounds won",
  },
  level_finish: { share: "Shares the win", "play-on": "Takes another round" },
  call: {
    demon: "Demon!",
    nerts: "Nerts!",
    pounce: "Pounce!",
    blitz: "Blitz!",
    ligretto: "Ligretto!",
  },
};
const GAMES = ["racing-demon", "nerts", "dutch-blitz", "ligretto"];
/** No saved rules can have this name. */
const MORE = " ";
const form = byId("rules");
let showsAll = false;
let [known, saved, titles, rules, picked, last] = [{}, [], {}, null, "", ""];
/** @type {SetupView["rule_labels"]} */
let labels = {};

const options = (names) =>
  Object.entries(names).map(([value, name]) => el("option", { value }, name));

const titleOf = (name) => (saved.includes(name) ? name : titles[name]);

function field(name) {
  const [label, choices] = [labels[name], CHOICES[name]];
  const type = { boolean: "checkbox", number: "number" }[typeof rules[name]] ?? "text";
  const input = choices
    ? el("select", { name }, ...options(choices))
    : el("input", { name, type, step: name.endsWith("_seconds") ? 0.1 : 1 });
  if (name === "colours") input.placeholder = "None: ordinary cards";
  return el("label", {}, label, input);
}

function draw() {
  render(byId("ending"), 1, () => ENDING.map(field));
  render(byId("house"), 1, () =>
    Object.keys(labels)
      .filter((name) => !ENDING.includes(name))
      .map(field),
  );
  for (const [name, value] of Object.entries(rules)) {
    if (typeof value === "boolean") form.elements[name].checked = value;
    else setValue(form.elements[name], Array.isArray(value) ? value.join(", ") : value);
  }
  const used = rules.ending === "wins" ? "rounds" : rules.ending;
  for (const name of ["rounds", "target", "gap"])
    form.elements[name].parentNode.hidden = name !== used;
  form.elements.king_bonus.previousSibling.data = labels.king_bonus.replace("King", last);
  const like = (changes) =>
    Object.keys(known).filter(
      (name) => JSON.stringify({ ...known[name], ...changes }) === JSON.stringify(rules),
    );
  // It is still that game when it is scored by hand.
  const alike = [...like({}), ...like({ by_hand: rules.by_hand })];
  const chosen = alike.includes(picked) ? picked : (alike[0] ?? "");
  const isListed = (name) => showsAll || [...GAMES, ...saved, chosen].includes(name);
  const listed = Object.keys(known).filter(isListed);
  render(byId("preset"), listed, () => [
    ...listed.map((name) => el("option", { value: name }, titleOf(name))),
    el("option", { value: MORE, hidden: showsAll }, "Other ways to score…"),
    el("option", { value: "", hidden: true }, "Our own"),
  ]);
  byId("preset").value = chosen;
  byId("delete-rules").hidden = !saved.includes(byId("preset").value);
  byId("save-rules").hidden = like({}).length > 0;
}

const load = () =>
  Promise.all(["rules", "rules/saved", "rules/titles"].map((path) => fetchJson(path))).then(
    (found) => {
      [known, saved, titles] = found;
      draw();
    },
    showError,
  );

/** @param {DashboardState} state */
export function showRules({ setup }) {
  if (setup.rules === rules) return;
  if (!rules) load();
  [rules, labels, last] = [setup.rules, setup.rule_labels, setup.words.last];
  byId("rules-summary").textContent = setup.rules_sentence;
  byId("rule-queries").textContent = setup.rule_queries.join(" ");
  draw();
}

function typed() {
  const value = (input) => ({ checkbox: input.checked, number: input.valueAsNumber })[input.type];
  return Object.fromEntries(
    [...form.elements].map((input) => [input.name, value(input) ?? input.value]),
  );
}

/** Other cards bring their own count, and numbered ones have no King. */
function withNewDeck(changed, { deck_cards: _, ...settings }) {
  const isNumbered = settings.colours.trim() !== "";
  if (changed === "colours" && isNumbered !== rules.colours.length > 0)
    Object.assign(settings, { first_rank: 1, last_rank: isNumbered ? 10 : 13 });
  return settings;
}

form.onchange = async ({ target }) => {
  const settings = DECK.includes(target.name) ? withNewDeck(target.name, typed()) : typed();
  const isTaken = await edit("rules", { settings, replace: false });
  if (!isTaken && target.type === "number") target.value = rules[target.name];
};
form.onsubmit = (event) => event.preventDefault();
byId("preset").onchange = ({ target }) => {
  if (target.value === MORE) {
    showsAll = true;
    draw();
    return target.showPicker?.();
  }
  picked = target.value;
  rules = known[picked];
  draw();
  edit("rules", { settings: rules, replace: false });
};
byId("save-rules").onsubmit = async (event) => {
  event.preventDefault();
  picked = byId("rules-name").value.trim();
  if (await edit("rules", { settings: typed(), save_as: picked, replace: false })) load();
};
byId("delete-rules").onclick = async () => {
  const name = byId("preset").value;
  const question = `Delete the rules called ${name}? They stay in use here, and can be saved again.`;
  if (confirm(question) && (await edit("rules/delete", { name }))) load();
};
