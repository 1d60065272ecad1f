// The buttons by which the table answers a question, or overrules the camera. Each settles one thing.

import { cardName } from "../common/cards.js";
import { button, el, playsOf, span } from "../common/dom.js";
import { answersTo, cardPicker } from "../common/doubts.js";
import { roundPath, send } from "../common/server.js";

const whose = ({ player, card }) => `${player ? `${player}'s` : "the"} ${cardName(card)}`;

/** @param {RoundView} round */
function verdictAnswers(round, post, plays) {
  const settle = (label, winners) =>
    post(label, plays[0].id, "settle", { winners: winners.map((play) => play.id) });
  const standing = plays.filter((play) => play.ruling === "stands");
  if (plays.length === 1) {
    const overturn = standing.length ? "Overturn: it does not score" : "Overturn: it scores";
    return [settle("Uphold", standing), settle(overturn, standing.length ? [] : plays)];
  }
  const first = (player) => {
    const verdict = player === standing[0]?.player ? "Uphold: " : "Overturn: ";
    const label = `${standing.length === 1 ? verdict : ""}${player} first`;
    return post(label, plays[0].id, "first", { player });
  };
  const racers = plays.map((play) => play.player);
  const players = racers.includes(null) ? [...racers, ...round.players] : racers;
  return [
    ...[...new Set(players)].filter(Boolean).map(first),
    settle("Nobody: play it again", []),
    ...(round.both_may_stay ? [settle("Both stay", plays)] : []),
  ];
}

/**
 * Every card on that pile goes with it, and so does every question about them.
 * @param {RoundView} round
 */
function dropPile(round, { at, card_px }, done) {
  const drop = () => send(`${roundPath(round)}/pile-role`, { at, card_px, foundation: false });
  const label = "Drop this pile: it is a player's own";
  return card_px
    ? el(
        "p",
        {},
        button(label, () => drop().then(done), "quiet"),
      )
    : "";
}

/** @param {RoundView} round */
function corrections(round, post, play) {
  const owner = (player) => post(player, play.id, "owner", { player });
  return el(
    "details",
    { className: "corrections" },
    el("summary", {}, `It was not ${whose(play)}`),
    span(
      "actions",
      span("hint", "It was played by"),
      ...round.players.filter((name) => name !== play.player).map(owner),
    ),
    cardPicker(round, (card) => post("", play.id, "card", { card })),
    span(
      "actions",
      post("No card landed", play.id, "answer", { about: "touch", yes: false }),
      post("That is their own card", play.id, "own-card"),
    ),
  );
}

/**
 * `done` is called when an answer has been taken.
 * @param {RoundView} round
 * @param {ContestView} contest
 */
export function answers(round, contest, done = () => {}) {
  const plays = playsOf(round, contest);
  const post = (label, play, verb, body) =>
    button(label, () => send(`${roundPath(round)}/plays/${play}/${verb}`, body).then(done));
  return [
    ...(contest.asks ? answersTo(contest.asks, round, post) : verdictAnswers(round, post, plays)),
    ...plays.map((one) => corrections(round, post, one)),
    dropPile(round, plays[0], done),
  ];
}
