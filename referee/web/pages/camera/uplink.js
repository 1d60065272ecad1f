// Sending packets to the referee, in order, whatever the Wi-Fi does.

import { fetchJson, notice } from "./common/server.js";

const HEADER_BYTES = 13;
const MOST_BATCH_BYTES = 300_000;
const [PATIENCE_MS, RETRY_MS] = [15_000, 500];
/** How long the oldest packet has waited when the link is keeping up, is not, and has stalled. */
const [KEEPING_UP_MS, BEHIND_MS, MOST_BEHIND_MS] = [250, 500, 8000];
const [FIRST_SHARE, LEAST_SHARE, RATE_EVERY_MS] = [0.5, 0.06, 1000];
let [waiting, wake] = [[], () => {}];
let [share, ratedAt, lagThen, worstLag] = [FIRST_SHARE, 0, 0, 0];

const lagMs = () => (waiting.length ? performance.now() - waiting[0].queuedAt : 0);

/** When it is, new frames are left out, and the referee sees a gap. */
export const isBehind = () => lagMs() > MOST_BEHIND_MS;

/** The share of the full bit rate that the link can take. It falls quickly, and rises slowly. */
export function rateShare() {
  const [now, lag] = [performance.now(), lagMs()];
  worstLag = Math.max(worstLag, lag);
  if (now - ratedAt >= RATE_EVERY_MS) {
    if (lag > BEHIND_MS && lag > lagThen - KEEPING_UP_MS)
      share = Math.max(LEAST_SHARE, share * 0.6);
    else if (worstLag < KEEPING_UP_MS) share = Math.min(1, share * 1.15);
    [ratedAt, lagThen, worstLag] = [now, lag, 0];
  }
  return share;
}

export function enqueue(codec, ms, data) {
  const packet = new Uint8Array(HEADER_BYTES + data.length);
  const header = new DataView(packet.buffer);
  header.setFloat64(0, ms, true);
  header.setUint8(8, codec);
  header.setUint32(9, data.length, true);
  packet.set(data, HEADER_BYTES);
  waiting.push({ ms, packet, queuedAt: performance.now() });
  wake();
}

async function post(path, body) {
  const headers = { "Content-Type": "application/octet-stream" };
  const control = new AbortController();
  const timer = setTimeout(() => control.abort(), PATIENCE_MS);
  try {
    return await fetchJson(path, { method: "POST", headers, body, signal: control.signal });
  } finally {
    clearTimeout(timer);
  }
}

/** Small, so that it gets through a slow link in time. */
function batch() {
  let bytes = 0;
  return waiting.filter(({ packet }, index) => {
    bytes += packet.length;
    return index === 0 || bytes <= MOST_BATCH_BYTES;
  });
}

/** `heard` is given each of the referee's answers. */
export async function keepSending(heard) {
  let [ticket, isInDoubt] = [null, false];
  for (;;) {
    try {
      if (!ticket) {
        ({ ticket } = await post("connect"));
        waiting = [];
      }
      if (waiting.length === 0) await new Promise((done) => (wake = done));
      // After a lost answer, an empty batch asks what got there, so that nothing is sent twice.
      const sent = isInDoubt ? [] : batch();
      const body = await new Blob(sent.map(({ packet }) => packet)).arrayBuffer();
      const answer = await post(`frames?ticket=${ticket}`, body);
      waiting = waiting.slice(sent.length).filter(({ ms }) => ms > answer.last_ms + 0.001);
      isInDoubt = false;
      heard(answer);
      notice("lost", "");
    } catch (error) {
      if (error.status) ticket = null;
      isInDoubt = true;
      notice("lost", error.message);
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }
}
