// A phone as the table's camera.

import { showAim } from "./common/aim.js";
import { keepAwake } from "./common/awake.js";
import { byId } from "./common/dom.js";
import { addTools, mounting } from "./common/help.js";
import { useMicrophone } from "./common/microphone.js";
import { fetchJson, notice } from "./common/server.js";
import { encoderFor } from "./encoder.js";
import { enqueue, isBehind, keepSending, rateShare } from "./uplink.js";

const WANTED = { facingMode: "environment", width: 1920, height: 1080, frameRate: 30 };
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 60_000;
const AIM_EVERY_MS = 1500;
const CANNOT_HOLD =
  "This phone cannot hold its focus, so hands may blur the cards. If they do, stand it higher.";
const video = byId("view");
// Drawn on a canvas, a frame is as the page shows it. The referee undoes any turn in mid-film.
const canvas = document.createElement("canvas");
let [encoder, isHeld, retryAt, retryMs] = [null, false, null, FIRST_RETRY_MS];

/** An encoder may fail once, as when the page is put away, or every time. */
async function renew(now, width, height) {
  if (encoder?.isBroken()) {
    [retryAt, retryMs] = [now + retryMs, Math.min(LAST_RETRY_MS, 2 * retryMs)];
    notice("encoder", "This phone's video encoder failed. It sends JPEG until that works again.");
  } else if (retryAt !== null && now >= retryAt) {
    retryAt = null;
    notice("encoder", "");
  }
  encoder?.close();
  encoder = await encoderFor(Object.assign(canvas, { width, height }), enqueue, retryAt === null);
}

async function take(now, { captureTime }) {
  const [width, height] = [video.videoWidth & ~1, video.videoHeight & ~1];
  const isStale = !encoder || encoder.isBroken() || (retryAt !== null && now >= retryAt);
  if (isStale || width !== canvas.width || height !== canvas.height)
    await renew(now, width, height);
  if (isBehind()) return;
  canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0);
  encoder.encode(canvas, captureTime ?? now, rateShare());
}

function eachFrame(now, about) {
  take(now, about).finally(() => video.requestVideoFrameCallback(eachFrame));
}

/**
 * Android offers "single-shot", accepts it and goes on focusing, so only the settings are believed.
 * Never "manual": Android then moves the lens to a set distance, and will not tell the present one.
 */
async function setFocus() {
  const [track] = video.srcObject.getVideoTracks();
  const focusMode = isHeld ? "single-shot" : "continuous";
  if (track.getCapabilities?.().focusMode?.includes("single-shot"))
    await track.applyConstraints({ advanced: [{ focusMode }] }).catch(() => null);
  // The notice outlasts the round, since nobody looks at the phone during one.
  if (focusMode === "single-shot")
    notice("focus", track.getSettings().focusMode === focusMode ? "" : CANNOT_HOLD);
}

function heard({ hold_focus, listens }) {
  useMicrophone(listens);
  byId("status").textContent =
    `Filming${listens ? ", and listening for the call" : ""}. Leave this page open.`;
  if (hold_focus === isHeld) return;
  isHeld = hold_focus;
  setFocus();
}

/** There is no aim to give before the first picture has arrived, nor during a round. */
async function keepAiming() {
  const aim = document.hidden ? null : await fetchJson("aim").catch(() => null);
  showAim(byId("aim-outlines"), byId("aim"), aim);
  setTimeout(keepAiming, AIM_EVERY_MS);
}

/** The camera is lost whenever the page is put away. */
async function openCamera() {
  try {
    if (!video.srcObject?.active)
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    await video.play();
    notice("camera", "");
    if (isHeld) setFocus();
    return true;
  } catch (error) {
    notice("camera", `The camera could not be opened (${error.message}). Allow it, and try again.`);
    return false;
  }
}

byId("begin").onclick = async ({ target }) => {
  if (!video.requestVideoFrameCallback)
    return notice(
      "camera",
      "This browser cannot time its frames. Update it: an iPhone needs iOS 15.4.",
    );
  keepAwake();
  [byId("ways-to-stand").hidden, video.hidden] = [true, false];
  if (!(await openCamera()) || target.hidden) return;
  target.hidden = true;
  byId("status").textContent = "Filming. Leave this page open.";
  document.addEventListener("visibilitychange", () => document.hidden || openCamera());
  video.requestVideoFrameCallback(eachFrame);
  keepSending(heard);
  keepAiming();
};
byId("ways-to-stand").append(mounting());
addTools({ more: () => [mounting()] });
