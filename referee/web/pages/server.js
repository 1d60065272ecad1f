// Talking to the referee.

import { el, fill } from "./dom.js";

const LOST = "The referee is not answering. Is it still running?";
const notices = new Map();

/** Shows a banner of one kind, or clears it when there is no text. */
export function notice(kind, text) {
  notices.set(kind, text);
  const shown = [...notices.values()].filter(Boolean);
  for (const place of document.querySelectorAll(".notices")) {
    fill(place, shown, () => shown.map((line) => el("p", {}, line)));
  }
}

export async function send(command, body = {}) {
  try {
    const response = await fetch(`api/${command}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const detail = response.ok ? "" : (await response.json()).detail;
    notice("refusal", typeof detail === "string" ? detail : "That needs a whole number.");
  } catch {
    notice("refusal", "That did not reach the referee. Try again.");
  }
}

/** Throws an Error whose message can be shown. */
export async function ask(path) {
  const response = await fetch(`api/${path}`).catch(() => Promise.reject(new Error(LOST)));
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail);
  return body;
}

export const roundPath = (round) => `matches/${round.match}/rounds/${round.number}`;

export function follow(onState) {
  const socket = new WebSocket(`ws://${location.host}/api/live`);
  let state = {};
  socket.onmessage = ({ data }) => {
    notice("lost", "");
    state = { ...state, ...JSON.parse(data) };
    onState(state);
  };
  socket.onclose = () => {
    notice("lost", LOST);
    setTimeout(() => follow(onState), 1000);
  };
}
