// Keeping a phone's screen on. Nobody touches it during a round.

import { el } from "./dom.js";
import { notice } from "./server.js";

let isWanted = false;
let lock;
let video;

/**
 * A page on plain HTTP, or in Safari before 16.4, gets no wake lock. But a phone stays awake while
 * it plays a video that has a sound track and does not loop.
 */
function blankVideo() {
  const blank = el("video", { src: "common/blank.mp4", playsInline: true });
  blank.ontimeupdate = () => {
    if (blank.currentTime > 1.5) blank.currentTime = 0.1;
  };
  return blank;
}

async function hold() {
  if (!isWanted || document.hidden) return;
  try {
    if (navigator.wakeLock) {
      if (!lock || lock.released) {
        lock = { released: false };
        lock = await navigator.wakeLock.request("screen");
      }
    } else {
      video ??= blankVideo();
      await video.play();
    }
    notice("awake", "");
  } catch {
    lock = null;
    notice("awake", "This phone may go to sleep. Tap the page, or turn its auto-lock off.");
  }
}

export function keepAwake() {
  if (isWanted) return;
  isWanted = true;
  hold();
}

// A video may be started only by a tap, and either is lost when the page is put away.
document.addEventListener("click", hold);
document.addEventListener("visibilitychange", hold);
