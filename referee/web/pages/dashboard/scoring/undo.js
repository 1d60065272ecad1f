// Taking things back.

import { withSigns } from "../common/cards.js";
import { roundPath, send } from "../common/server.js";

/** Each button says what it would do, and is shown only if there is something. */
export function showUndo(undo, redo, round) {
  for (const [button, verb, what] of [
    [undo, "Undo", round?.undo],
    [redo, "Redo", round?.redo],
  ]) {
    const text = withSigns(`${verb} ${what}`);
    Object.assign(button, { hidden: !what, textContent: text, title: text });
  }
}

/** @param {RoundView} round */
export function cancelRound(round) {
  const isUsed = round.stopped || round.plays.length > 0;
  const question = `Cancel round ${round.number}? Nothing in it will score. It can be brought back.`;
  if (!isUsed || confirm(question)) send(`${roundPath(round)}/cancel`);
}
