// The doubtful plays, one at a time, each with its replay going round.

import {
  button,
  byId,
  cardChip,
  clock,
  contestOf,
  el,
  playsOf,
  render,
  withSigns,
} from "../common/dom.js";
import { fetchJson, roundKey, roundPath } from "../common/server.js";
import { answers, questionOf } from "../review/answers.js";
import { pauseAfter } from "../review/frame_player.js";
import { openReview } from "../review/review.js";

let showing;
let timer;
let latest;

function loop(frames, index = 0) {
  byId("loop").src = `data:image/jpeg;base64,${frames[index].jpeg}`;
  timer = setTimeout(() => loop(frames, (index + 1) % frames.length), pauseAfter(frames, index));
}

async function showFilm(path) {
  if (path === showing) return;
  showing = path;
  clearTimeout(timer);
  byId("loop").hidden = true;
  byId("no-loop").textContent = "Fetching the frames…";
  const frames = path && (await fetchJson(path).catch((error) => error));
  if (!path || path !== showing) return;
  byId("loop").hidden = frames instanceof Error;
  byId("no-loop").textContent = frames.message ?? "";
  if (frames.length) loop(frames);
}

function question(round, contest) {
  const plays = playsOf(round, contest);
  const asked = questionOf(plays);
  const left = round.questions.length;
  return [
    el(
      "p",
      { className: "hint" },
      cardChip(plays[0].card),
      ` at ${clock(round, plays[0].landed[1])}`,
      left > 1 ? `, and ${left - 1} more after this` : "",
    ),
    el("h2", {}, asked ?? `${contest.challenger} challenges this play.`),
    el("p", { className: "hint" }, `As it stands: ${withSigns(contest.verdict)}`),
    el("div", { className: "answers" }, ...answers(round, contest)),
    el(
      "p",
      {},
      button("Look frame by frame", () => openReview(latest, plays[0].id), "quiet"),
    ),
  ];
}

export function showQuestions({ round }, view) {
  latest = round;
  if (view !== "questions") return showFilm(null);
  const contest = contestOf(round, round.questions[0]);
  const key = [roundKey(round), playsOf(round, contest), round.questions.length];
  render(byId("question"), key, () => question(round, contest));
  showFilm(`${roundPath(round)}/plays/${round.questions[0]}/frames?slot=${round.slot}`);
}
