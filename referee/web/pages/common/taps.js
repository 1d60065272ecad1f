// A double tap is one tap. Otherwise its second half presses whatever has come under the finger.

/** How long the whole page takes no tap, and how long the place that was tapped takes none. Systems
 * allow 500 ms for a double tap unless it has been changed. */
const WAITS_MS = { settling: 450, "settling-here": 900 };
const { classList, style } = document.documentElement;
const timers = {};

document.addEventListener(
  "click",
  ({ target, detail, clientX, clientY }) => {
    const isPointer = detail > 0;
    if (!isPointer || !target.closest("button:not(.repeats), summary, .pile")) return;
    style.setProperty("--tap-x", `${clientX}px`);
    style.setProperty("--tap-y", `${clientY}px`);
    for (const [name, ms] of Object.entries(WAITS_MS)) {
      classList.add(name);
      clearTimeout(timers[name]);
      timers[name] = setTimeout(() => classList.remove(name), ms);
    }
  },
  { capture: true },
);
