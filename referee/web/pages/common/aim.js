// What the referee makes of the picture, drawn over it, and the one thing to do next.

import { el, render, svg } from "./dom.js";

/** `outlines` is an svg over the picture. With no `aim`, both it and `advice` are emptied. */
export function showAim(outlines, advice, aim) {
  const polygon = (corners, kind) => svg("polygon", { points: corners.join(" "), class: kind });
  if (aim) outlines.setAttribute("viewBox", `0 0 ${aim.size.join(" ")}`);
  render(outlines, [aim?.cards, aim?.piles], () => [
    ...(aim?.piles ?? []).map((corners) => polygon(corners, "found")),
    ...(aim?.cards ?? []).map(({ corners, is_read }) => polygon(corners, is_read ? "read" : "")),
  ]);
  advice.classList.toggle("ready", Boolean(aim?.is_ready));
  render(advice, [aim?.instruction, aim?.cost], () =>
    aim ? [el("strong", {}, aim.instruction), aim.cost ? el("span", {}, aim.cost) : ""] : [],
  );
}
