// Sending packets to the referee, in order, whatever the Wi-Fi does.

import { fetchJson, notice } from "./common/server.js";

const HEADER_BYTES = 13;
const MOST_WAITING_BYTES = 6e6;
const [PATIENCE_MS, RETRY_MS] = [5000, 500];
let [waiting, bytes, wake] = [[], 0, () => {}];

/** When it is, new frames are left out, and the referee sees a gap. */
export const isBehind = () => bytes > MOST_WAITING_BYTES;

export function enqueue(codec, ms, data) {
  const packet = new Uint8Array(HEADER_BYTES + data.length);
  const header = new DataView(packet.buffer);
  header.setFloat64(0, ms, true);
  header.setUint8(8, codec);
  header.setUint32(9, data.length, true);
  packet.set(data, HEADER_BYTES);
  waiting.push(packet);
  bytes += packet.length;
  wake();
}

function post(path, body) {
  const headers = { "Content-Type": "application/octet-stream" };
  return fetchJson(path, {
    method: "POST",
    headers,
    body,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

/** `heard` is given each of the referee's answers. */
export async function keepSending(heard) {
  let ticket;
  for (;;) {
    try {
      if (!ticket) {
        ({ ticket } = await post("connect"));
        [waiting, bytes] = [[], 0];
      }
      if (waiting.length === 0) await new Promise((done) => (wake = done));
      const [count, body] = [waiting.length, await new Blob(waiting).arrayBuffer()];
      heard(await post(`frames?ticket=${ticket}`, body));
      waiting.splice(0, count);
      bytes -= body.byteLength;
      notice("lost", "");
    } catch (error) {
      if (error.status) ticket = null;
      notice("lost", error.message);
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }
}
