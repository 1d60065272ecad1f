// A player's phone.

import {
  button,
  byId,
  cardChip,
  el,
  render,
  renderList,
  seatClass,
  signed,
  span,
  withSigns,
} from "./common/dom.js";
import { send, subscribe } from "./common/server.js";
import { result, standingItems } from "./common/standings.js";

const form = byId("count");
let latest;

function showJoining({ player, free }) {
  const join = (name) =>
    button(name, async () => (await send("join", { player: name })) && location.reload());
  const none = el("p", {}, "No name is free. Ask the host to add or free yours.");
  byId("joining").hidden = player !== null;
  render(byId("names"), free, () => (free.length ? free.map(join) : [none]));
}

function status({ phase, round, match, countdown }) {
  if (phase === "ready") return "Waiting for the first round";
  if (countdown !== null) return countdown ? `Ready… ${countdown}` : "Go!";
  const stopped = round.caller ? `${round.caller} called Demon` : "stopped";
  return result(match) || `Round ${round.number}: ${phase === "playing" ? phase : stopped}`;
}

function showCount({ phase, round }, line) {
  const wanted = {
    played: line && !round.watched && !line.tallied,
    left: line && line.left === null && line.name !== round.caller,
  };
  form.hidden = phase !== "counting" || !(wanted.played || wanted.left);
  if (form.hidden) return form.reset();
  for (const [name, isWanted] of Object.entries(wanted)) {
    form.elements[name].disabled = form.elements[name].parentNode.hidden = !isWanted;
  }
}

function playItem(round, play) {
  const challenge = async ({ currentTarget }) => {
    if (await send("challenge", { round: round.number, play: play.id })) {
      currentTarget.disabled = true;
      currentTarget.append(span("hint", "challenged"));
    }
  };
  const line = button(cardChip(play.card), challenge, "play");
  line.append(span("", `${play.player ?? "Somebody"} ${withSigns(play.why)}`));
  return el("li", {}, line);
}

/** The list holds still while it is open, so that a tap lands on the play that was meant. */
function showPlays({ round }) {
  renderList(
    byId("plays"),
    round.plays.map((play) => [[round.number, play], () => playItem(round, play)]),
  );
}

function show(state) {
  const { player, phase, round, match } = state;
  const line = round?.lines.find(({ name }) => name === player);
  if (round?.number !== latest?.round?.number) byId("challenging").open = false;
  latest = state;
  document.body.className = line ? seatClass(round, player) : "";
  byId("me").textContent = player ?? "Referee";
  byId("status").textContent = status(state);
  byId("call").hidden = !line || phase !== "playing";
  byId("own").hidden = !line || !(round.watched || line.score);
  byId("figure").textContent = line ? signed(line.score?.total ?? line.played) : "";
  const unit = line?.played === 1 ? "card played" : "cards played";
  byId("sum").textContent = line?.score ? signed(line.score.sum) : unit;
  byId("challenging").hidden = !line || round.plays.length === 0;
  byId("so-far").hidden = !player || !match?.forms.length;
  showJoining(state);
  showCount(state, line);
  if (!match) return;
  if (!byId("challenging").open) showPlays(state);
  byId("aim").textContent = match.aim;
  render(byId("standings"), match, () => standingItems(match));
}

byId("call").onclick = () => send("call");
byId("challenging").ontoggle = () => latest.round && showPlays(latest);
form.onsubmit = (event) => {
  event.preventDefault();
  const counts = [...new FormData(form)].map(([name, value]) => [name, Number(value)]);
  send("count", { round: latest.round.number, ...Object.fromEntries(counts) });
};
subscribe(show);
