// Help, light or dark, and full screen. They go in the page's #tools.

import { button, byId, el } from "./dom.js";
import "./keys.js";
import { switchTheme } from "./theme.js";

const EVERY_PAGE = { "?": "Help", S: "Full screen", Esc: "Close what is open" };
const USUAL_WORDS = {
  call: "Demon",
  pile: "Demon pile",
  centre_pile: "foundation",
  suit: "suit",
  first: "Ace",
  last: "King",
};

const step = (title, text) => el("li", {}, el("strong", {}, title), " ", text);

export const theGame = ({ call, pile, centre_pile: centre, suit, first, last } = USUAL_WORDS) =>
  el(
    "ol",
    { className: "steps" },
    step("Deal.", `Everyone has their own deck, and deals a ${pile} from it.`),
    step("Race.", `There are no turns. Anyone may start a ${centre}, or build one up.`),
    step(
      "Be first.",
      `Each is one ${suit}, from ${first} to ${last}. If two reach for it, the first down stays.`,
    ),
    step("Shout.", `Empty your ${pile} and shout “${call}!”. That ends the round.`),
    step("Score.", "Your cards in the centre win points, and those left in your pile cost them."),
  );

export const mounting = () =>
  el("img", {
    className: "mounting",
    src: "common/camera.svg",
    alt: "Three ways to stand a phone: banded to a mug on boxes and books, wedged on a shelf, or banded to a desk lamp. It lies on its side, at least half a metre up, and looks down at the table.",
  });

const keyList = (keys) =>
  el(
    "ul",
    { className: "keys" },
    ...Object.entries(keys).map(([key, what]) => el("li", {}, el("kbd", {}, key), " ", what)),
  );

function switchFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

/** `words` gives the game's own, and `more` what only this page has to say. */
export function addTools({ words = () => undefined, keys = {}, more = () => [] }) {
  const dialog = el("dialog", { id: "help" });
  dialog.setAttribute("aria-label", "Help");
  const open = () => {
    const close = el("button", { type: "submit" }, "Close");
    dialog.replaceChildren(
      el("form", { method: "dialog" }, el("h2", {}, "How to play"), close),
      theGame(words()),
      ...more(),
      el("h2", { className: "keys" }, "Keys"),
      keyList({ ...keys, ...EVERY_PAGE }),
    );
    dialog.showModal();
  };
  const tool = (label, key, act) => {
    const made = button(label, act, "quiet");
    made.setAttribute("aria-keyshortcuts", key);
    return made;
  };
  document.body.append(dialog);
  byId("tools").append(
    tool("Help", "?", open),
    button("Light or dark", switchTheme, "quiet"),
    // An iPhone has no full screen for a page.
    document.fullscreenEnabled ? tool("Full screen", "S", switchFullScreen) : "",
  );
}
