// A phone as the table's camera.

import { byId } from "./common/dom.js";
import { notice } from "./common/server.js";
import { encoderFor } from "./encoder.js";
import { enqueue, isBehind, keepSending } from "./uplink.js";

const WANTED = { facingMode: "environment", width: 1920, height: 1080, frameRate: 30 };
const video = byId("view");
// Drawn on a canvas, a frame is upright however the phone is held.
const canvas = document.createElement("canvas");
let [encoder, mayBeVideo, isHeld] = [null, true, false];

async function take(now, { captureTime }) {
  const [width, height] = [video.videoWidth & ~1, video.videoHeight & ~1];
  if (encoder?.isBroken()) {
    mayBeVideo = false;
    notice(
      "encoder",
      "This phone's video encoder failed. It sends JPEG, which needs faster Wi-Fi.",
    );
  }
  if (!encoder || encoder.isBroken() || width !== canvas.width || height !== canvas.height) {
    encoder?.close();
    encoder = await encoderFor(Object.assign(canvas, { width, height }), enqueue, mayBeVideo);
  } else if (!isBehind()) {
    canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0);
    encoder.encode(canvas, captureTime ?? now);
  }
}

function eachFrame(now, about) {
  take(now, about).finally(() => video.requestVideoFrameCallback(eachFrame));
}

/** Only some browsers let a page hold the focus. */
function heard({ hold_focus }) {
  if (hold_focus === isHeld) return;
  isHeld = hold_focus;
  const advanced = [{ focusMode: isHeld ? "manual" : "continuous" }];
  video.srcObject
    .getVideoTracks()[0]
    .applyConstraints({ advanced })
    .catch(() => notice("focus", "This phone cannot hold its focus, so hands may blur the cards."));
}

/** The lock and the camera are both lost whenever the page is put away. */
async function wakeUp() {
  if (!video.srcObject?.active)
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
  await video.play();
  const lock = await navigator.wakeLock?.request("screen").catch(() => null);
  notice(
    "awake",
    lock ? "" : "This phone may go to sleep. Turn its auto-lock off for the evening.",
  );
}

byId("begin").onclick = async ({ target }) => {
  try {
    await wakeUp();
  } catch (error) {
    return notice(
      "camera",
      `The camera could not be opened (${error.message}). Allow it, and try again.`,
    );
  }
  notice("camera", "");
  target.hidden = true;
  byId("status").textContent = "Filming. Leave this page open.";
  document.onvisibilitychange = () => document.hidden || wakeUp();
  video.requestVideoFrameCallback(eachFrame);
  keepSending(heard);
};
