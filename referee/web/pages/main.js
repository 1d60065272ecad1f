import { showDecks } from "./decks.js";
import { byId, contestOf } from "./dom.js";
import "./history.js";
import { showPictures, showPiles, showSeats } from "./picture.js";
import { followReview, openReview } from "./review.js";
import { showFeed, showFreeze, showQuestions } from "./rulings.js";
import { showSheet, showTally } from "./scores.js";
import { follow, notice, send } from "./server.js";
import { addSeatRow, typedSeats } from "./setup.js";
import { showTimeline } from "./timeline.js";

const LATELY_S = 6;
let latest;

const needsSeats = () => latest.players.length === 0;

function status({ phase, number, camera }) {
  if (phase === "ready") return `Watching ${camera.name}`;
  if (phase !== "playing") return `Round ${number}: ${phase === "scored" ? "scored" : "counting"}`;
  return camera.film_ended
    ? "The film has ended. Press Demon! for the caller to score the round."
    : `Round ${number}: playing`;
}

/** Opens a pile's last play, unless there was a contested one just before it. */
function challenge(pile) {
  const { round } = latest;
  const plays = round?.plays.filter((play) => play.pile === pile) ?? [];
  const lately = plays.filter((play) => plays.at(-1).landed[1] - play.landed[1] < LATELY_S);
  const play = lately.findLast(({ id }) => contestOf(round, id).contested) ?? plays.at(-1);
  if (play) openReview(round, play.id);
}

function show(state) {
  const isFirst = !latest;
  latest = state;
  const { phase, players, camera, round } = state;
  document.body.dataset.phase = phase;
  byId("status").textContent = status(state);
  byId("start").hidden = phase === "playing" || phase === "counting";
  byId("start").textContent = phase === "ready" ? "Start round" : "Start next round";
  byId("stop").hidden = phase !== "playing";
  byId("false-call").hidden = !round?.caller;
  byId("setup").hidden = !needsSeats();
  byId("rulings").hidden = needsSeats();
  notice("camera", camera.trouble);
  notice("recording", state.recording_trouble);
  showSeats(
    needsSeats() ? typedSeats() : players.map(({ name, hours }) => ({ name, hours })),
    camera.size,
  );
  for (const part of [showTally, showSheet, showFreeze, showDecks]) part(state);
  if (!byId("review").open) {
    showPiles(state, challenge);
    showTimeline(byId("timeline"), round, openReview);
    showQuestions(state);
    showFeed(state);
  }
  followReview(state);
  if (isFirst && round && location.hash === "#review") openReview(round);
}

byId("start").onclick = () => send("start", needsSeats() ? { seats: typedSeats() } : {});
byId("stop").onclick = () => send("call", { player: null });
byId("false-call").onclick = () => send("false-call");
byId("add-seat").onclick = addSeatRow;
byId("seat-rows").oninput = () => show(latest);
byId("review").addEventListener("close", () => show(latest));
addSeatRow();
addSeatRow();
follow(show);
showPictures();
