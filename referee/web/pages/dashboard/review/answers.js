// The buttons by which the table answers a question, or overrules the camera. Each settles one thing.

import { button, el, playsOf, span } from "../common/dom.js";
import { cardPicker, nextDoubt, plainAnswers, whose } from "../common/doubts.js";
import { roundPath, send } from "../common/server.js";

const owners = (post, play, names) =>
  names.map((player) => post(player, play, "owner", { player }));

const noPlay = (post, play, label) => post(label, play, "answer", { about: "touch", yes: false });

/** @param {RoundView} round */
function doubtAnswers(round, post, play, doubt) {
  if (doubt === "player" || doubt === "unseen") {
    const likeliestFirst = [...new Set([...play.candidates, ...round.players])];
    return [...owners(post, play, likeliestFirst), noPlay(post, play, "Nobody: no card landed")];
  }
  return plainAnswers(round, post, play, doubt);
}

/** @param {RoundView} round */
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

/** @param {RoundView} round */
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
    cardPicker(round, post, play),
  );
}

/**
 * Every card on that pile goes with it, and so does every question about them.
 * @param {RoundView} round
 */
function dropPile(round, { at, card_px }, done) {
  const drop = () => send(`${roundPath(round)}/pile-role`, { at, card_px, foundation: false });
  const label = "Drop this pile: it is a player's own";
  return card_px
    ? span(
        "",
        button(label, () => drop().then(done), "quiet"),
      )
    : "";
}

/**
 * `done` is called when an answer has been taken.
 * @param {RoundView} round
 */
export function answers(round, contest, done = () => {}) {
  const plays = playsOf(round, contest);
  const post = (label, play, verb, body) =>
    button(label, () => send(`${roundPath(round)}/plays/${play.id}/${verb}`, body).then(done));
  const { play, doubt } = nextDoubt(plays);
  return [
    ...(play ? doubtAnswers(round, post, play, doubt) : verdictAnswers(round, post, plays)),
    ...plays.map((one) => corrections(round, post, one)),
    dropPile(round, plays[0], done),
  ];
}
