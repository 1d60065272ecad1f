// Talking to the referee.

import { el, fill } from "./dom.js";

const LOST = "The referee is not answering. Is it still running?";
const REFUSAL_MS = 8000;
const notices = new Map();
let refusalTimer;

/** Shows a banner of one kind, or clears it when there is no text. */
export function notice(kind, text) {
  notices.set(kind, text);
  const shown = [...notices.values()].filter(Boolean);
  for (const place of document.querySelectorAll(".notices")) {
    fill(place, shown, () => shown.map((line) => el("p", {}, line)));
  }
}

export function complain(error) {
  notice("refusal", error.message);
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => notice("refusal", ""), REFUSAL_MS);
}

/** Throws an Error whose message can be shown. */
export async function ask(path, request = {}) {
  const response = await fetch(`/api/${path}`, request).catch(() => null);
  if (!response) throw new Error(LOST);
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  const body = isJson ? await response.json() : { detail: await response.text() };
  if (!response.ok) throw Object.assign(new Error(body.detail), { status: response.status });
  return body;
}

/** Gives the answer, or shows the refusal and gives null. */
export async function send(command, body = {}) {
  const headers = { "Content-Type": "application/json" };
  try {
    const answer = await ask(command, { method: "POST", headers, body: JSON.stringify(body) });
    notice("refusal", "");
    return answer;
  } catch (error) {
    complain(error);
    return null;
  }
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
    ask("state").catch((error) => notice("lost", error.message));
    setTimeout(() => follow(onState), 1000);
  };
}
