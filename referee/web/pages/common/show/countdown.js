// Three, two, one, go.

import { byId, el } from "../dom.js";
import { beep } from "./sound.js";

let counted = null;

export function showCountdown(countdown, note = "") {
  if (countdown === counted) return;
  counted = countdown;
  byId("countdown").hidden = countdown === null;
  if (countdown === null) return;
  beep(countdown ? 520 : 1040);
  byId("countdown").replaceChildren(el("strong", {}, countdown || "Go!"), el("p", {}, note));
}
