// A key presses the button that names it in aria-keyshortcuts.

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("input:not([type=checkbox]), select");
  const isTaken = key === " " && target.matches("button, summary, input");
  const isCommand = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (isTyping || isTaken || isCommand || document.querySelector("dialog[open]")) return;
  const name = key === " " ? "Space" : key.toUpperCase();
  const named = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (button) => button.ariaKeyShortcuts === name && button.offsetParent,
  );
  if (named) event.preventDefault();
  named?.click();
});
