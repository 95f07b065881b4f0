// Pictures small enough to be one path, on a square of 24.

import { set } from "./dom.js";

const outlines = {
  back: "M14 6l-6 6 6 6",
  bot: "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3zM12 8V4M9 12.5v2M15 12.5v2",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  hint: "M9.5 21h5M9 17.5h6c0-3.5 3-4.5 3-8.5a6 6 0 0 0-12 0c0 4 3 5 3 8.5z",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c1-6 13-6 14 0",
  plus: "M12 5v14M5 12h14",
  restart: "M19.5 13a7.5 7.5 0 1 1-2-6.2L20 9M20 4v5h-5",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
};

const solids = {
  SPADES:
    "M12 1C9 6 2 9.5 2 14.5a4.6 4.6 0 0 0 8.8 2C10.6 19.5 9.8 21.5 8 23h8c-1.8-1.5-2.6-3.5-2.8-6.5a4.6 4.6 0 0 0 8.8-2C22 9.5 15 6 12 1z",
  HEARTS: "M12 23C9 17.5 1.5 13 1.5 7.5A5.4 5.4 0 0 1 12 5.8a5.4 5.4 0 0 1 10.5 1.7C22.5 13 15 17.5 12 23z",
  DIAMONDS: "M12 .5Q16 7 21 12 16 17 12 23.5 8 17 3 12 8 7 12 .5z",
  CLUBS:
    "M12 1a5 5 0 0 0-4 8.2 5 5 0 1 0 3 6.8c-.2 3.3-1.2 5.5-3 7h8c-1.8-1.5-2.8-3.7-3-7a5 5 0 1 0 3-6.8A5 5 0 0 0 12 1z",
  JACK: "M12 2l8 3v6c0 5-3.5 8.5-8 11-4.5-2.5-8-6-8-11V5zM12 2v20M4 10h16",
  QUEEN: "M4 19L1.5 8 6 13l.7-8L10 12l2-9 2 9 3.3-7 .7 8 4.5-5L20 19z",
  KING: "M3 19V7l5 5 3-4.5V6H9V4h2V2h2v2h2v2h-2v1.5l3 4.5 5-5v12z",
};

/** @param {keyof outlines} name */
export const icon = (name) => picture("icon", outlines[name]);

/** @param {keyof solids} name */
export const emblem = (name) => picture("emblem", solids[name]);

/**
 * @param {string} className
 * @param {string} d
 */
function picture(className, d) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  set(svg, { class: className, viewBox: "0 0 24 24", "aria-hidden": "true" });
  set(path, { d });
  svg.append(path);
  return svg;
}
