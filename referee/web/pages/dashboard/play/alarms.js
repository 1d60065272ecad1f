// What interrupts the table: the countdown, a freeze and a challenge.

import { button, byId, cardChip, contestOf, el, listed, playsOf, render } from "../common/dom.js";
import { openReview } from "../review/review.js";

let speaker;
let counted = null;

function sound(frequency, ...starts) {
  speaker ??= new AudioContext();
  for (const start of starts) {
    const tone = new OscillatorNode(speaker, { frequency, type: "triangle" });
    tone.connect(speaker.destination);
    tone.start(speaker.currentTime + start);
    tone.stop(speaker.currentTime + start + 0.2);
  }
}

function showCountdown({ countdown, round, setup }) {
  if (countdown === counted) return;
  counted = countdown;
  byId("countdown").hidden = countdown === null;
  if (countdown === null) return;
  sound(countdown ? 520 : 1040, 0);
  const handicaps = round.lines
    .filter((line) => line.demon_pile !== setup.rules.demon_pile)
    .map((line) => `${line.name} starts with ${line.demon_pile}`);
  byId("countdown").replaceChildren(
    el("strong", {}, countdown || "Go!"),
    el("p", {}, listed(handicaps)),
  );
}

export function showAlarms(state) {
  showCountdown(state);
  const { phase, round, freeze } = state;
  const [banner, review] = [byId("freeze"), byId("review")];
  const challenged = phase === "playing" ? round.contests.find((one) => one.challenger) : null;
  const contest = freeze === null ? challenged : contestOf(round, freeze);
  if (contest && banner.hidden) sound(1480, ...(freeze === null ? [0] : [0, 0.3, 0.6]));
  banner.hidden = !contest;
  if (!contest) return;
  // An open review would cover it.
  const home = review.open ? review.querySelector(".notices") : document.querySelector("main");
  if (banner.nextSibling !== home) home.before(banner);
  const plays = playsOf(round, contest);
  const names = listed(plays.map((play) => play.player ?? "Somebody"));
  render(banner, [plays, freeze, contest.challenger], () => [
    el("strong", {}, freeze === null ? "Challenge" : "Freeze!"),
    cardChip(plays[0].card),
    el(
      "span",
      {},
      freeze === null ? `${contest.challenger} wants a look` : `${names}: too close to call`,
    ),
    button("See the replay", () => openReview(round, contest.plays[0])),
  ]);
}
