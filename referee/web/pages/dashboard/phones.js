// The QR codes by which phones join.

import { button, byId, el, render } from "./common/dom.js";
import { edit, send } from "./common/server.js";

/** A computer may be on several networks, and only people can tell which the phones are on. */
export function showCode(parent, codes, ...advice) {
  render(parent, codes ?? [], () => {
    if (!codes) return [];
    const picture = el("img", { alt: "A QR code to scan with a phone" });
    const link = el("a", { target: "_blank" });
    const network = el("p", { className: "hint" });
    let shown = -1;
    const next = () => {
      const code = codes[++shown % codes.length];
      picture.src = code.qr;
      network.textContent = `It must be on the same Wi-Fi as this computer (${code.network}).`;
      Object.assign(link, { href: code.link, textContent: code.link });
    };
    next();
    const other = codes.length > 1 ? button("No luck? Try another network", next) : "";
    return [
      picture,
      el("div", {}, ...advice.map((line) => el("p", {}, line)), link, network, other),
    ];
  });
}

/** @param {DashboardState} state */
export function showPhones({ phones: { players, camera, joined }, setup }) {
  byId("phone-replays").checked = setup.replays_on_phones;
  showCode(byId("camera-code-again"), camera, "This code is for the phone that is the camera.");
  showCode(byId("players-code"), players, "Scan this, and choose your name.");
  byId("show-phones").textContent = players ? `Phones (${joined.length})` : "Phones";
  Object.assign(byId("phones-on"), {
    textContent: players ? "Turn phones off" : "Turn phones on",
    className: players ? "" : "primary",
    onclick: () => send("phones", { on: !players }),
  });
  const free = (player) => button(`Free ${player}'s name`, () => send("phones/free", { player }));
  render(byId("joined"), joined, () =>
    [...new Set(joined)].map((name) => el("li", {}, free(name))),
  );
}

byId("phone-replays").onchange = ({ target }) => edit("phones/replays", { on: target.checked });
byId("show-phones").onclick = () => byId("phones").showModal();
