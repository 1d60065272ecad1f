// Building the page. Text only ever goes in as text, so a player's name cannot be markup.

/** @type {(id: string) => Untyped} */
export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick, className = "") =>
  el("button", { type: "button", onclick, className }, label);

const keys = new WeakMap();

/** Fills `parent` anew only when `key` changes, so that focus and half-made clicks survive. */
export function render(parent, key, children) {
  const text = JSON.stringify(key);
  if (keys.get(parent) !== text) {
    keys.set(parent, text);
    parent.replaceChildren(...children());
  }
}

/** For long lists. Each item is a key and a way to make it; only new keys are made. */
export function renderList(parent, items) {
  const old = new Map([...parent.children].map((child) => [keys.get(child), child]));
  const children = items.map(([key, make]) => {
    const text = JSON.stringify(key);
    const child = old.get(text) ?? make();
    old.delete(text);
    keys.set(child, text);
    return child;
  });
  for (const child of old.values()) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

export const seatClass = (round, name) => `seat-${round.players.indexOf(name)}`;

/** A time in the round, such as 1:07.3. */
export function clock(round, seconds, digits = 1) {
  const unit = 10 ** digits;
  const ticks = Math.max(0, Math.round((seconds - round.started_s) * unit));
  const rest = ((ticks % (60 * unit)) / unit).toFixed(digits).padStart(digits + 3, "0");
  return `${Math.floor(ticks / (60 * unit))}:${rest}`;
}

export const contestOf = (round, id) => round.contests.find(({ plays }) => plays.includes(id));

export const playsOf = (round, contest) =>
  contest.plays.map((id) => round.plays.find((play) => play.id === id));

/** Places an element over `from` to `to`, in a parent that stands for `span`. */
export function placeInSpan(element, part, whole) {
  const [[from, to], [first, last]] = [part, whole];
  const share = (time) => 100 * Math.min(1, Math.max(0, (time - first) / (last - first)));
  Object.assign(element.style, { left: `${share(from)}%`, width: `${share(to) - share(from)}%` });
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const span = (className, ...children) => el("span", { className }, ...children);

/** A button whose face is a sign, and whose name says what it does. */
export const iconButton = (face, ariaLabel, onclick) =>
  Object.assign(button(face, onclick, "sign"), { ariaLabel });

/** One that is meant to be tapped again and again. */
export function stepButton(face, ariaLabel, onclick) {
  const step = iconButton(face, ariaLabel, onclick);
  step.classList.add("repeats");
  return step;
}

export const signed = (text) =>
  String(text)
    .replace(/(^| )-/g, "$1−")
    .replaceAll(" x ", " × ");

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** Sets a field, unless someone is typing in it. */
export function setValue(field, value) {
  if (field !== document.activeElement) field.value = value ?? "";
}

const LONGEST_NAME = 14;

export function shortName(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

/** So that a long name does not push the news out of its sentence. */
export const withShortNames = (text, names) =>
  [...names]
    .sort((a, b) => b.length - a.length)
    .reduce((said, name) => said.replaceAll(name, () => shortName(name)), text);
