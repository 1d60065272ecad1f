// A double tap is one tap. Otherwise its second half presses whatever has come under the finger.

const DOUBLE_TAP_MS = 450;
const { classList } = document.documentElement;
let timer;

document.addEventListener(
  "click",
  ({ target, detail }) => {
    const isPointer = detail > 0;
    if (!isPointer || !target.closest("button:not(.repeats), summary, .pile")) return;
    classList.add("settling");
    clearTimeout(timer);
    timer = setTimeout(() => classList.remove("settling"), DOUBLE_TAP_MS);
  },
  { capture: true },
);
