// The moves that a player has made, and whose steps have not yet come back.

import { set } from "../dom.js";

export class Outbox {
  #changed;
  #queue = Promise.resolve();
  /** @type {Set<HTMLElement>} the control of each pending move */
  #pending = new Set();
  /** The version that the last answered move made, and the newest that a frame has brought. */
  #made = 0;
  #received = 0;
  #onFrame = () => {};

  /** @param {() => void} changed hears when a move becomes pending, and when it no longer is */
  constructor(changed) {
    this.#changed = changed;
  }

  get empty() {
    return this.#pending.size === 0;
  }

  /** @param {number} version the one that the table's frames have reached */
  receive(version) {
    this.#received = version;
    this.#onFrame();
  }

  /**
   * Sends a move after those before it. The server plays it only in the position that the player
   * saw, or in one that the player's own moves made of it.
   * @param {import("../socket.js").PlaySocket} socket the seat's
   * @param {number} seat
   * @param {Parlor.OfGame | string} action
   * @param {Parlor.Session} seen
   * @param {HTMLElement} control is marked as busy, and takes no other move, until the step comes
   */
  async send(socket, seat, action, seen, control) {
    if (this.#pending.has(control)) return;
    const sent = this.#queue.then(async () => {
      // Seats that act at the same time, as in placing fleets, do not change each other's position.
      // After the clock has moved for a seat, the server wants the version all the same.
      const tied = seen.toAct.length === 1 || seen.mayAct.includes(seat) || seen.seats[seat - 1].autoplayed;
      this.#made = await socket.act(action, tied ? Math.max(seen.version, this.#made) : undefined);
      // At a shared screen the step may come on another seat's socket, and so after the answer.
      while (this.#received < this.#made) await new Promise((wake) => (this.#onFrame = () => wake(undefined)));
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
    this.#changed();
  }
}
