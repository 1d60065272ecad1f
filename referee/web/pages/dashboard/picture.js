// The live picture, and places on it.

import { byId, el, render, span } from "./common/dom.js";
import { edgeAt, placed } from "./common/places.js";

const PAUSE_MS = 70;
const STEP = 0.02;
const canvas = byId("picture");

async function draw() {
  const response = await fetch("api/picture");
  const picture = await createImageBitmap(await response.blob());
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    Object.assign(canvas, { width: picture.width, height: picture.height });
  }
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

/**
 * Asks for each picture when the last is drawn, so a slow screen never falls behind.
 * An open review covers the picture, and needs the processor more.
 */
async function keepDrawing() {
  let pause = PAUSE_MS;
  try {
    if (canvas.offsetParent && !byId("review").open) await draw();
  } catch {
    // There is no picture yet, or no server. The page says which.
    pause = 500;
  }
  setTimeout(() => requestAnimationFrame(keepDrawing), pause);
}

/** `move` is given each place, in shares, to which it is dragged; `nudge` each arrow key's step. */
export function draggable(element, { move, nudge, drop }) {
  const within = (share) => Math.min(1, Math.max(0, share));
  element.onpointerdown = ({ pointerId }) => element.setPointerCapture(pointerId);
  element.onpointermove = ({ pointerId, clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const at = [(clientX - left) / width, (clientY - top) / height].map(within);
    if (element.hasPointerCapture(pointerId)) move(at);
  };
  element.onpointerup = drop;
  element.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    if (!way[event.key]) return;
    event.preventDefault();
    nudge(way[event.key].map((part) => part * STEP));
    drop();
  };
  return element;
}

export const sizeOf = (camera) => camera.size ?? [16, 9];

function absence({ name, flowing }) {
  if (flowing) return [];
  const said = name ? `Waiting for ${name}…` : "No camera. Choose one, or keep score by hand.";
  return [el("span", {}, said)];
}

/** @param {DashboardState} state */
export function showPicture({ camera, round }, view) {
  const size = sizeOf(camera);
  byId("table").style.setProperty("--shape", size[0] / size[1]);
  for (const id of ["role-outlines", "piles", "dealt"])
    byId(id).setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  render(byId("no-picture"), [camera.name, camera.flowing], () => absence(camera));
  if (!camera.size) canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
  if (view === "setup") return;
  const seats = view === "play" ? round.lines.map(({ name, hours }) => ({ name, hours })) : [];
  render(byId("seats"), [seats, size], () =>
    seats.flatMap(({ name, hours }, index) =>
      hours.map((hour) => placed(span(`marker seat-${index}`, name), edgeAt(hour, size))),
    ),
  );
}

keepDrawing();
