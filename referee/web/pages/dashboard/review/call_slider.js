// The moment at which play stopped: a slider, and a picture of the table where it stands.

import { button, clock, el, iconButton, seatClass, span, svg } from "../common/dom.js";
import { jpegOf, showMarked } from "../common/marked_frame.js";
import { fetchJson, roundKey, roundPath, send } from "../common/server.js";

/** In card lengths. */
const PILE_VIEW = 1.9;
const KEY_STEP_S = 0.1;
const sliders = new WeakMap();

/** @param {RoundView} round */
function demonPile(round, frame, { player, at, card_px }) {
  const side = PILE_VIEW * card_px;
  const [width, height] = frame.size;
  const viewBox = [at[0] - side / 2, at[1] - side / 2, side, side].join(" ");
  const picture = svg("svg", { viewBox }, svg("image", { href: jpegOf(frame), width, height }));
  return el("li", { className: seatClass(round, player) }, picture, span("name", player));
}

/** It keeps its elements, so that news from the referee never ends a drag. */
class CallSlider {
  /** @type {RoundView} */
  round;
  moved;
  isHeld = false;
  isFetching = false;
  slider = el("input", { type: "range", step: "any", ariaLabel: "When play stopped" });
  words = span("");
  confirm = button("That is right", () => this.move());
  shot = el("div", { className: "shot" });
  piles = el("ul");
  lack = el("p");
  close = iconButton("✕", "Close the picture", () => this.picture.toggleAttribute("hidden", true));
  picture = el("div", { className: "call-picture", hidden: true });

  constructor(parent) {
    const { slider, picture } = this;
    picture.append(this.shot, this.piles, this.lack, this.close);
    const below = el("p", { className: "actions hint" }, this.words, this.confirm);
    parent.append(picture, slider, below);
    slider.onpointerdown = () => this.fetchPicture();
    slider.oninput = () => this.slide();
    slider.onchange = () => this.move();
    slider.onkeydown = (event) => {
      const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!way) return;
      event.preventDefault();
      slider.value = +slider.value + way * KEY_STEP_S;
      this.slide();
    };
    slider.onkeyup = (event) => event.key.startsWith("Arrow") && this.move();
    document.addEventListener("pointerdown", ({ target }) => {
      if (!parent.contains(target)) picture.hidden = true;
    });
  }

  say() {
    const { slider, round } = this;
    const isGuess = round.call.proposed && !round.call.sign;
    const what = round.call.sign === "heard" ? "The call was heard" : "Play stopped";
    slider.value = Math.min(slider.value, round.call.latest);
    slider.ariaValueText = clock(round, slider.value);
    const time = `${isGuess ? "about " : ""}${slider.ariaValueText}`;
    this.words.textContent = `${what} at ${time}. Drag to see the table${isGuess ? ", or:" : "."}`;
    this.confirm.hidden = !isGuess;
  }

  slide() {
    this.isHeld = true;
    this.say();
    this.fetchPicture();
  }

  async move() {
    const at = +this.slider.value;
    await send(`${roundPath(this.round)}/move-call`, { at });
    this.isHeld = at !== +this.slider.value;
    this.moved?.();
  }

  /** One at a time, and then the latest that is wanted. */
  async fetchPicture() {
    this.picture.hidden = false;
    if (this.isFetching) return;
    this.isFetching = true;
    const [{ round }, time] = [this, this.slider.value];
    const found = await fetchJson(`${roundPath(round)}/frame?time=${time}`).catch((error) => error);
    const frame = found instanceof Error ? null : found;
    const piles = frame ? round.demon_piles : [];
    showMarked(this.shot, frame, { round, rings: piles });
    this.piles.replaceChildren(...piles.map((pile) => demonPile(round, frame, pile)));
    this.lack.textContent = found.message ?? "";
    this.isFetching = false;
    if (time !== this.slider.value && !this.picture.hidden) this.fetchPicture();
  }

  show(round, [min, max], moved) {
    if (!round.call || (this.round && roundKey(round) !== roundKey(this.round)))
      [this.isHeld, this.picture.hidden] = [false, true];
    Object.assign(this, { round, moved });
    if (!round.call || this.isHeld) return;
    Object.assign(this.slider, { min, max }).value = round.call.at;
    this.say();
  }
}

/**
 * `moved` is called when the call has been moved.
 * @param {RoundView} round
 */
export function showCallSlider(parent, round, span, moved) {
  if (!sliders.has(parent)) sliders.set(parent, new CallSlider(parent));
  parent.hidden = !round.call;
  sliders.get(parent).show(round, span, moved);
}
