// The server's refusals in a player's words. They are reworded by their reason and their metadata,
// never by their message, which is the server's to change.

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

/**
 * @param {Refusal} refusal
 * @param {object} [context]
 * @param {Element} [context.form] holds the controls, named after the request's fields
 * @param {Record<string, string>} [context.meanings] by reason, where one means something else on this page
 */
export function explain({ reason, message, field, metadata: { problem } }, { form, meanings = {} } = {}) {
  if (reason in meanings) return meanings[reason];
  if (reason in sentences) return sentences[reason];
  const text = field && problem ? `${labelOf(field, form)} ${problem}` : message;
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?!]$/.test(text) ? "" : "."}`;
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
  return label ? `“${label}”` : last.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
