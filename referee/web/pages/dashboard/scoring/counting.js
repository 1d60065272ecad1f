// The camera counts what is dealt out: the Demon piles, or the centre for an audit.

import { byId, el, iconButton, render, seatClass, span, svg } from "../common/dom.js";
import { fetchJson, roundPath, send } from "../common/server.js";
import { edgeAt, placed, sizeOf } from "../picture.js";

const PAUSE_MS = 400;
/** About its width and height, as shares of the picture's. */
const BADGE = [0.17, 0.08];
const ADVICE = {
  count: "Deal what is left of your Demon pile out in front of your seat, face up or down.",
  audit: "Deal the centre's cards out face down, each deck in front of its own seat.",
};
/** `kept` are counts from earlier pictures. Once a count has been changed, the rest are `held`. */
let job = { shares: [] };
let latest;
let done;

const whatOf = (view) => (view === "count" ? "left" : "played");
const countOf = ({ player, cards, by = 0 }) => (job.kept.get(player) ?? 0) + cards.length + by;
/** No Demon pile but the caller's is likely to be empty, so nothing seen is no count. */
const counted = () =>
  job.shares.filter((share) => job.view === "audit" || countOf(share) || share.by === 0);

function badge(share) {
  const step = (by) => () => {
    if (countOf(share) + by < 0) return;
    Object.assign(share, { by: (share.by ?? 0) + by, sure: true });
    job.held = true;
    draw();
  };
  const count = [
    iconButton("−", `${share.player}: one fewer`, step(-1)),
    span("count"),
    iconButton("+", `${share.player}: one more`, step(1)),
  ];
  return el(
    "p",
    { className: `badge ${seatClass(latest.round, share.player)}` },
    span("name", share.player),
    ...count,
  );
}

/** A card's corners, and the places midway between them. */
const spotsOf = (card) =>
  card.flatMap((a) => card.map((b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]));

/** On the way from a seat to the middle, the first place where a badge hides no card. */
function clearPlace(hour, size) {
  const edge = edgeAt(hour, size);
  const corners = job.shares.flatMap((share) => share.cards.flatMap(spotsOf));
  const along = (inwards) => edge.map((share) => share + (0.5 - share) * inwards);
  const hides = (at, corner) =>
    BADGE.every(
      (side, axis) =>
        Math.abs(corner[axis] / size[axis] - side / 2 - at[axis] * (1 - side)) < side / 2 + 0.02,
    );
  const places = Array.from({ length: 15 }, (_, step) => along(step / 20));
  return places.find((at) => !corners.some((corner) => hides(at, corner))) ?? edge;
}

function draw() {
  const { round, camera } = latest;
  const outlines = ({ player, cards }) =>
    cards.map((corners) =>
      svg("polygon", { points: corners.join(" "), class: seatClass(round, player) }),
    );
  byId("dealt").replaceChildren(...job.shares.flatMap(outlines));
  render(byId("badges"), [job.key, job.look], () => job.shares.map(badge));
  for (const [index, share] of job.shares.entries()) {
    const [hour] = round.lines.find(({ name }) => name === share.player).hours;
    const tag = placed(byId("badges").children[index], clearPlace(hour, sizeOf(camera)));
    tag.querySelector(".count").textContent = `${countOf(share)}${share.sure ? "" : "?"}`;
  }
  const isUnsure = job.shares.some((share) => !share.sure && share.cards.length);
  const advice = job.isClearing ? "Kept. Clear those cards away, and deal more." : ADVICE[job.view];
  byId("count-again").textContent = job.isClearing ? "Count the next lot" : "Start again";
  byId("count-advice").textContent =
    job.fault ?? advice + (isUnsure ? " Check those marked ?" : "");
  byId("use-counts").disabled = !job.shares.some(countOf);
  byId("count-more").disabled = !job.shares.some((share) => share.cards.length);
  byId("count-more").hidden = job.view !== "audit";
  byId("count-again").hidden = !job.held && job.kept.size === 0;
  byId("only-new-label").hidden = job.view !== "count";
}

async function keepLooking() {
  const asked = job;
  if (asked.view && !asked.held && !document.hidden) {
    const path = `dealt?what=${whatOf(asked.view)}&only_new=${byId("only-new").checked}`;
    const found = await fetchJson(path).catch((error) => error);
    if (asked === job && !job.held) {
      const shares = found instanceof Error ? [] : found;
      const isSameSeats = shares.length === job.shares.length;
      if (isSameSeats)
        job.shares.forEach((share, index) => void Object.assign(share, shares[index]));
      else Object.assign(job, { shares, look: job.look + 1 });
      job.fault = found.message;
      draw();
    }
  }
  setTimeout(keepLooking, PAUSE_MS);
}

function begin(key, view, kept = new Map()) {
  job = { key, view, kept, shares: [], look: job.look + 1 || 0 };
  if (view) draw();
}

/** `onDone` is called when the counts have been taken. */
export function showCounting(state, view, onDone) {
  [latest, done] = [state, onDone];
  const key =
    view in ADVICE ? JSON.stringify([roundPath(state.round), view, state.round.caller]) : null;
  if (key !== job.key) begin(key, key && view);
}

const totals = () => counted().map((share) => [share.player, countOf(share)]);

byId("count-again").onclick = () => begin(job.key, job.view, job.isClearing ? job.kept : new Map());
byId("count-more").onclick = () => {
  job.kept = new Map(totals());
  for (const share of job.shares) Object.assign(share, { cards: [], by: 0, sure: true });
  Object.assign(job, { held: true, isClearing: true });
  draw();
};
byId("use-counts").onclick = async () => {
  const body = { what: whatOf(job.view), counts: Object.fromEntries(totals()) };
  const isAudit = job.view === "audit";
  if ((await send(`${roundPath(latest.round)}/count`, body)) && isAudit) done();
};
keepLooking();
