// Numbers and names as people read them.

import { serverNow } from "./http.js";

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @type {Record<string, string>} */
const suffixes = { one: "st", two: "nd", few: "rd", other: "th" };

/** @param {number} n */
export const ordinal = (n) => n + suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(n)];

/**
 * A number with its sign, unless it rounds to zero.
 * @param {number} n
 * @param {number} [digits]
 */
export function signed(n, digits = 0) {
  const size = Math.abs(n).toFixed(digits);
  return (Number(size) === 0 ? "" : n > 0 ? "+" : "−") + size;
}

/**
 * A share in whole percent. Only certainty reads as 0 or 100.
 * @param {number} share
 */
export function percent(share) {
  const certain = share < 1e-9 || share > 1 - 1e-9;
  const rounded = Math.round(share * 100);
  return certain ? rounded : Math.min(99, Math.max(1, rounded));
}

/** @param {string} text such as "HIT" */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();

/** @param {string[]} names */
export const list = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {string | undefined} duration the API's form, such as "1.5s" */
export const seconds = (duration) => parseFloat(duration ?? "0");

/**
 * A length of time in the largest unit that divides it.
 * @param {number} total in seconds
 */
export function timeSpan(total) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => total % length === 0) ?? ["second", 1];
  return count(total / size, unit);
}

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((serverNow() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${count(Math.floor(minutes / 60), "hour")} ago`;
  return `${count(Math.floor(minutes / (24 * 60)), "day")} ago`;
}
