// The live picture, with piles and seats marked on it.

import { byId, cardName, el, fill, isRed } from "./dom.js";

const PAUSE_MS = 50;

async function draw(canvas) {
  const response = await fetch("api/picture");
  const picture = await createImageBitmap(await response.blob());
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

/**
 * Asks for each picture when the last is drawn, so a slow screen never falls behind.
 * An open review covers the picture, and needs the processor more.
 */
export async function showPictures() {
  const canvas = byId("picture");
  let pause = PAUSE_MS;
  try {
    if (!byId("review").open) await draw(canvas);
  } catch {
    pause = 500;
  }
  setTimeout(() => requestAnimationFrame(showPictures), pause);
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function outline({ corners, top }, unit, challenge) {
  const x = corners.reduce((sum, corner) => sum + corner[0], 0) / corners.length;
  const y = Math.max(unit * 2, Math.min(...corners.map((corner) => corner[1])));
  const label = shape(
    "g",
    { transform: `translate(${x} ${y}) scale(${unit / 10})` },
    shape("rect", { x: -28, y: -18, width: 56, height: 28, rx: 7 }),
    shape("text", { y: 4, class: top && isRed(top) ? "red" : "" }, top ? cardName(top) : "done"),
  );
  const border = shape("polygon", { points: corners.join(" ") });
  return Object.assign(shape("g", { class: "pile" }, border, label), { onclick: challenge });
}

/** `challenge` is given the number of a pile that is tapped. */
export function showPiles({ piles, camera }, challenge) {
  if (!camera.size) return;
  const [width, height] = camera.size;
  byId("table").style.setProperty("--shape", width / height);
  byId("piles").setAttribute("viewBox", `0 0 ${width} ${height}`);
  fill(byId("piles"), piles, () =>
    piles.map((pile) => outline(pile, width / 120, () => challenge(pile.pile))),
  );
}

function marker(name, hour, index, [width, height]) {
  const [x, y] = [Math.sin((hour * Math.PI) / 6) / width, -Math.cos((hour * Math.PI) / 6) / height];
  const [left, top] = [x, y].map((part) => 50 + (50 * part) / Math.max(Math.abs(x), Math.abs(y)));
  const tag = el("span", { className: `marker seat-${index}` }, name);
  Object.assign(tag.style, { left: `${left}%`, top: `${top}%`, translate: `${-left}% ${-top}%` });
  return tag;
}

export function showSeats(seats, size) {
  if (!size) return;
  fill(byId("seats"), [seats, size], () =>
    seats.flatMap(({ name, hours }, index) => hours.map((hour) => marker(name, hour, index, size))),
  );
}
