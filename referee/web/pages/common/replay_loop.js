// A question's frames, slowly, round and round. The frame that tells most is held.

import { byId } from "./dom.js";
import { nearest, showMarked } from "./marked_frame.js";
import { fetchJson } from "./server.js";

const SLOWED = 4;
const [END_MS, TELLING_MS] = [500, 2000];

let showing;
let marks;
let timer;

/** In ms. `held` is the index of the frame that tells most, if there is one. */
export function pauseAfter(frames, index, held) {
  if (index === held) return TELLING_MS;
  const next = frames[index + 1];
  return next ? (next.time - frames[index].time) * 1000 * SLOWED : END_MS;
}

function loop(frames, index) {
  showMarked(byId("loop"), frames[index], marks);
  const pause = pauseAfter(frames, index, nearest(frames, marks.moment));
  timer = setTimeout(() => loop(frames, (index + 1) % frames.length), pause);
}

/** In the page's #loop, with `showMarked`'s marks and a `moment`. With no `path` it stops. */
export async function showLoop(path, itsMarks = {}) {
  marks = itsMarks;
  if (path === showing) return;
  showing = path;
  clearTimeout(timer);
  byId("loop").hidden = true;
  byId("no-loop").textContent = "Fetching the frames…";
  const frames = path && (await fetchJson(path).catch((error) => error));
  if (!path || path !== showing) return;
  byId("no-loop").textContent = frames.message ?? "";
  if (frames.length) loop(frames, nearest(frames, marks.moment));
}
