// A call that the Demon piles do not bear out, put to the table.

import { button, el } from "../common/dom.js";
import { jpegOf } from "../common/marked_frame.js";
import { fetchJson, roundPath, send } from "../common/server.js";

const STILLS = 3;
const TRIES = 5;
const RETRY_MS = 1000;

/** The question comes at once, and the film of the next two seconds only as they pass. */
async function fill(strip, round, tries = TRIES) {
  const stills = await fetchJson(`${roundPath(round)}/call/frames`).catch((error) => error);
  const picture = (frame) =>
    el("img", {
      src: jpegOf(frame),
      alt: `The caller's ${round.words.pile}, at the call or just after`,
    });
  strip.replaceChildren(...(stills instanceof Error ? [stills.message] : stills.map(picture)));
  if (stills.length !== STILLS && tries > 1)
    setTimeout(() => strip.isConnected && fill(strip, round, tries - 1), RETRY_MS);
}

/**
 * Only the latest round `mayPlayOn`. `changed` is called after an answer.
 * @param {RoundView} round
 */
export function callQuestion(round, { mayPlayOn, changed = () => {} }) {
  const { player, question } = round.doubted_call;
  const answer = (label, command, body) => button(label, () => send(command, body).then(changed));
  const path = roundPath(round);
  const strip = el("p", { className: "call-stills hint" });
  if (player) fill(strip, round);
  const answers = player
    ? [
        answer("No, the pile was empty", `${path}/count`, {
          what: "left",
          counts: { [player]: 0 },
        }),
        mayPlayOn ? answer("Yes: play on", "false-call") : "",
        answer("Yes: end the round here", `${path}/false-call`),
      ]
    : [
        ...round.players.map((name) => answer(name, `${path}/caller`, { player: name })),
        answer("Nobody called", `${path}/caller`, { player: null }),
      ];
  return [
    el("h2", { className: "of-call" }, question),
    strip,
    el("div", { className: "answers" }, ...answers),
  ];
}
