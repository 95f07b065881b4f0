// A move in the making: the pieces that have been picked, and the legal moves that they could still become.

export class Picking {
  /** @type {Parlor.Move[]} */
  #moves = [];
  /** @type {string[]} the ids of the pieces, in the order in which they were pressed */
  picked = [];

  /**
   * Takes the moves of a new position. The picks stay if they still fit, since another seat may move meanwhile.
   * @param {Parlor.Move[]} moves
   */
  offer(moves) {
    this.#moves = moves;
    if (!this.candidates.length) this.clear();
  }

  /** The moves that begin with the picks. */
  get candidates() {
    return this.#moves.filter((move) => picksLeft(move, this.picked));
  }

  /** The moves that need no other pick. Before the first pick, those are the buttons. */
  get complete() {
    return this.candidates.filter((move) => move.picks.length === this.picked.length);
  }

  /** The pieces that can be picked next. */
  get pickable() {
    return new Set(this.#moves.flatMap((move) => this.nextFor(move)));
  }

  /**
   * The pieces that would bring a move one pick nearer.
   * @param {Parlor.Move} move
   */
  nextFor(move) {
    const left = picksLeft(move, this.picked) ?? [];
    return move.anyOrder ? left : left.slice(0, 1);
  }

  /**
   * Picks a piece, puts it back, or takes it in place of the only pick.
   * @param {string} id
   * @returns {boolean} false if it can do none of these
   */
  press(id) {
    const place = this.picked.lastIndexOf(id);
    if (this.pickable.has(id)) {
      this.picked.push(id);
    } else if (place >= 0) {
      // Where the order counts, the later picks depend on this one.
      this.picked.splice(place, this.candidates.some((move) => move.anyOrder) ? 1 : Infinity);
    } else if (this.picked.length === 1 && this.#moves.some((move) => move.picks.length > 1 && picksLeft(move, [id]))) {
      this.picked = [id];
    } else {
      return false;
    }
    return true;
  }

  undo() {
    this.picked.pop();
  }

  clear() {
    this.picked = [];
  }
}

/**
 * @param {Parlor.Move} move
 * @param {string[]} picked
 * @returns {string[] | undefined} undefined if the move does not begin with those picks
 */
function picksLeft({ picks, anyOrder }, picked) {
  const left = [...picks];
  for (const id of picked) {
    const place = left.indexOf(id);
    if (place < 0 || (place > 0 && !anyOrder)) return undefined;
    left.splice(place, 1);
  }
  return left;
}
