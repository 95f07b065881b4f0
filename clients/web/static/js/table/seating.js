// The seats that this screen plays in one session.

import { resign } from "../api.js";
import { seatOf } from "../guest.js";
import { guestAt } from "../seats.js";
import { dropSeat, keptFor, setAside, update } from "../storage.js";

export class Seating {
  #id;
  #signal;
  #guest;
  #guestSeat;
  #tokens;
  /** The seats, in order. None means a spectator. */
  held;
  /** At a shared screen, the seat that has asked to make the next move, or 0. */
  called = 0;

  /**
   * @param {Parlor.Session} session
   * @param {AbortSignal} signal
   */
  constructor(session, signal) {
    this.#id = session.id;
    this.#signal = signal;
    this.#guest = guestAt(session.id);
    this.#guestSeat = seatOf(session, this.#guest);
    this.#tokens = { ...keptFor(session.id).tokens };
    if (this.#guest && this.#guestSeat) this.#tokens[this.#guestSeat] = this.#guest.token;
    this.held = Object.keys(this.#tokens).map(Number);
  }

  /**
   * Whether the guest's seat has changed: it was drawn in a match, or taken or given back in another tab.
   * @param {Parlor.Session} session
   */
  movedIn(session) {
    return seatOf(session, this.#guest) !== this.#guestSeat;
  }

  /**
   * @param {number} seat 0 for a spectator
   * @returns {import("../api.js").Access}
   */
  access(seat) {
    return { id: this.#id, token: this.#tokens[seat], signal: this.#signal };
  }

  /**
   * Those of these seats that have moves, in or out of turn.
   * @param {Parlor.Session} session
   */
  able({ toAct, mayAct, seats }) {
    return this.held.filter((seat) => [...toAct, ...mayAct].includes(seat) && !seats[seat - 1].resigned);
  }

  /**
   * The seat whose move the screen is for, or 0.
   * @param {Parlor.Session} session
   * @param {boolean} [passed] the screen is passed between people, which is not worth it for a move that nobody has to make
   */
  actor(session, passed = false) {
    const able = this.able(session);
    if (able.includes(this.called)) return this.called;
    const viewer = passed ? able.filter((seat) => seat === session.you) : [];
    return [...viewer, ...able].find((seat) => session.toAct.includes(seat)) ?? (passed ? viewer : able)[0] ?? 0;
  }

  /** @param {number} seat one whose token the server has refused */
  setAside(seat) {
    setAside(this.#id, seat, this.#tokens[seat]);
  }

  /** @param {number} seat */
  async resign(seat) {
    const { session } = await resign(this.access(seat));
    if (!session.seats[seat - 1].open) return;
    if (seat === this.#guestSeat) update(this.#id, { player: undefined });
    else dropSeat(this.#id, seat);
  }
}
