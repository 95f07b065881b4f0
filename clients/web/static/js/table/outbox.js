// The moves that a player has made and the server has not yet answered.

import { act } from "../api.js";
import { set } from "../dom.js";

export class Outbox {
  #listener;
  #queue = Promise.resolve();
  /** @type {Set<HTMLElement>} the control of each pending move */
  #pending = new Set();
  /** The version that the last answered move made. */
  #made = 0;

  /**
   * @param {object} listener
   * @param {(frame: Parlor.Frame) => void} listener.answered
   * @param {(pending: boolean) => void} listener.changed
   */
  constructor(listener) {
    this.#listener = listener;
  }

  get empty() {
    return this.#pending.size === 0;
  }

  /**
   * Sends a move after those before it. The server plays it only in the position that the player
   * saw, or in one that the player's own moves made of it.
   * @param {import("../api.js").Access} access
   * @param {number} seat
   * @param {Parlor.OfGame | string} action
   * @param {Parlor.Session} seen
   * @param {HTMLElement} control is marked as busy, and takes no other move, until the answer comes
   */
  async send(access, seat, action, seen, control) {
    if (this.#pending.has(control)) return;
    const sent = this.#queue.then(async () => {
      // Seats that act at the same time, as in placing fleets, do not change each other's position.
      // After the clock has moved for a seat, the server wants the version all the same.
      const tied = seen.toAct.length === 1 || seen.mayAct.includes(seat) || seen.seats[seat - 1].autoplayed;
      const ifVersion = tied ? Math.max(seen.version, this.#made) : undefined;
      const answer = await act(access, action, ifVersion);
      this.#made = answer.steps[0].version;
      this.#listener.answered(answer);
    });
    this.#queue = sent.catch(() => undefined);
    this.#mark(control, true);
    await sent.finally(() => this.#mark(control, false));
  }

  /**
   * @param {HTMLElement} control
   * @param {boolean} pending
   */
  #mark(control, pending) {
    if (pending) this.#pending.add(control);
    else this.#pending.delete(control);
    set(control, { "aria-busy": pending && "true" });
    this.#listener.changed(!this.empty);
  }
}
