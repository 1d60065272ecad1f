// Letting a television or a tablet show the game.

import { byId } from "./common/dom.js";
import { send } from "./common/server.js";
import { showCode } from "./phones.js";

/** @param {DashboardState} state */
export function showTv({ phones: { room }, room_code: code }) {
  byId("show-tv").textContent = room ? "TV (on)" : "TV";
  byId("tv-joining").hidden = !room;
  byId("tv-address").textContent = room ? new URL(room[0].link).host : "";
  byId("tv-code").textContent = code?.replace(/\d{3}/, "$& ") ?? "Too many wrong tries";
  showCode(byId("tv-link"), room, "A tablet can scan this instead.");
  Object.assign(byId("tv-on"), {
    textContent: room ? "Turn the TV page off" : "Turn the TV page on",
    className: room ? "" : "primary",
    onclick: () => send("room", { on: !room }),
  });
}

byId("new-code").onclick = () => send("room/new-code");
byId("show-tv").onclick = () => byId("tv").showModal();
