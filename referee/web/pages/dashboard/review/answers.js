// The buttons by which the table answers a question, or overrules the camera. Each settles one thing.

import { button, cardName, el, isRed, playsOf, span } from "../common/dom.js";
import { roundPath, send } from "../common/server.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
/** In the order of asking, since an early answer can make a later question needless. */
const QUESTIONS = {
  touch: (card) => `Did ${card} touch the pile?`,
  own_pile: (card) => `Was ${card} played to the centre, and not to a player's own pile?`,
  card: (_, bare) => `Was it the ${bare}?`,
  unseen: (_, bare) => `The ${bare} was never in view. Who played it?`,
  player: (_, bare, which) => `Whose was the ${which}${bare}?`,
  foul: (card) => `Was ${card} a misplay?`,
  taken_back: (card) => `Was ${card} taken back?`,
  call: (card) => `Was ${card} down before the call?`,
};

function nextDoubt(plays) {
  for (const doubt of Object.keys(QUESTIONS)) {
    const play = plays.find(({ doubts }) => doubts.includes(doubt));
    if (play) return { play, doubt };
  }
  return {};
}

const whose = ({ player, card }) => `${player ? `${player}'s` : "the"} ${cardName(card)}`;

/** The one thing that `answers` will settle, if anything is in doubt. */
export function questionOf(plays) {
  const { play, doubt } = nextDoubt(plays);
  if (!play) return plays.find(({ question }) => question)?.question;
  const which = plays.length > 1 ? `${["first", "second"][plays.indexOf(play)] ?? "later"} ` : "";
  return QUESTIONS[doubt](whose(play), cardName(play.card), which);
}

const owners = (post, play, names) =>
  names.map((player) => post(player, play, "owner", { player }));

const noPlay = (post, play, label) => post(label, play, "answer", { about: "touch", yes: false });

function cardPicker(post, play) {
  const cards = [..."SHDC"].flatMap((suit) => RANKS.map((rank) => rank + suit));
  const pick = (card) =>
    Object.assign(post(cardName(card), play, "card", { card }), {
      className: isRed(card) ? "card red" : "card",
    });
  return el("div", { className: "card-picker" }, ...cards.map(pick));
}

function doubtAnswers(round, post, play, doubt) {
  if (doubt === "player" || doubt === "unseen") {
    const likeliestFirst = [...new Set([...play.candidates, ...round.players])];
    return [...owners(post, play, likeliestFirst), noPlay(post, play, "Nobody: no card landed")];
  }
  if (doubt === "card") {
    const picker = Object.assign(cardPicker(post, play), { hidden: true });
    const no = button("No", () => picker.removeAttribute("hidden"));
    return [post("Yes", play, "card", { card: play.card }), no, picker];
  }
  const say = (label, yes) => post(label, play, "answer", { about: doubt, yes });
  return [say("Yes", true), say("No", false)];
}

function verdictAnswers(round, post, plays) {
  const settle = (label, winners) =>
    post(label, plays[0], "settle", { winners: winners.map((play) => play.id) });
  const standing = plays.filter((play) => play.ruling === "stands");
  if (plays.length === 1) {
    const overturn = standing.length ? "Overturn: it does not score" : "Overturn: it scores";
    return [settle("Uphold", standing), settle(overturn, standing.length ? [] : plays)];
  }
  const label = (play) => {
    const first = `${play.player ?? "Somebody"} first`;
    if (standing.length !== 1) return first;
    return `${play === standing[0] ? "Uphold" : "Overturn"}: ${first}`;
  };
  return [
    ...plays.map((play) => settle(label(play), [play])),
    settle("Nobody: play it again", []),
    ...(round.both_may_stay ? [settle("Both stay", plays)] : []),
  ];
}

function corrections(round, post, play) {
  const others = round.players.filter((name) => name !== play.player);
  return el(
    "details",
    { className: "corrections" },
    el("summary", {}, `It was not ${whose(play)}`),
    span(
      "actions",
      span("hint", "It was played by"),
      ...owners(post, play, others),
      noPlay(post, play, "No card landed"),
    ),
    cardPicker(post, play),
  );
}

/** `done` is called when an answer has been taken. */
export function answers(round, contest, done = () => {}) {
  const plays = playsOf(round, contest);
  const post = (label, play, verb, body) =>
    button(label, () => send(`${roundPath(round)}/plays/${play.id}/${verb}`, body).then(done));
  const { play, doubt } = nextDoubt(plays);
  return [
    ...(play ? doubtAnswers(round, post, play, doubt) : verdictAnswers(round, post, plays)),
    ...plays.map((one) => corrections(round, post, one)),
  ];
}
