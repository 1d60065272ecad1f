// Playing a match's best moments.

import { button, byId, el } from "../common/dom.js";
import { caption, playHighlight } from "../common/show/podium.js";

const [dialog, screen] = [byId("highlight"), byId("highlight-screen")];

/** @param {MatchView} match */
function open(match, highlight) {
  const play = () => playHighlight(screen, match, highlight, true);
  byId("highlight-caption").replaceChildren(...caption(match, highlight));
  byId("highlight-again").onclick = play;
  dialog.showModal();
  play();
}

/** @param {MatchView} match */
export function highlightButtons(match) {
  const item = (highlight) => {
    const play = button("", () => open(match, highlight));
    play.append(...caption(match, { ...highlight, title: `▶ ${highlight.title}` }));
    return play;
  };
  return match.highlights.length
    ? el("div", { className: "moments" }, ...match.highlights.map(item))
    : "";
}

dialog.onclose = () => screen.replaceChildren();
