// Text of the class "fit" is made smaller before it is cut short, and is broken only between words.
// The property --least-text gives the smallest size, in rem.

const STEP = 0.92;
/** For each element, the text and the room that it was last fitted to. */
const fitted = new WeakMap();
let isDue = false;

const overflows = (element, sizePx) =>
  element.scrollWidth > element.clientWidth ||
  element.scrollHeight > element.clientHeight + sizePx / 10;

function fit(element) {
  const key = `${element.parentNode.clientWidth} ${innerHeight} ${element.textContent}`;
  if (fitted.get(element) === key || !element.clientWidth) return;
  fitted.set(element, key);
  element.style.fontSize = "";
  const root = getComputedStyle(document.documentElement);
  const leastPx = parseFloat(root.fontSize) * Number(root.getPropertyValue("--least-text"));
  let sizePx = parseFloat(getComputedStyle(element).fontSize);
  while (sizePx > leastPx && overflows(element, sizePx)) {
    sizePx = Math.max(leastPx, sizePx * STEP);
    element.style.fontSize = `${sizePx}px`;
  }
}

function fitSoon() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const element of document.querySelectorAll(".fit")) fit(element);
  });
}

const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "open"] };
new MutationObserver(fitSoon).observe(document.body, changes);
addEventListener("resize", fitSoon);
