// The one stream that keeps the first page live. It brings the listed sessions and the guest's own.

import { watchSessions } from "../api.js";
import { savedGuest, withGuest } from "../guest.js";
import { attempt } from "../http.js";

/**
 * A list on the first page.
 * @typedef {object} LiveList
 * @property {HTMLElement} element
 * @property {(signal: AbortSignal) => (frame: Parlor.FeedFrame) => void} start loads the list anew, and returns
 *   what keeps it fresh until the signal aborts
 */

/**
 * Keeps lists fresh while the tab is in view. They start anew each time that it comes back, because
 * the feed does not tell of a deleted session or of a seat that was given back.
 * @param {LiveList[]} lists
 * @param {(refusal: import("../http.js").Refusal) => void} onRefusal
 * @param {AbortSignal} signal
 */
export function keepLive(lists, onRefusal, signal) {
  let round = new AbortController();
  let playerId = savedGuest()?.playerId;

  function restart() {
    round.abort();
    if (document.hidden) return;
    round = new AbortController();
    playerId = savedGuest()?.playerId;
    const current = AbortSignal.any([signal, round.signal]);
    const listeners = lists.map((list) => list.start(current));
    /** @param {Parlor.FeedFrame} frame */
    const tell = (frame) => listeners.forEach((listener) => listener(frame));
    attempt(() => withGuest((guest) => watchSessions(guest?.token ?? "", current, tell), current), onRefusal);
  }

  document.addEventListener("visibilitychange", restart, { signal });
  addEventListener("storage", () => savedGuest()?.playerId !== playerId && restart(), { signal });
  restart();
}
