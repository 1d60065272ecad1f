// A match that was scored from one film, with its rounds on a line to be moved, split and joined.

import { button, byId, clock, placeInSpan } from "../common/dom.js";
import { fetchJson, send, showError } from "../common/server.js";
import { showMatch } from "../scoring/match.js";
import { showFinish } from "./finish.js";
import { followJob, timeLeft } from "./job.js";

const [dialog, video, slider] = ["evening", "video", "film-time"].map(byId);

let film;

const now = () => Number(slider.value);
const time = (seconds) => clock({ started_s: 0 }, seconds);
const endOf = ([, stop]) => stop ?? film.seconds;
const path = () => `matches/${film.match}/film`;

/** What each button would make of the rounds at the chosen time, if it can do anything there. */
function changes() {
  const [{ rounds }, at] = [film, now()];
  const inside = rounds.findIndex((round) => round[0] <= at && at <= endOf(round));
  const next = rounds.findIndex((round) => at < endOf(round));
  const last = rounds.filter(([began]) => began < at).length - 1;
  const put = (index, count, ...parts) => [
    ...rounds.slice(0, index),
    ...parts,
    ...rounds.slice(index + count),
  ];
  const [began, stop] = rounds[inside] ?? [];
  const isBetween = inside >= 0 && began < at && at < endOf(rounds[inside]);
  const added = last + 1;
  return {
    "begin-here": next >= 0 && [
      `Start round ${next + 1} here`,
      put(next, 1, [at, rounds[next][1]]),
    ],
    "end-here": last >= 0 && [`End round ${last + 1} here`, put(last, 1, [rounds[last][0], at])],
    "split-here":
      inside >= 0
        ? isBetween && [`Split round ${inside + 1} here`, put(inside, 1, [began, at], [at, stop])]
        : ["Add a round from here", put(added, 0, [at, rounds[added]?.[0] ?? null])],
    "join-next": rounds[last + 1] &&
      last >= 0 && [
        `Join rounds ${last + 1} and ${last + 2}`,
        put(last, 2, [rounds[last][0], rounds[last + 1][1]]),
      ],
    "drop-round": inside >= 0 &&
      rounds.length > 1 && [`Round ${inside + 1} is no round`, put(inside, 1)],
  };
}

function showTime() {
  slider.ariaValueText = time(now());
  if (byId("span-actions").disabled) return;
  byId("span-advice").textContent = `At ${time(now())}`;
  for (const [id, change] of Object.entries(changes())) {
    const onclick = () => move(change[1]);
    Object.assign(byId(id), { hidden: !change, textContent: change?.[0] ?? "", onclick });
  }
  byId("undo-spans").hidden = !film.earlier;
}

function showStill() {
  const still = byId("film-still");
  const src = `/api/${path()}/still?at=${Math.max(0, Math.min(now(), film.seconds - 0.2))}`;
  if (!still.hidden && still.complete && !still.src.endsWith(src)) still.src = src;
}

function seek(seconds) {
  slider.value = seconds;
  if (video.hidden) showStill();
  else video.currentTime = seconds;
  showTime();
}

async function load(match) {
  const [found, scores] = await Promise.all(
    ["/film", ""].map((part) => fetchJson(`matches/${match}${part}`)),
  );
  film = { ...found, seconds: found.seconds ?? Math.max(...found.rounds.flat()) + 60 };
  slider.max = film.seconds;
  byId("evening-title").textContent = scores.title ?? "A film";
  const mark = (round, index) => {
    const span = button(index + 1, () => seek(round[0]));
    span.ariaLabel = `Round ${index + 1}, ${time(round[0])} to ${time(endOf(round))}`;
    return placeInSpan(span, [round[0], endOf(round)], [0, film.seconds]);
  };
  byId("spans").replaceChildren(...film.rounds.map(mark));
  showFinish(film, scores, refresh);
  showMatch(byId("evening-match"), scores, { mayRename: true, changed: refresh, isGuided: true });
  showTime();
}

const refresh = () => load(film.match).catch(showError);

async function move(rounds, undo = false) {
  byId("span-actions").disabled = true;
  if (await send(path(), { rounds, undo, replace: false })) {
    const { fault, warnings = [] } = await followJob(({ seconds_left }) => {
      byId("span-advice").textContent = `Refereeing again. ${timeLeft(seconds_left)}`;
    });
    if (fault) showError(new Error(fault));
    byId("evening-warnings").textContent = warnings.join(" ");
  }
  byId("span-actions").disabled = false;
  await refresh();
}

export async function openEvening(match, warnings = []) {
  slider.value = 0;
  try {
    await load(match);
  } catch (error) {
    return showError(error);
  }
  byId("evening-warnings").textContent = warnings.join(" ");
  byId("cutting").open = false;
  dialog.showModal();
}

function showVideo() {
  if (!byId("cutting").open) return video.pause();
  byId("film-still").hidden = true;
  Object.assign(video, { hidden: false, src: `/api/${path()}/video` });
  byId("span-actions").scrollIntoView({ block: "nearest" });
}

/** A browser plays fewer kinds of film than the referee reads, and some as sound alone. */
function useStills() {
  if (!dialog.open) return;
  video.hidden = true;
  byId("film-still").hidden = false;
  showStill();
}

video.onerror = useStills;
video.onloadedmetadata = () => video.videoWidth || useStills();
video.ontimeupdate = () => {
  if (video.seeking) return;
  slider.value = video.currentTime;
  showTime();
};
byId("film-still").onload = showStill;
slider.oninput = () => seek(now());
byId("undo-spans").onclick = () => move(film.earlier, true);
byId("cutting").ontoggle = showVideo;
for (const id of ["round", "review"])
  byId(id).addEventListener("close", () => dialog.open && refresh());
dialog.addEventListener("close", () => {
  video.removeAttribute("src");
  video.load();
});
