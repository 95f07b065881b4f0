// The seats that this screen plays in one session, and the calls it makes for them.

import * as api from "../api.js";
import { dropSeat, keepSeat, markOver, tokensFor } from "../storage.js";

export class Seating {
  #id;
  #signal;
  #tokens;
  #actions = Promise.resolve();
  /** The version in the answer to the last action, which may be ahead of the stream. */
  #answered = 0;
  /** The seats, in order. None means a spectator. */
  held;

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
    this.#tokens = tokensFor(id);
    this.held = Object.keys(this.#tokens).map(Number);
  }

  /**
   * @param {number} seat 0 for a spectator
   * @returns {api.Access}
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

  /**
   * Sends actions one at a time, so that quick clicks arrive in their order.
   * @param {number} seat
   * @param {Parlor.OfGame} action
   * @param {Parlor.Session} seen
   */
  act(seat, action, seen) {
    // Where the clock may move for the seat, a late action must not be played in the next position.
    const tied = seen.onTimeout === "AUTOPLAY" && seen.toAct.length === 1 && seen.toAct[0] === seat;
    const sent = this.#actions.then(async () => {
      const ifVersion = tied ? Math.max(seen.version, this.#answered) : undefined;
      this.#answered = (await api.act(this.access(seat), action, ifVersion)).session.version;
    });
    this.#actions = sent.then(ignore, ignore);
    return sent;
  }

  /** @param {string} name */
  async join(name) {
    const { session, token } = await api.join(this.access(0), name);
    keepSeat(this.#id, session.you, token);
  }

  /** @param {number} seat */
  async resign(seat) {
    const { session } = await api.resign(this.access(seat));
    if (session.seats[seat - 1].open) dropSeat(this.#id, seat);
  }

  /** Takes the same seats in the next session, and returns its id. */
  async restart() {
    let next = "";
    for (const seat of this.held) {
      const { session, token } = await api.restart(this.access(seat));
      keepSeat((next = session.id), seat, token);
    }
    markOver(this.#id);
    return next;
  }
}

function ignore() {}
