// What a scored round ends on: the board, or the podium.

import { result } from "../standings.js";
import { board, leadInWords } from "./board.js";
import { podium } from "./podium.js";
import { beep, say } from "./sound.js";

const announced = new Set();

/**
 * It is counted up and called out once, and again only if a correction changes the news.
 * @param {MatchView} match
 */
export function results(match) {
  const rounds = match.sides[0].rounds.length;
  const news = result(match) || leadInWords(match, rounds);
  const key = `${match.match}/${rounds}/${match.winners}`;
  const isNews = !announced.has(key);
  announced.add(key);
  if (isNews) {
    beep(...(match.is_over ? [523, 659, 784, 1047] : [523, 784]));
    say(news);
  }
  return match.is_over ? podium(match) : board(match, rounds - 1, rounds, isNews);
}
