// A play's frames, slowly, round and round.

import { byId } from "./dom.js";
import { fetchJson } from "./server.js";

const SLOWED = 6;
const HOLD_MS = 700;

let showing;
let timer;

/** In ms. The last frame is held. */
export const pauseAfter = (frames, index) =>
  frames[index + 1] ? (frames[index + 1].time - frames[index].time) * 1000 * SLOWED : HOLD_MS;

function loop(frames, index = 0) {
  byId("loop").src = `data:image/jpeg;base64,${frames[index].jpeg}`;
  timer = setTimeout(() => loop(frames, (index + 1) % frames.length), pauseAfter(frames, index));
}

/** In the page's #loop. With no `path` it stops. */
export async function showLoop(path) {
  if (path === showing) return;
  showing = path;
  clearTimeout(timer);
  byId("loop").hidden = true;
  byId("no-loop").textContent = "Fetching the frames…";
  const frames = path && (await fetchJson(path).catch((error) => error));
  if (!path || path !== showing) return;
  byId("loop").hidden = frames instanceof Error;
  byId("no-loop").textContent = frames.message ?? "";
  if (frames.length) loop(frames);
}
