// A half-minute trial of the camera, which is offered once.

import { button, byId, el, render, span } from "../common/dom.js";
import { fetchJson, send, showError } from "../common/server.js";

const TRIAL_MS = 30_000;
/** @type {DashboardState} */
let latest;
/** It is `offered`, then runs until `endsAt`, and then has a `result`. */
let trial = {};

function change(to) {
  trial = to;
  showTrial(latest);
}

const end = (keep) => send("trial/end", { keep }).then(() => change({ isOver: true }));
const start = () => change({ endsAt: Date.now() + TRIAL_MS });

function finish() {
  trial = { isJudging: true };
  fetchJson("trial").then(
    (result) => change({ result }),
    (error) => [showError(error), change({})],
  );
}

function parts({ round, setup }, secondsLeft) {
  const say = (title, ...lines) =>
    el("div", {}, el("strong", {}, title), ...lines.map((line) => span("", ` ${line}`)));
  if (trial.endsAt) {
    const how = `Everyone deal, and play a card or two. Any ${setup.words.first} will do to start.`;
    return [say(`Trial: ${secondsLeft} s.`, how), button("That's enough", finish)];
  }
  if (trial.result) {
    const { change: changes, notes } = trial.result;
    const said = say(changes.length ? "Not ready." : "Ready.", ...changes, ...notes);
    if (!round) return [said, button("Try again", start), button("Close", () => end(true))];
    const again = button("Rub it out, and deal again", () => end(false), "primary");
    return [said, again, button("Play on from here", () => end(true))];
  }
  const offer = say("First time?", "A trial says whether the camera can follow your table.");
  return [offer, button("Try it for half a minute", start), button("No thanks", () => end(true))];
}

/** @param {DashboardState} state */
export function showTrial(state) {
  latest = state;
  const { phase, camera, setup } = state;
  const isWanted = !(setup.tried || trial.isOver || camera.is_film || setup.rules.by_hand);
  const isOffered = isWanted && phase === "ready" && camera.flowing && setup.automatic.rounds;
  const isBegun = Boolean(trial.endsAt || trial.isJudging || trial.result);
  if (trial.wasOffered && phase !== "ready") {
    trial = { isOver: true };
    send("trial/end", { keep: true });
  }
  if (isOffered && !isBegun) trial.wasOffered = true;
  byId("trial").hidden = !(isOffered || isBegun);
  const secondsLeft = Math.ceil((trial.endsAt - Date.now()) / 1000);
  if (secondsLeft <= 0) finish();
  if (trial.isJudging) return;
  const key = [secondsLeft, trial.result, Boolean(state.round)];
  render(byId("trial"), key, () => parts(state, secondsLeft));
}

setInterval(() => trial.endsAt && showTrial(latest), 1000);
