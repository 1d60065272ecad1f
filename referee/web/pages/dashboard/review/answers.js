// The buttons by which the table has the last word on a play or a race.

import { button, playsOf, span } from "../common/dom.js";
import { roundPath, send } from "../common/server.js";

function raceAnswers(round, plays, settle) {
  const standing = plays.filter((play) => play.ruling === "stands");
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

/** `done` is called when an answer has been taken. */
export function answers(round, contest, done = () => {}) {
  const plays = playsOf(round, contest);
  const post = (label, play, verb, body) =>
    button(label, () => send(`${roundPath(round)}/plays/${play.id}/${verb}`, body).then(done));
  const settle = (label, winners) =>
    post(label, plays[0], "settle", { winners: winners.map((play) => play.id) });
  const owners = (play, names) => names.map((player) => post(player, play, "decide", { player }));
  const otherwise = (play, names) =>
    span("actions", span("hint", "Or it scores for:"), ...owners(play, names));
  const nobody = (play) => post("Nobody", play, "decide", { player: null });
  const unowned = plays.find((play) => !play.sure && play.ruling !== "too_close");
  if (unowned) {
    const whose =
      plays.length > 1 ? `${unowned.player ?? "Somebody"}'s card scores for:` : "It scores for:";
    const likeliestFirst = [...new Set([...unowned.candidates, ...round.players])];
    return [span("hint", whose), ...owners(unowned, likeliestFirst), nobody(unowned)];
  }
  if (plays.length > 1) {
    const standing = plays.filter((play) => play.ruling === "stands");
    const others = round.players.filter((name) => !plays.some((play) => play.player === name));
    const reassigned =
      standing.length === 1 && others.length ? [otherwise(standing[0], others)] : [];
    return [...raceAnswers(round, plays, settle), ...reassigned];
  }
  const [play] = plays;
  const stands = play.ruling === "stands";
  const others = round.players.filter((name) => name !== play.player);
  return [
    settle("Uphold", stands ? plays : []),
    settle(stands ? "Overturn: it does not score" : "Overturn: it scores", stands ? [] : plays),
    otherwise(play, others),
  ];
}
