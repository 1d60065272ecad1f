// One number on the score sheet, typed or stepped.

import { el, stepButton } from "../common/dom.js";

/** Unless it holds typing that has not been sent. */
export function showCount(input, count) {
  if (!input.dataset.typing && input.value !== `${count ?? ""}`) input.value = count ?? "";
}

/** As Tab does, but staying on the sheet. */
function focusNext(input, step) {
  const boxes = [...input.closest("table").querySelectorAll("input")];
  (boxes[boxes.indexOf(input) + step] ?? input).focus();
}

/** Sends any number that is still being typed, before its box goes. */
export const finishTyping = (parent) => parent.querySelector("[data-typing]")?.onblur();

/**
 * `set` is given a count, or null for a cleared box, and `step` the change and the new count. Each
 * tells whether it was taken. `stored` gives the count that the referee has, and `refuse` shows why
 * the box cannot be read. A number is sent when its box is left: at a pause, 15 may still be 1.
 */
export function countBox({ name, label, set, step, stored, refuse }) {
  const input = el("input", { type: "number", inputMode: "numeric", min: 0, name });
  const putBackUnless = async (answer) => (await answer) || showCount(input, stored());
  const commit = () => {
    if (!input.dataset.typing) return;
    delete input.dataset.typing;
    if (!input.validity.badInput) return putBackUnless(set(input.value ? +input.value : null));
    refuse(new Error(`${label} must be a whole number.`));
    input.value = stored() ?? "";
  };
  Object.assign(input, {
    ariaLabel: label,
    onfocus: () => input.select(),
    onblur: commit,
    oninput: ({ inputType }) => {
      input.dataset.typing = true;
      const isArrowKey = !inputType || inputType === "insertReplacementText";
      if (isArrowKey) commit();
    },
    onkeydown: ({ key, shiftKey }) => {
      if (key !== "Enter") return;
      commit();
      focusNext(input, shiftKey ? -1 : 1);
    },
  });
  // The arrow keys step a box, so Tab goes from one box to the next.
  const stepper = (face, words, by) => {
    const stepped = () => {
      commit();
      input.value = Math.max(0, Number(input.value) + by);
      putBackUnless(step(by, Number(input.value)));
    };
    return Object.assign(stepButton(face, `${label}: ${words}`, stepped), { tabIndex: -1 });
  };
  const parts = [stepper("−", "one fewer", -1), input, stepper("+", "one more", 1)];
  return el("div", { className: "stepper" }, ...parts);
}
