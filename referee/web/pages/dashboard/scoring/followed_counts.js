// In the count step, the Demon piles that need no dealing out, since the camera followed them.

import { byId, el, render, seatClass, span, stepButton } from "../common/dom.js";
import { edgeAt, placed } from "../common/places.js";
import { roundKey, roundPath, send } from "../common/server.js";
import { sizeOf } from "../picture.js";

/** @type {RoundView} */
let latest;
/** By name, counts that have been sent and not yet shown, so that two quick taps are two cards. */
const sent = new Map();
/** Each count waits for the last, which might otherwise arrive after it and stand. */
let lastSent = Promise.resolve(null);

export const followedLines = ({ lines, caller }) =>
  lines.filter(({ name, in_pile }) => in_pile !== null && name !== caller);

/** @param {RoundView} round */
function badge(round, { name }) {
  const step = (by) => async () => {
    const line = latest.lines.find((one) => one.name === name);
    const left = (sent.get(name) ?? line.left) + by;
    if (left < 0 || left > line.demon_pile) return;
    sent.set(name, left);
    const body = { what: "left", counts: { [name]: left } };
    const path = `${roundPath(latest)}/count`;
    lastSent = lastSent.then(() => send(path, body));
    if (!(await lastSent)) sent.delete(name);
  };
  return el(
    "p",
    { className: `badge ${seatClass(round, name)}` },
    span("name", name),
    stepButton("−", `${name}: one fewer`, step(-1)),
    span("count"),
    stepButton("+", `${name}: one more`, step(1)),
    span("source"),
  );
}

/** @param {DashboardState} state */
export function showFollowedCounts({ round, camera }, view) {
  latest = round;
  const lines = view === "count" ? followedLines(round) : [];
  if (!lines.length) sent.clear();
  const key = lines.map(({ name }) => [roundKey(round), name]);
  render(byId("followed"), key, () => lines.map((line) => badge(round, line)));
  for (const [index, { name, hours, left, followed }] of lines.entries()) {
    if (sent.get(name) === left) sent.delete(name);
    const tag = placed(byId("followed").children[index], edgeAt(hours[0], sizeOf(camera)));
    tag.querySelector(".count").textContent = left;
    tag.querySelector(".source").textContent = followed ? "by camera" : "corrected";
  }
}
