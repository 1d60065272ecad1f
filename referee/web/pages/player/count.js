// This player's own count: giving it, correcting it, and saying that they went out.

import { byId } from "./common/dom.js";
import { roundKey, send, showError } from "./common/server.js";
import { requestInWords } from "./common/standings.js";

const form = byId("count");
/** @type {PhoneState} */
let latest;
let isCorrecting = false;

/** An earlier round that lacks this player's count comes before the latest. */
const roundToCount = ({ owed, round, phase }) => owed ?? (phase === "playing" ? null : round);
const ownLine = (state) => roundToCount(state)?.lines.find(({ name }) => name === state.player);
const keyOf = (state) => state && roundToCount(state) && roundKey(roundToCount(state));

/** @param {PhoneState} state */
function showRequests({ match, player }) {
  const own = (match?.requests ?? []).filter((request) => request.player === player);
  const asked = own.map((request) => `${requestInWords(request)}.`).join(" ");
  byId("requested").textContent = asked && `${asked} It is on the table's screen.`;
}

/** @param {PhoneState} state */
export function showCount(state) {
  if (keyOf(state) !== keyOf(latest)) {
    isCorrecting = false;
    form.reset();
  }
  latest = state;
  const [round, line] = [roundToCount(state), ownLine(state)];
  const isCaller = line?.name === round?.caller;
  const wanted = {
    played: line && !round.watched && (isCorrecting || !line.tallied),
    left: line && (isCorrecting || line.left === null) && !isCaller,
    kings: line && (line.wants_kings || (isCorrecting && round.asks_kings)),
  };
  form.hidden = !Object.values(wanted).includes(true);
  byId("correct").hidden = !line || (round.watched && isCaller) || !form.hidden;
  showRequests(state);
  if (form.hidden) return form.reset();
  byId("count-title").textContent = `Your count for round ${round.number}`;
  byId("left-label").textContent = `Left in your ${round.words.pile}`;
  byId("kings-label").textContent = `${round.words.last}s you played`;
  byId("went-out").hidden = isCaller || (round.caller !== null && !isCorrecting);
  for (const [name, isWanted] of Object.entries(wanted)) {
    form.elements[name].disabled = form.elements[name].parentNode.hidden = !isWanted;
  }
}

async function tell(command, body) {
  if (!(await send(command, { round: roundToCount(latest).number, ...body }))) return;
  isCorrecting = false;
  showCount(latest);
}

byId("correct").onclick = () => {
  isCorrecting = true;
  showCount(latest);
  const line = ownLine(latest);
  for (const input of form.querySelectorAll("input:enabled")) input.value = line[input.name] ?? "";
};
byId("went-out").onclick = () => tell("went-out");
form.onsubmit = (event) => {
  event.preventDefault();
  const empty = [...form.querySelectorAll("input:enabled")].find(({ value }) => value === "");
  if (empty) {
    empty.focus();
    return showError(new Error("Type a number in each box."));
  }
  const counts = [...new FormData(form)].map(([name, value]) => [name, Number(value)]);
  tell("count", { correcting: isCorrecting, ...Object.fromEntries(counts) });
};
