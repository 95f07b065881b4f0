// The seats that this screen plays in one session.

import { resign } from "../api.js";
import { dropSeat, keptFor } from "../storage.js";

export class Seating {
  #id;
  #signal;
  #tokens;
  /** The seats, in order. None means a spectator. */
  held;

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
    this.#tokens = keptFor(id).tokens;
    this.held = Object.keys(this.#tokens).map(Number);
  }

  /**
   * @param {number} seat 0 for a spectator
   * @returns {import("../api.js").Access}
   */
  access(seat) {
    return { id: this.#id, token: this.#tokens[seat], signal: this.#signal };
  }

  /**
   * The first of these seats that is to act, or 0.
   * @param {Parlor.Session} session
   */
  toAct(session) {
    return this.held.find((seat) => session.toAct.includes(seat) && !session.seats[seat - 1].resigned) ?? 0;
  }

  /** @param {number} seat */
  async resign(seat) {
    const { session } = await resign(this.access(seat));
    if (session.seats[seat - 1].open) dropSeat(this.#id, seat);
  }
}
