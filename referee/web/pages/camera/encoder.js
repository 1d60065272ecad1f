// Turning pictures into packets: as video where the browser can, and otherwise as JPEG.

import { notice } from "./common/server.js";

const [H264, VP8, JPEG] = [0, 1, 2];
const KEY_EVERY = 30;
const MOST_QUEUED = 3;
/** Each second, when the Wi-Fi takes all that it is given. */
const [BITS_A_PIXEL, JPEG_BITS_A_PIXEL] = [4, 16];

/** `emit` is given the codec, the time in ms and the bytes. */
async function asVideo({ width, height }, emit) {
  const common = {
    width,
    height,
    framerate: 30,
    bitrate: BITS_A_PIXEL * width * height,
    latencyMode: "realtime",
  };
  const choices = [
    [H264, { ...common, codec: "avc1.420028", avc: { format: "annexb" } }],
    [VP8, { ...common, codec: "vp8" }],
  ];
  for (const [codec, config] of window.VideoEncoder ? choices : []) {
    if (!(await VideoEncoder.isConfigSupported(config)).supported) continue;
    const output = (chunk) => {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      emit(codec, chunk.timestamp / 1000, bytes);
    };
    const encoder = new VideoEncoder({ output, error: () => {} });
    let [count, configured] = [0, null];
    const encode = (canvas, ms, share) => {
      if (encoder.encodeQueueSize >= MOST_QUEUED) return;
      if (share !== configured) {
        encoder.configure({ ...config, bitrate: Math.round(share * config.bitrate) });
        configured = share;
      }
      const frame = new VideoFrame(canvas, { timestamp: Math.round(ms * 1000) });
      encoder.encode(frame, { keyFrame: count++ % KEY_EVERY === 0 });
      frame.close();
    };
    const isBroken = () => encoder.state === "closed";
    return { encode, isBroken, close: () => isBroken() || encoder.close() };
  }
  return null;
}

/** A slow link gets coarser pictures, and then fewer. */
function asJpeg({ width, height }, emit) {
  let [last, queued, dueMs, bytes] = [Promise.resolve(), 0, 0, 0];
  const encode = (canvas, ms, share) => {
    if (queued >= MOST_QUEUED || ms < dueMs) return;
    const worthMs = (8000 * bytes) / (share * JPEG_BITS_A_PIXEL * width * height);
    dueMs = Math.max(dueMs, ms - 100) + worthMs;
    queued++;
    const blob = new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.3 + 0.45 * share));
    last = last
      .then(async () => {
        const data = new Uint8Array(await (await blob).arrayBuffer());
        bytes = data.length;
        emit(JPEG, ms, data);
      })
      .catch((error) => notice("encoder", `A frame could not be sent: ${error.message}`))
      .then(() => queued--);
  };
  return { encode, isBroken: () => false, close: () => {} };
}

export const encoderFor = async (canvas, emit, mayBeVideo) =>
  (mayBeVideo && (await asVideo(canvas, emit))) || asJpeg(canvas, emit);
