// Playing frames once through, and waiting.

import { el } from "../dom.js";
import { jpegOf } from "../marked_frame.js";

export const SLOW_MOTION = 6;

export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const filmScreen = (alt) => el("img", { className: "film", alt, hidden: true });

export function showFrame(picture, frame) {
  Object.assign(picture, { src: jpegOf(frame), hidden: false });
}

/** It ends early if the picture leaves the page. */
export async function playOnce(picture, frames, slowed) {
  const began = performance.now();
  for (const frame of frames) {
    await wait(began + (frame.time - frames[0].time) * 1000 * slowed - performance.now());
    if (!picture.isConnected) return;
    showFrame(picture, frame);
  }
}
