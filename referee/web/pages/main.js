import { showDecks } from "./decks.js";
import { byId } from "./dom.js";
import { showPictures, showPiles, showSeats } from "./picture.js";
import { showFeed, showQuestions } from "./rulings.js";
import { showSheet, showTally } from "./scores.js";
import { follow, notice, send } from "./server.js";
import { addSeatRow, typedSeats } from "./setup.js";

let latest;

const needsSeats = () => latest.players.length === 0;

function status({ phase, number, camera }) {
  if (phase === "ready") return `Watching ${camera.name}`;
  if (phase !== "playing") return `Round ${number}: ${phase === "scored" ? "scored" : "counting"}`;
  return camera.film_ended
    ? "The film has ended. Press Demon! for the caller to score the round."
    : `Round ${number}: playing`;
}

function show(state) {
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
  showSeats(
    needsSeats() ? typedSeats() : players.map(({ name, hours }) => ({ name, hours })),
    camera.size,
  );
  for (const part of [showPiles, showTally, showSheet, showQuestions, showFeed, showDecks]) {
    part(state);
  }
}

byId("start").onclick = () => send("start", needsSeats() ? { seats: typedSeats() } : {});
byId("stop").onclick = () => send("call", { player: null });
byId("false-call").onclick = () => send("false-call");
byId("add-seat").onclick = addSeatRow;
byId("seat-rows").oninput = () => show(latest);
addSeatRow();
addSeatRow();
follow(show);
showPictures();
