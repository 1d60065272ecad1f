// Sending this device's microphone to the referee, for as long as the table wants it.

import { fetchJson, notice } from "./server.js";

// A browser's own cleaning takes a shout for noise, or turns it down.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

let isWanted = false;
let opened = Promise.resolve(null);

async function open() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
  const context = new AudioContext();
  await context.audioWorklet.addModule("/common/sound_worklet.js");
  const node = new AudioWorkletNode(context, "parts");
  const page = `${Math.random()}`;
  let isSending = false;
  const waiting = [];
  node.port.onmessage = async ({ data }) => {
    waiting.push(data);
    if (isSending) return;
    isSending = true;
    while (waiting.length) {
      const { at, samples } = waiting.shift();
      const query = new URLSearchParams({ page, rate: context.sampleRate.toFixed(), at });
      const headers = { "Content-Type": "application/octet-stream" };
      // The table's screen says so if no sound gets there.
      await fetchJson(`sound?${query}`, { method: "POST", headers, body: samples }).catch(() =>
        waiting.splice(0),
      );
    }
    isSending = false;
  };
  context.createMediaStreamSource(stream).connect(node).connect(context.destination);
  context.resume();
  return { stream, context };
}

function close(microphone) {
  for (const track of microphone?.stream.getTracks() ?? []) track.stop();
  microphone?.context.close();
  return null;
}

function refuse({ message }) {
  notice(
    "microphone",
    `The microphone could not be opened (${message}). Allow it, and choose it again.`,
  );
  return null;
}

export function useMicrophone(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  notice("microphone", "");
  opened = opened.then(wanted ? () => open().catch(refuse) : close);
}

// Some browsers start no sound until the page is touched.
document.addEventListener("click", () => opened.then((one) => one?.context.resume()));
