// The feed of rulings, the questions that the referee has for the table, and the freeze.

import { answers } from "./answers.js";
import {
  button,
  byId,
  cardChip,
  clock,
  contestOf,
  el,
  fill,
  patch,
  playsOf,
  seatClass,
} from "./dom.js";
import { openReview } from "./review.js";

let latest;

const time = (round, seconds) => el("span", { className: "time" }, clock(round, seconds));

function playLine(round, play) {
  const className = `name ${seatClass(round, play.player)}`;
  const who = el("span", { className }, play.player ?? "Somebody");
  const line = button("", () => openReview(latest, play.id), "play");
  line.append(time(round, play.landed[1]), cardChip(play.card), el("span", {}, who, " ", play.why));
  return line;
}

function gapLine(round, [from, to]) {
  const text = `The camera saw nothing for ${(to - from).toFixed(1)} s`;
  return el("li", { className: "play too_close" }, time(round, from), el("span", {}, text));
}

export function showFeed({ round }) {
  if (round === latest) return;
  latest = round;
  const { plays, gaps } = round ?? { plays: [], gaps: [] };
  const line = (play) => el("li", { className: play.ruling }, playLine(round, play));
  patch(
    byId("feed"),
    [
      ...plays.map((play) => [[round.number, play], () => line(play), play.landed[1]]),
      ...gaps.map((gap) => [[round.number, gap], () => gapLine(round, gap), gap[0]]),
    ].sort((a, b) => b[2] - a[2]),
  );
}

function questionItem(round, contest) {
  const play = playsOf(round, contest).find((one) => !one.sure);
  const look = button("Replay", () => openReview(latest, play.id), "primary");
  return el(
    "li",
    {},
    playLine(round, play),
    el("p", { className: "actions" }, play.question, look),
    el("p", { className: "actions" }, ...answers(round, contest)),
  );
}

export function showQuestions({ round }) {
  const open = (round?.contests ?? []).filter((c) => playsOf(round, c).some((play) => !play.sure));
  byId("asking").hidden = open.length === 0;
  fill(byId("questions"), [round?.number, open.map((contest) => playsOf(round, contest))], () =>
    open.map((contest) => questionItem(round, contest)),
  );
}

let speaker;

function whistle() {
  speaker ??= new AudioContext();
  for (const start of [0, 0.3, 0.6]) {
    const tone = new OscillatorNode(speaker, { frequency: 1480, type: "triangle" });
    tone.connect(speaker.destination);
    tone.start(speaker.currentTime + start);
    tone.stop(speaker.currentTime + start + 0.2);
  }
}

export function showFreeze({ round, freeze }) {
  const banner = byId("freeze");
  if (freeze !== null && banner.hidden) whistle();
  banner.hidden = freeze === null;
  if (banner.hidden) return;
  const plays = playsOf(round, contestOf(round, freeze));
  const names = plays.map((play) => play.player).join(" and ");
  fill(banner, plays, () => [
    el("strong", {}, "Freeze!"),
    cardChip(plays[0].card),
    el("span", {}, `${names}: too close to call`),
    button("See the replay", () => openReview(round, freeze)),
  ]);
}
