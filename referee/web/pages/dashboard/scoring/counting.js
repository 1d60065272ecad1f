// The camera counts what is dealt out: the Demon piles, or the centre for an audit.

import { byId, el, listed, render, seatClass, span, stepButton, svg } from "../common/dom.js";
import { edgeAt, placed } from "../common/places.js";
import { fetchJson, roundKey, roundPath, send } from "../common/server.js";
import { sizeOf } from "../picture.js";
import { followedLines } from "./followed_counts.js";

const PAUSE_MS = 400;
/** About its width and height, as shares of the picture's. */
const BADGE = [0.17, 0.08];
const ADVICE = {
  count: ({ pile, suit }) =>
    `Deal what is left of your ${pile} out in front of your seat${suit === "suit" ? ", or fan it face up" : ""}.`,
  audit: () => "Deal the centre's cards out face down, each deck in front of its own seat.",
};
const IGNORED = {
  count: "Ignore cards that lay there at the call",
  audit: "Ignore leftovers, and cards that lay there at the call",
};
/**
 * A job for each view of the round, which outlasts a change of view or a reload. `kept` are counts
 * from earlier lots. A share that has been corrected is `held`; the camera goes on with the others.
 */
let jobs = JSON.parse(sessionStorage.getItem("counts")) ?? {};
let job = { shares: [] };
/** @type {DashboardState} */
let latest;
let done;

const whatOf = (view) => (view === "count" ? "left" : "played");
const countOf = ({ player, cards, by = 0 }) =>
  (new Map(job.kept).get(player) ?? 0) + cards.length + by;
/** No Demon pile but the caller's is likely to be empty, so nothing seen is no count. */
const counted = () =>
  job.shares.filter((share) => job.view === "audit" || countOf(share) || share.by === 0);

/** With no caller yet, the one player who has nothing left. */
function proposedCaller() {
  const { caller, lines } = latest.round;
  const hasNone = ({ name, left }) =>
    left === null && !job.shares.some((share) => share.player === name && countOf(share));
  const empty = lines.filter(hasNone);
  return job.view === "count" && !caller && empty.length === 1 && lines.length > 1
    ? empty[0].name
    : null;
}

/**
 * Those whose piles were followed have nothing to deal out.
 * @param {RoundView} round
 */
function adviceOf(round) {
  const advice = ADVICE[job.view](round.words);
  if (job.view !== "count" || !round.lines.some(({ in_pile }) => in_pile !== null)) return advice;
  const others = round.lines.filter(
    ({ name, in_pile }) => in_pile === null && name !== round.caller,
  );
  return others.length
    ? `${listed(others.map(({ name }) => name))}: ${advice} The camera followed the others.`
    : `The camera followed every ${round.words.pile}. Correct any count that is wrong.`;
}

function badge(share) {
  const step = (by) => () => {
    if (countOf(share) + by < 0) return;
    Object.assign(share, { by: (share.by ?? 0) + by, sure: true, held: true });
    draw();
  };
  const count = [
    stepButton("−", `${share.player}: one fewer`, step(-1)),
    span("count"),
    stepButton("+", `${share.player}: one more`, step(1)),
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
  const advice = job.isClearing ? "Kept. Clear those cards away, and deal more." : adviceOf(round);
  byId("count-again").textContent = job.isClearing ? "Count the next lot" : "Start again";
  byId("count-advice").textContent =
    job.fault ?? advice + (isUnsure ? " Check those marked ?" : "");
  const caller = proposedCaller();
  byId("use-counts").textContent = `Use these counts${caller ? `: ${caller} called` : ""}`;
  byId("use-counts").disabled =
    !job.shares.some(countOf) && !(caller && followedLines(round).length);
  byId("count-more").disabled = !job.shares.some((share) => share.cards.length);
  byId("count-more").hidden = job.view !== "audit";
  byId("count-again").hidden = !job.shares.some((share) => share.held) && job.kept.length === 0;
  byId("only-new-label").textContent = IGNORED[job.view];
  sessionStorage.setItem("counts", JSON.stringify(jobs));
}

/** Each share is changed in place, since its badge's buttons hold on to it. */
function take(found) {
  const old = new Map(job.shares.map((share) => [share.player, share]));
  if (found.length !== old.size || found.some(({ player }) => !old.has(player))) job.look++;
  job.shares = found.map((share) => {
    const before = old.get(share.player);
    return before?.held ? before : Object.assign(before ?? {}, share);
  });
}

async function keepLooking() {
  const asked = job;
  if (asked.view && !asked.isClearing && !document.hidden) {
    const path = `dealt?what=${whatOf(asked.view)}&only_new=${byId("only-new").checked}`;
    const found = await fetchJson(path).catch((error) => error);
    if (asked === job && !job.isClearing) {
      job.fault = found.message;
      // Counts may come under a new name before the page has heard of it, or under the old after.
      const isKnown = ({ player }) => latest.round.players.includes(player);
      if (!job.fault && found.every(isKnown)) take(found);
      draw();
    }
  }
  setTimeout(keepLooking, PAUSE_MS);
}

/** A false call ends a job, since the next call is at another time. */
const keyOf = (round, view) => JSON.stringify([roundKey(round), round.call?.latest, view]);

function begin(key, view, kept = []) {
  job = { key, view, kept, shares: [], look: Date.now() };
  jobs[key] = job;
  followNames(latest.round);
  draw();
}

/** Shares go by name, so they must follow a player who is renamed. */
function followNames({ lines }) {
  const now = Object.fromEntries(lines.map(({ id, name }) => [id ?? name, name]));
  for (const one of Object.values(jobs)) {
    const names = new Map(Object.entries(one.names ?? {}).map(([id, was]) => [was, now[id]]));
    one.names = { ...one.names, ...now };
    if ([...names].every(([was, is]) => !is || was === is)) continue;
    for (const share of one.shares) share.player = names.get(share.player) ?? share.player;
    one.kept = one.kept.map(([player, count]) => [names.get(player) ?? player, count]);
    one.look++;
  }
}

export const hasCounts = (round) =>
  Object.keys(ADVICE).some((view) => {
    const one = jobs[keyOf(round, view)];
    return one?.kept.length || one?.shares.some((share) => share.held || share.cards.length);
  });

/**
 * `onDone` is called when the counts have been taken.
 * @param {DashboardState} state
 */
export function showCounting(state, view, onDone) {
  [latest, done] = [state, onDone];
  const { phase, round } = state;
  if (phase === "playing") jobs = {};
  if (round) followNames(round);
  if (!(view in ADVICE)) {
    job = { shares: [] };
    return;
  }
  const key = keyOf(round, view);
  if (!jobs[key]) return begin(key, view);
  const isCounted = ({ player }) =>
    round.players.includes(player) && (view === "audit" || player !== round.caller);
  if (job === jobs[key] && job.shares.every(isCounted)) return;
  job = Object.assign(jobs[key], { shares: jobs[key].shares.filter(isCounted), look: Date.now() });
  draw();
}

const totals = () => counted().map((share) => [share.player, countOf(share)]);

byId("count-again").onclick = () => begin(job.key, job.view, job.isClearing ? job.kept : []);
byId("count-more").onclick = () => {
  Object.assign(job, { kept: totals(), isClearing: true });
  for (const share of job.shares) Object.assign(share, { cards: [], by: 0, sure: true });
  draw();
};
/** A count that differs from one already given goes by itself, so that the table is asked. */
byId("use-counts").onclick = async () => {
  const [{ round }, what] = [latest, whatOf(job.view)];
  const isClash = (total) => {
    const [player, count] = total;
    const line = round.lines.find(({ name }) => name === player);
    const given = what === "played" && !line.tallied ? null : line[what];
    return given !== null && given !== count;
  };
  const use = (counts) =>
    send(`${roundPath(round)}/count`, { what, counts: Object.fromEntries(counts), replace: false });
  const caller = proposedCaller();
  const all = totals().filter(([player]) => player !== caller);
  if (caller && !(await send(`${roundPath(round)}/caller`, { player: caller }))) return;
  if (!(await use(all.filter((count) => !isClash(count))))) return;
  for (const count of all.filter(isClash)) await use([count]);
  if (what === "played") done();
};
keepLooking();
