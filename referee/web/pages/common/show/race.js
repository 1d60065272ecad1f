// A race plays by itself in the page's #race, slowly, and ends on its verdict.

import { cardChip } from "../cards.js";
import { button, byId, contestOf, el, playsOf, seatClass, span, withShortNames } from "../dom.js";
import { fetchJson, roundKey, roundPath } from "../server.js";
import { filmScreen, playOnce, SLOW_MOTION, showFrame, wait, wantsStillness } from "./film.js";
import { beep, say } from "./sound.js";

/** The frames after the landings are still being filmed when a race is first ruled. */
const FILMING_MS = 1200;
const VERDICT_MS = 3500;
const LEAD_S = 0.25;
const known = new Set();
let latest;
let next = null;
let isBusy = false;

function runner(round, { player, ruling }, isDecided) {
  const mark = isDecided && ruling === "stands" ? "✔ " : "";
  return span(`runner ${seatClass(round, player)}`, mark, player ?? "Somebody");
}

/** So that their order does not give the winner away. */
const bySeat = ({ players }, plays) =>
  plays.sort((a, b) => players.indexOf(a.player) - players.indexOf(b.player));

async function playRace({ key, id }) {
  const current = () => (latest && roundKey(latest) === key ? contestOf(latest, id) : null);
  await wait(FILMING_MS);
  if (!current()) return;
  // With no film, there is still the verdict.
  const frames = await fetchJson(`${roundPath(latest)}/plays/${id}/frames`).catch(() => []);
  if (!current()) return;
  const [stage, picture] = [byId("race"), filmScreen("The race, in slow motion")];
  const [runners, verdict] = [el("p", { className: "runners" }), el("p", { className: "verdict" })];
  const name = (isDecided) =>
    runners.replaceChildren(
      ...bySeat(latest, playsOf(latest, current())).map((p) => runner(latest, p, isDecided)),
    );
  const plays = playsOf(latest, current());
  const title = el("h2", {}, "A race for ", cardChip(plays[0].card));
  const skip = button("Skip", () => stage.replaceChildren(), "skip");
  name(false);
  verdict.setAttribute("aria-live", "polite");
  stage.replaceChildren(picture, el("div", {}, title, runners, verdict), skip);
  const [from, to] = [Math.min, Math.max].map((end) => end(...plays.flatMap((p) => p.landed)));
  const finish = frames.filter(({ time }) => time > from - LEAD_S && time < to + LEAD_S);
  if (!wantsStillness()) await playOnce(picture, finish, SLOW_MOTION);
  else if (finish.length) showFrame(picture, finish[Math.floor(finish.length / 2)]);
  if (current() && picture.isConnected) {
    name(true);
    verdict.textContent = withShortNames(current().said, latest.players);
    beep(660, 880);
    say(current().said);
    await wait(VERDICT_MS);
  }
  stage.replaceChildren();
}

async function playWaiting() {
  isBusy = true;
  while (next) {
    const race = next;
    next = null;
    await playRace(race);
  }
  isBusy = false;
}

/**
 * Races that were run before the page opened are not played. Of a flurry, the latest is next.
 * @param {DashboardState | RoomState} state
 */
export function followRaces({ round, phase }) {
  const isFirst = latest === undefined;
  latest = round;
  for (const { plays } of round?.contests.filter((contest) => contest.plays.length > 1) ?? []) {
    const keys = plays.map((id) => `${roundKey(round)}/${id}`);
    const isNew = !keys.some((key) => known.has(key));
    for (const key of keys) known.add(key);
    if (isNew && !isFirst && phase === "playing") next = { key: roundKey(round), id: plays[0] };
  }
  if (!isBusy) playWaiting();
}
