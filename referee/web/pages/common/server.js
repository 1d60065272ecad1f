// Talking to the referee.

import { el, render } from "./dom.js";

const LOST = "The referee is not answering. Is it still running?";
const REFUSAL_MS = 8000;
const notices = new Map();
let refusalTimer;
let lastEdit = Promise.resolve();
let follower;
let whenLockedOut;
/** All that the socket has said, or null until it has spoken. */
let state = null;
/** How many edits await an answer, and the revision of the last that was taken. */
let [unanswered, editedRevision] = [0, 0];
let isEdited = false;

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

/** Gives the answer and its revision. A refusal goes to `onRefusal`, and its answer is null. */
async function post(command, body, onRefusal) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await reach(command, { method: "POST", headers, body });
    const answer = await jsonOf(response);
    notice("refusal", "");
    return { answer, revision: Number(response.headers.get("Referee-Revision")) };
  } catch (error) {
    if (!error.confirm) onRefusal(error);
    else if (confirm(error.message))
      return post(command, JSON.stringify({ ...JSON.parse(body), replace: true }), onRefusal);
    return { answer: null, revision: 0 };
  }
}

function postAfterEdits(command, body, onRefusal) {
  const text = JSON.stringify(body);
  return lastEdit.then(() => post(command, text, onRefusal));
}

/** Goes after any edits. Gives the answer, or shows the refusal and gives null. With
 * `replace: false` in the body, the table is asked before anything is overwritten. */
export const send = (command, body = {}) =>
  postAfterEdits(command, body, showError).then(({ answer }) => answer);

/**
 * Sends a change that the page already shows, and that the next change builds on. News from before
 * it would undo it, so the page is shown no state until one has the revision of its last edit.
 */
export function edit(command, body, onRefusal = showError) {
  unanswered++;
  isEdited = true;
  const answered = postAfterEdits(command, body, onRefusal).then(({ answer, revision }) => {
    unanswered--;
    editedRevision = revision || editedRevision;
    setTimeout(showState);
    return answer;
  });
  lastEdit = answered;
  return answered;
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

/** After an edit every part of the state is new, so that the page redraws what was refused. */
function showState() {
  if (!state || unanswered || state.revision < editedRevision) return;
  if (isEdited) state = structuredClone(state);
  isEdited = false;
  follower(state);
}

/** A referee that has been restarted counts its revisions from 0 again. */
function connect() {
  const socket = new WebSocket(new URL("api/live", location.href).href.replace("http", "ws"));
  [state, editedRevision] = [null, 0];
  socket.onmessage = ({ data }) => {
    notice("lost", "");
    state = { ...state, ...JSON.parse(data) };
    showState();
  };
  socket.onclose = () => {
    fetchJson("state").catch((error) =>
      error.status === 403 && whenLockedOut ? whenLockedOut() : notice("lost", error.message),
    );
    setTimeout(connect, 1000);
  };
}

/** `onLockedOut` is called if the page's secret has ended. */
export function subscribe(onState, onLockedOut = undefined) {
  [follower, whenLockedOut] = [onState, onLockedOut];
  connect();
}
