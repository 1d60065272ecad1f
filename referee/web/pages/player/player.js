// A player's phone.

import { keepAwake } from "./common/awake.js";
import { cardChip } from "./common/cards.js";
import {
  button,
  byId,
  el,
  listed,
  render,
  renderList,
  seatClass,
  signed,
  span,
} from "./common/dom.js";
import "./common/fit.js";
import { addTools } from "./common/help.js";
import { send, subscribe } from "./common/server.js";
import { behind, lacks, result, standingItems } from "./common/standings.js";
import "./common/taps.js";
import { showCount } from "./count.js";
import { showOwnRound } from "./own_round.js";
import { showQuestion } from "./question.js";

/** @type {PhoneState} */
let latest;

/** @param {PhoneState} state */
function showJoining({ player, free, waiting }) {
  const join = (name) =>
    button(name, async () => (await send("join", { player: name })) && location.reload());
  const none = el(
    "p",
    {},
    "No name is free. Play a card, and your seat is found. Or ask the host.",
  );
  byId("joining").hidden = player !== null;
  byId("waiting").textContent = waiting
    ? `This phone is another player's already. To be ${waiting}, ask at the table's screen.`
    : "";
  render(byId("names"), free, () => (free.length ? free.map(join) : [none]));
}

/** @param {PhoneState} state */
function status({ phase, round, match, countdown }) {
  if (phase === "ready") return "Waiting for the first round";
  if (countdown !== null) return countdown ? `Ready… ${countdown}` : "Go!";
  const stopped = round.caller ? `${round.caller} called ${round.words.call}` : "stopped";
  return (
    ((match.is_over || match.level) && result(match)) ||
    `Round ${round.number}: ${phase === "playing" ? phase : stopped}`
  );
}

/**
 * Nothing, for a pile that the camera is not following or whose count people have given.
 * @param {PhoneState} state
 */
function showPile({ phase, round }, line) {
  const isShown = line && (phase === "playing" || (line.followed && line.name !== round.caller));
  const left = isShown ? line.in_pile : null;
  const whose = phase === "playing" ? "" : ", by the camera";
  render(byId("in-pile"), [left, whose, round?.words], () =>
    left === null ? [] : [el("strong", {}, left), ` left in your ${round.words.pile}${whose}`],
  );
}

/** @param {PhoneState} state */
function showStarting({ player, phase, ready, match }) {
  const isBetween = phase === "ready" || (phase === "scored" && !match.due);
  const readyFor = match?.is_over ? "Ready for a new match" : "Ready";
  byId("starting").hidden = !player || !isBetween;
  byId("ready").textContent = ready.includes(player) ? "Not ready" : readyFor;
  byId("start").textContent = match?.is_over ? "Start it now" : "Start now";
  byId("who-is-ready").textContent = ready.length
    ? `Ready: ${listed(ready)}. It starts when everyone is.`
    : "";
}

/** @param {PhoneRound} round */
function playItem(round, play) {
  const challenge = async ({ currentTarget }) => {
    if (await send("challenge", { round: round.number, play: play.id })) {
      currentTarget.disabled = true;
      currentTarget.append(span("hint", "challenged"));
    }
  };
  const line = button(cardChip(play.card), challenge, "play");
  line.append(span("", `${play.player ?? "Somebody"} ${play.said}`));
  return el("li", {}, line);
}

/**
 * The list holds still while it is open, so that a tap lands on the play that was meant.
 * @param {PhoneState} state
 */
function showPlays({ round }) {
  renderList(
    byId("plays"),
    round.plays.map((play) => [[round.slot, play], () => playItem(round, play)]),
  );
}

/** @param {PhoneState} state */
function show(state) {
  const { player, phase, round, match } = state;
  const line = round?.lines.find(({ name }) => name === player);
  if (round?.slot !== latest?.round?.slot) byId("challenging").open = false;
  latest = state;
  if (player) keepAwake();
  document.body.className = line ? seatClass(round, player) : "";
  byId("me").textContent = player ?? "Referee";
  byId("status").textContent = behind(state) || status(state);
  byId("call").hidden = !line || phase !== "playing";
  byId("call").textContent = `${(round ?? state).words.call}!`;
  byId("own").hidden = !line || !(round.watched || line.score);
  byId("figure").textContent = line ? signed(line.score?.total ?? line.played) : "";
  const unit = line?.played === 1 ? "card played" : "cards played";
  const sum = line?.score ? signed(line.score.sum) : unit;
  byId("sum").textContent = [sum, ...(line?.queries ?? [])].join(". ");
  byId("challenging").hidden = !line || round.plays.length === 0;
  byId("so-far").hidden = !player || !match?.sides.some((side) => side.rounds[0] !== null);
  showJoining(state);
  showPile(state, line);
  showCount(state);
  showStarting(state);
  showQuestion(state);
  showOwnRound(state);
  byId("naming").hidden = !player || Boolean(match?.winners.length);
  byId("listening").hidden = !state.listening;
  if (!match) return;
  if (!byId("challenging").open) showPlays(state);
  byId("lacks").textContent = lacks(match);
  byId("aim").textContent = match.aim;
  render(byId("standings"), match, () => standingItems(match));
}

byId("call").onclick = () => send("call");
byId("challenging").ontoggle = () => latest.round && showPlays(latest);
byId("ready").onclick = () => send("ready", { ready: !latest.ready.includes(latest.player) });
byId("start").onclick = () => send("start");
byId("own-name").onsubmit = async (event) => {
  event.preventDefault();
  if (await send("name", Object.fromEntries(new FormData(byId("own-name")))))
    byId("naming").open = false;
};
addTools({ words: () => latest?.words });
subscribe(show);
