// A question's answers as buttons. `post` makes one from a label, a play's id, a verb and a body.

import { asCard } from "./cards.js";
import { button, el } from "./dom.js";
import { ringOf } from "./marked_frame.js";

/** `pick` makes the button for a card. */
export function cardPicker({ cards }, pick) {
  const buttons = cards.flat().map((card) => asCard(pick(card), card));
  const picker = el("div", { className: "card-picker" }, ...buttons);
  picker.style.setProperty("--ranks", cards[0].length);
  return picker;
}

/**
 * The main answers, and then those for when the question is mistaken.
 * @param {QuestionView} asks
 */
export function answersTo(asks, round, post) {
  const choice = ({ label, play, verb, body }) => post(label, play, verb, body);
  const lesser = (one) => Object.assign(choice(one), { className: "lesser" });
  const others = el("p", { className: "other-answers actions" }, ...asks.others.map(lesser));
  if (asks.subject !== "card") return [...asks.choices.map(choice), others];
  const picker = cardPicker(round, (card) => post("", asks.play, "card", { card }));
  picker.hidden = true;
  const no = button("No", () => picker.removeAttribute("hidden"));
  return [...asks.choices.map(choice), no, picker, others];
}

/**
 * Where a question's frames are, and how they are marked: the arguments of `showLoop`.
 * @param {ContestView} contest
 */
export const loopOf = (roundPath, round, contest, play) => [
  `${roundPath}/plays/${play.id}/frames?slot=${round.slot}&span=${contest.span}`,
  { round, rings: ringOf(play), call: contest.call, moment: contest.asks.moment },
];

/** The round's open questions: those about plays, and any about the call. */
export const questionCount = (round) => round.questions.length + (round.doubted_call ? 1 : 0);

export const questionsInWords = (count) => `${count} open question${count === 1 ? "" : "s"}`;
