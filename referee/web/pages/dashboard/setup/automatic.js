// What the referee does unasked: the switches, and what it has just done.

import { byId, listed, render, svg } from "../common/dom.js";
import { useMicrophone } from "../common/microphone.js";
import { edit, send } from "../common/server.js";

const SWITCHES = ["rounds", "seats", "counts"];

/** @type {DashboardState} */
let latest;

/**
 * What will happen next with no tap, or what has.
 * @param {DashboardState} state
 */
function news({ phase, round, match, camera, setup, ready }) {
  const { automatic, seats, rules } = setup;
  if (phase === "playing")
    return round.found && round.plays.length < 4 ? "This round started by itself." : "";
  if (phase === "counting") return "";
  if (ready.length) return `${listed(ready)} ${ready.length > 1 ? "are" : "is"} ready.`;
  if (!automatic.rounds || rules.by_hand || !camera.flowing || camera.is_film) return "";
  if (!seats.length && !automatic.seats) return "";
  const next = match?.is_over ? "a new match" : round ? "the next round" : "the round";
  return `${round ? "Clear the centre, deal" : "Deal"} and play. The first ${setup.words.first} starts ${next}.`;
}

/** @param {DashboardState} state */
function showCentreOffer({ centre_offer: corners }, view) {
  const isUp = Boolean(corners) && view === "setup";
  byId("take-centre").hidden = !isUp;
  render(byId("offered-zone"), isUp && corners, () =>
    isUp ? [svg("polygon", { points: corners.join(" ") })] : [],
  );
}

/** @param {DashboardState} state */
export function showAutomatic(state, view) {
  latest = state;
  const { automatic } = state.setup;
  for (const name of SWITCHES) byId(`automatic-${name}`).checked = automatic[name];
  byId("listens").value = automatic.listens;
  useMicrophone(automatic.listens === "computer");
  byId("listening").hidden = automatic.listens === "off";
  byId("listening").textContent = state.hearing ? "● Listening" : "○ No sound";
  byId("news").textContent = news(state);
  showCentreOffer(state, view);
}

for (const name of SWITCHES)
  byId(`automatic-${name}`).onchange = ({ target }) =>
    edit("automatic", { [name]: target.checked });
byId("listens").onchange = ({ target }) => edit("automatic", { listens: target.value });
byId("listening").onclick = () =>
  confirm("Stop listening for the call?") && send("automatic", { listens: "off" });
byId("take-centre").onclick = () => send("centre", { corners: latest.centre_offer });
