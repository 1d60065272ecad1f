// The feed of rulings, and the questions that the referee has for the table.

import { button, byId, cardChip, clock, el, fill, seatClass } from "./dom.js";
import { send } from "./server.js";

const time = (state, seconds) => el("span", { className: "time" }, clock(state, seconds));

function playLine(state, play) {
  const who = el(
    "span",
    { className: `name ${seatClass(state, play.player)}` },
    play.player ?? "Somebody",
  );
  return [time(state, play.landed[1]), cardChip(play.card), el("span", {}, who, " ", play.why)];
}

function gapLine(state, [from, to]) {
  const text = `The camera saw nothing for ${(to - from).toFixed(1)} s`;
  return el("li", { className: "too_close" }, time(state, from), el("span", {}, text));
}

export function showFeed(state) {
  const { plays, gaps } = state.round ?? { plays: [], gaps: [] };
  fill(byId("feed"), [plays, gaps], () =>
    [
      ...plays.map((p) => [p.landed[1], el("li", { className: p.ruling }, ...playLine(state, p))]),
      ...gaps.map((gap) => [gap[0], gapLine(state, gap)]),
    ]
      .sort(([a], [b]) => b - a)
      .map(([, line]) => line),
  );
}

const answer = (label, play, player) =>
  button(label, () => send("decide", { play: play.id, player }));

function questionItem(state, play, rival) {
  const isTie = play.ruling === "too_close" && play.player && rival?.player;
  const answers = isTie
    ? [play, rival].map((one) => answer(one.player, one, one.player))
    : [...state.players.map(({ name }) => answer(name, play, name)), answer("Nobody", play, null)];
  return el(
    "li",
    {},
    el("p", { className: "play" }, ...playLine(state, play)),
    el("p", {}, play.question, isTie ? "" : " It scores for:"),
    el("p", { className: "actions" }, ...answers),
  );
}

export function showQuestions(state) {
  const plays = state.round?.plays ?? [];
  const rivalOf = (play) => plays.find((other) => other.id === play.rival);
  const askedOnce = (play) => play.ruling !== "too_close" || play.id < play.rival;
  const open = plays.filter((play) => !play.sure && askedOnce(play));
  byId("asking").hidden = open.length === 0;
  fill(byId("questions"), open, () => open.map((play) => questionItem(state, play, rivalOf(play))));
}
