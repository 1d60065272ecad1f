// The centre, and dragging its corners.

import { byId, iconButton, render, svg } from "../common/dom.js";
import { placed } from "../common/places.js";
import { edit } from "../common/server.js";
import { draggable } from "../picture.js";

const AT_FIRST = [
  [0.2, 0.2],
  [0.8, 0.2],
  [0.8, 0.8],
  [0.2, 0.8],
];
let corners = [];
let saved;

function draw() {
  const outside = `M0 0H1V1H0Z M${corners.join(" ")}Z`;
  byId("zone").replaceChildren(corners.length ? svg("path", { d: outside }) : "");
  for (const [index, at] of corners.entries()) placed(byId("handles").children[index], at);
}

function handle(_, index) {
  const move = (at) => {
    corners[index] = at.map((share) => Math.min(1, Math.max(0, share)));
    draw();
  };
  return draggable(
    iconButton("✥", `Corner ${index + 1} of the centre. Drag it, or use the arrow keys`),
    {
      move,
      nudge: (by) => move(corners[index].map((share, axis) => share + by[axis])),
      drop: () => {
        saved = JSON.stringify(corners);
        edit("centre", { corners });
      },
    },
  );
}

/** @param {DashboardState} state */
export function showZone({ setup: { centre } }) {
  if (JSON.stringify(centre) === saved) return;
  saved = JSON.stringify(centre);
  corners = structuredClone(centre ?? []);
  byId("zoned").checked = centre !== null;
  render(byId("handles"), corners.length, () => corners.map(handle));
  draw();
}

byId("zoned").onchange = ({ target }) =>
  edit("centre", { corners: target.checked ? AT_FIRST : null });
