// One number on the score sheet, typed or stepped.

import { el, stepButton } from "../common/dom.js";
import { showError } from "../common/server.js";

const TYPED_MS = 700;

/** Unless it holds typing that has not been sent. */
export function showCount(input, count) {
  if (!input.dataset.typing && input.value !== `${count ?? ""}`) input.value = count ?? "";
}

/** As Tab does, but staying on the sheet. */
function focusNext(input, step) {
  const boxes = [...input.closest("table").querySelectorAll("input")];
  (boxes[boxes.indexOf(input) + step] ?? input).focus();
}

/**
 * `set` is given a count, or null for a cleared box, and `step` the change and the new count. Each
 * tells whether it was taken. `stored` gives the count that the referee has.
 */
export function countBox({ name, label, set, step, stored }) {
  const input = el("input", { type: "number", inputMode: "numeric", min: 0, name });
  let timer;
  const putBackUnless = async (answer) => (await answer) || showCount(input, stored());
  const commit = () => {
    clearTimeout(timer);
    if (!input.dataset.typing) return;
    delete input.dataset.typing;
    if (!input.validity.badInput) return putBackUnless(set(input.value ? +input.value : null));
    showError(new Error(`${label} must be a whole number.`));
    input.value = stored() ?? "";
  };
  Object.assign(input, {
    ariaLabel: label,
    onfocus: () => input.select(),
    onblur: commit,
    oninput: () => {
      input.dataset.typing = true;
      clearTimeout(timer);
      if (input.value) timer = setTimeout(commit, TYPED_MS);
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
