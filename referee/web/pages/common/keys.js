// A key presses the button that names it in aria-keyshortcuts.

/** Play can be stopped whatever is open, and whatever has the focus. */
const STOPS_PLAY = /^(Space|[\d=-])$/;

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const name = key === " " ? "Space" : (key ?? "").toUpperCase();
  const isTyping = target.matches("input:not([type=checkbox], [type=range]), select");
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  const isCovered = document.querySelector("dialog[open]") && !STOPS_PLAY.test(name);
  if (isTyping || isCommand || isCovered) return;
  const named = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (button) => button.getAttribute("aria-keyshortcuts") === name && button.offsetParent,
  );
  if (!named) return;
  event.preventDefault();
  // Else the key's release, or a second press, would work the button that has the focus.
  if (name === "Space") target.blur();
  if (!event.repeat) named.click();
});
