// What a piece looks like, and what a screen reader calls it.

import { h } from "../dom.js";

/** The places of a die's pips, on a square of three by three that is numbered from 0. */
const pips = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {Pick<Parlor.Piece, "shape" | "label" | "color"> & Partial<Parlor.Piece>} piece */
export function face({ shape, label, color, faceDown, marked }) {
  const shown = faceDown ? "" : label;
  const seat = /^seat(\d+)$/.exec(color)?.[1];
  const suited = shape === "CARD" ? /^(.{1,2})([♠♥♦♣])$/.exec(shown) : null;
  const dots = shape === "DIE" && /^[1-6]$/.test(shown) && pips[Number(shown) - 1];
  const element = h("span", {
    class: "piece",
    "data-shape": shape.toLowerCase(),
    "data-color": seat ? "seat" : color || false,
    "data-seat": seat,
    "data-suit": suited?.[2],
    "data-face-down": faceDown,
    "data-marked": marked,
    "data-lines": shown.includes("\n"),
    // The longest word decides how large the label can be.
    "--letters": shown.split(/\s/).reduce((most, word) => Math.max(most, [...word].length), 1),
  });
  if (suited) element.append(h("span", "index", h("b", {}, suited[1]), suited[2]), h("span", "suit", suited[2]));
  else if (dots) element.append(...dots.map((place) => h("i", { "--row": 1 + Math.floor(place / 3), "--column": 1 + (place % 3) })));
  else if (shown) element.append(h("span", "caption", shown));
  return element;
}

/** @param {Parlor.Piece} piece */
export function spoken({ description, faceDown, color, label, shape }) {
  if (description) return description;
  if (faceDown) return `face-down ${shape.toLowerCase()}`;
  return [color, label].filter(Boolean).join(" ") || `empty ${shape.toLowerCase()}`;
}
