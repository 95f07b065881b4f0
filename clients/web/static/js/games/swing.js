// Lines for the chart of a replay, which several games share.

/**
 * A value after each move.
 * @template Event
 * @param {Web.Move<Event>[]} moves
 * @param {number} start
 * @param {(before: number, move: Web.Move<Event>) => number} next
 */
export function running(moves, start, next) {
  let value = start;
  return moves.map((move) => (value = next(value, move)));
}

/**
 * Seat 1's lead after each move, in a game of two whose grades give the mover's.
 * @param {Web.Move<unknown>[]} moves
 */
export function lead(moves) {
  /** @type {(seat: number, value: number) => number} */
  const forFirst = (seat, value) => (seat === 1 ? value : -value);
  const first = moves.find((move) => move.grade)?.grade;
  const start = first ? forFirst(first.seat, first.bestValue) : 0;
  return running(moves, start, (before, { grade }) => (grade ? forFirst(grade.seat, grade.value) : before));
}
