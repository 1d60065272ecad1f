// Talking to the referee.

import { el, render } from "./dom.js";

const LOST = "The referee is not answering. Is it still running?";
const REFUSAL_MS = 8000;
const notices = new Map();
let refusalTimer;
let lastEdit = Promise.resolve();
let socket = null;
let follower;

/** Shows a banner of one kind, or clears it when there is no text. */
export function notice(kind, text) {
  notices.set(kind, text);
  const shown = [...notices.values()].filter(Boolean);
  for (const place of document.querySelectorAll(".notices")) {
    render(place, shown, () => shown.map((line) => el("p", {}, line)));
  }
}

export function showError(error) {
  notice("refusal", error.message);
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => notice("refusal", ""), REFUSAL_MS);
}

/** Throws an Error whose message can be shown. */
export async function fetchJson(path, request = {}) {
  return jsonOf(await reach(path, request));
}

/** Throws as `fetchJson` does. */
export async function fetchFile(path) {
  const response = await reach(path);
  if (!response.ok) await jsonOf(response);
  const name = response.headers.get("Content-Disposition").split("filename=")[1];
  return new File([await response.blob()], name, { type: response.headers.get("Content-Type") });
}

async function reach(path, request) {
  const response = await fetch(`api/${path}`, request).catch(() => null);
  if (!response) throw new Error(LOST);
  return response;
}

async function jsonOf(response) {
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  const body = isJson ? await response.json() : { detail: await response.text() };
  if (!response.ok)
    throw Object.assign(new Error(body.detail), { status: response.status, confirm: body.confirm });
  return body;
}

async function post(command, body) {
  const headers = { "Content-Type": "application/json" };
  try {
    const answer = await fetchJson(command, { method: "POST", headers, body });
    notice("refusal", "");
    return answer;
  } catch (error) {
    if (!error.confirm) showError(error);
    else if (confirm(error.message))
      return post(command, JSON.stringify({ ...JSON.parse(body), replace: true }));
    return null;
  }
}

/** Goes after any edits. Gives the answer, or shows the refusal and gives null. With
 * `replace: false` in the body, the table is asked before anything is overwritten. */
export function send(command, body = {}) {
  const text = JSON.stringify(body);
  return lastEdit.then(() => post(command, text));
}

/**
 * Sends a change that the page already shows, and that the next change builds on. News from before
 * it would undo it, so the page hears none until every edit is answered, and then starts afresh.
 */
export function edit(command, body) {
  socket?.close();
  socket = null;
  const answer = send(command, body);
  lastEdit = answer;
  answer.then(() => lastEdit === answer && connect());
  return answer;
}

/** Like `fetchJson`, but never older than the page's last edit. */
export async function fetchAfterEdits(path) {
  const before = lastEdit;
  const answer = await before.then(() => fetchJson(path));
  return before === lastEdit ? answer : fetchAfterEdits(path);
}

export const roundPath = (round) => `matches/${round.match}/rounds/${round.number}`;

/** A cancelled round's path is used again, but never its key. */
export const roundKey = (round) => `${round.match}/${round.slot}`;

function connect() {
  const own = new WebSocket(new URL("api/live", location).href.replace("http", "ws"));
  let state = {};
  socket = own;
  own.onmessage = ({ data }) => {
    if (socket !== own) return;
    notice("lost", "");
    state = { ...state, ...JSON.parse(data) };
    follower(state);
  };
  own.onclose = () => {
    if (socket !== own) return;
    fetchJson("state").catch((error) => notice("lost", error.message));
    setTimeout(() => socket === own && connect(), 1000);
  };
}

export function subscribe(onState) {
  follower = onState;
  connect();
}
