// The ways in: a first visit's page, the demo, and help.

import { button, byId, el, render } from "./common/dom.js";
import { addTools, mounting, theGame } from "./common/help.js";
import { send } from "./common/server.js";
import { soundChoice } from "./common/show/sound.js";

const KEYS = {
  N: "Start a round",
  Space: "Stop play",
  "1 to 9, 0, -, =": "That player has gone out",
  F: "False call",
  U: "Undo",
  R: "Redo",
  "← →": "A replay, frame by frame",
};
/** In the demo, the port of the table's own page. */
const home = Number(new URLSearchParams(location.search).get("from"));
/** @type {DashboardState} */
let latest;

const atPort = (port) => `http://${location.hostname}:${port}/`;

export const isWelcoming = (state) => state.is_first_visit && !sessionStorage.getItem("welcomed");

async function watchDemo() {
  const demo = await send("demo");
  if (!demo) return;
  sessionStorage.setItem("demo", "running");
  location.assign(`${atPort(demo.port)}?from=${location.port}`);
}

/**
 * `leave` is called when the visitor chooses to set up.
 * @param {DashboardState} state
 */
export function showWelcome(state, leave) {
  latest = state;
  render(byId("the-game"), state.setup.words, () => [theGame(state.setup.words)]);
  byId("set-up").onclick = () => {
    sessionStorage.setItem("welcomed", "yes");
    leave();
  };
}

addTools({
  words: () => latest?.setup.words,
  keys: KEYS,
  more: () => [
    mounting(),
    soundChoice(),
    home || latest?.phase === "playing" ? "" : el("p", {}, button("Watch the demo", watchDemo)),
  ],
});
byId("mounting").append(mounting());
byId("watch-demo").onclick = watchDemo;
byId("leave-demo").hidden = !home;
byId("leave-demo").onclick = () => location.assign(atPort(home));
addEventListener("pageshow", () => {
  if (sessionStorage.getItem("demo")) send("demo/close");
  sessionStorage.removeItem("demo");
});
