// Places on a picture of the table.

/** Where an hour meets the picture's edge, as shares of its width and height. */
export function edgeAt(hour, [width, height]) {
  const way = [Math.sin((hour * Math.PI) / 6) / width, -Math.cos((hour * Math.PI) / 6) / height];
  return way.map((part) => 0.5 + (0.5 * part) / Math.max(...way.map(Math.abs)));
}

/** Puts an element at a place, given in shares, and wholly inside the picture. */
export function placed(element, at) {
  const [left, top] = at.map((share) => 100 * share);
  Object.assign(element.style, {
    left: `${left}%`,
    top: `${top}%`,
    translate: `${-left}% ${-top}%`,
  });
  return element;
}
