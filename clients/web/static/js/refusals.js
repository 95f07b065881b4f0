// The server's refusals in a player's words. The server writes for programmers: it names fields by
// their JSON paths, moves by their enum names and players by their seats.

import { capitalized } from "./words.js";

/** @import { Refusal } from "./http.js" */

/** @type {Record<string, string>} by reason, where the server's advice is of use only to a program */
const sentences = {
  NOT_YOUR_TURN: "It is not your turn.",
  NOT_STARTED: "The game has not started.",
  GAME_OVER: "The game is over.",
  GAME_RUNNING: "Others are still playing this game.",
  RANKED: "This game counts, and has begun. It can only be played out or resigned.",
  SEAT_TAKEN: "Someone else took the seat first. You can still watch.",
  HINTS_FORBIDDEN: "This game allows no hints.",
  VERSION_MISMATCH: "The game moved on before your move arrived, so it was not played.",
  TOKEN_INVALID: "This seat is no longer yours.",
  SESSION_NOT_FOUND: "There is no such game. It may have been deleted.",
  TOO_LARGE: "That is too much text. Shorten it.",
  REQUEST_ID_REUSED: "That did not work. Try again.",
  INTERNAL: "Something went wrong on the server. Try again.",
};

/** @type {[RegExp, string][]} */
const phrases = [
  [/must be a whole number of 32 bits, not -?\d*\.\d+$/, "must be a whole number"],
  [/must be a (whole number of 32 bits|duration with its unit), .*/, "is out of range"],
  [/must be a duration from 0s to (\d+)s/, "must be from 0 to $1"],
  [/; leave it out/, "; leave it empty"],
  [/must have no control characters, such as a line end or a tab/, "must not hold a tab or a line end"],
  [/, or name every seat/, ", or invite nobody"],
  [/clear its mark/, "take the flag off"],
  [/before you chord/, "to open around it"],
  [/chord on/, "click"],
];

/**
 * @param {Refusal} refusal
 * @param {object} [context]
 * @param {Element} [context.form] holds the controls, named after the request's fields
 * @param {(seat: number) => string} [context.name]
 * @param {Record<string, string>} [context.meanings] by reason, where one means something else on this page
 */
export function explain({ reason, message, field }, { form, name, meanings = {} } = {}) {
  if (reason in meanings) return meanings[reason];
  if (reason in sentences) return sentences[reason];
  let text = withLabel(message, field, labelOf(field, form));
  for (const [pattern, words] of phrases) text = text.replace(pattern, words);
  text = text.replace(/"[^"]*"|\b[A-Z]{3,}\b|\bseat (\d)/g, (found, seat) => {
    if (seat) return name?.(Number(seat)) ?? found;
    return found.startsWith('"') ? `“${found.slice(1, -1).replaceAll("_", " ")}”` : capitalized(found);
  });
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;
}

/**
 * Puts a label in place of the path, or the end of it, with which a message starts.
 * @param {string} message
 * @param {string} field
 * @param {string} label
 */
function withLabel(message, field, label) {
  const tails = field.split(".").map((_, i, parts) => parts.slice(i).join("."));
  const path = field && tails.find((tail) => message.startsWith(`${tail}:`) || message.startsWith(`${tail} `));
  if (!path) return message;
  const rest = message.slice(path.length);
  return label + rest.replace(/^:(?= (must|has|is|needs) )/, "");
}

/**
 * What the page calls a field.
 * @param {string} field such as "config.memory.delays.reveal" or "seats[0].name"
 * @param {Element} [form]
 */
function labelOf(field, form) {
  const last = field.split(".").at(-1) ?? "";
  const seat = /^seats\[(\d+)\]/.exec(field);
  if (seat) return `the ${last} in seat ${Number(seat[1]) + 1}`;
  const label = form?.querySelector(`[name="${CSS.escape(last)}"]`)?.closest(".field")?.firstChild?.textContent;
  return label ? `"${label}"` : last.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
