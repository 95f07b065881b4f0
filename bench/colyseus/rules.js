export const COLUMNS = 7;
export const ROWS = 6;
export const CELLS = COLUMNS * ROWS;

/** The result of a full board without a line. Any other is 0 in mid-game, or the winner's seat. */
const DRAW = 3;
const CONNECT = 4;
const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/**
 * @typedef {object} Game
 * @property {{[cell: number]: number}} board Row by row from the top: 0, or the seat whose disc is there.
 * @property {number} turn The seat to move: 1 or 2.
 * @property {number} result
 * @property {number} version The moves played.
 */

/** @returns {Game} */
export function newGame() {
  return { board: new Array(CELLS).fill(0), turn: 1, result: 0, version: 0 };
}

/**
 * Whether the next disc may go into a column, counted from 0.
 * @param {Game} game
 * @param {number} column
 * @returns {boolean}
 */
export function isLegal(game, column) {
  return Number.isInteger(column) && column >= 0 && column < COLUMNS && game.result === 0 && game.board[column] === 0;
}

/**
 * Plays a legal move.
 * @param {Game} game
 * @param {number} column
 * @returns {number} The cell that the disc lands in.
 */
export function drop(game, column) {
  const { board, turn } = game;
  let row = ROWS - 1;
  while (board[row * COLUMNS + column] !== 0) row--;
  board[row * COLUMNS + column] = turn;

  game.result = resultAfter(board, row, column);
  game.turn = 3 - turn;
  game.version++;
  return row * COLUMNS + column;
}

/**
 * @param {Game["board"]} board
 * @param {number} row
 * @param {number} column
 * @returns {number}
 */
function resultAfter(board, row, column) {
  for (const [down, right] of DIRECTIONS) {
    if (run(board, row, column, down, right) + run(board, row, column, -down, -right) > CONNECT) {
      return board[row * COLUMNS + column];
    }
  }
  for (let top = 0; top < COLUMNS; top++) {
    if (board[top] === 0) return 0;
  }
  return DRAW;
}

/**
 * Counts the like discs in a line from a cell, which is one of them.
 * @param {Game["board"]} board
 * @param {number} row
 * @param {number} column
 * @param {number} down
 * @param {number} right
 * @returns {number}
 */
function run(board, row, column, down, right) {
  const disc = board[row * COLUMNS + column];
  let count = 0;
  for (let r = row, c = column; r >= 0 && r < ROWS && c >= 0 && c < COLUMNS; r += down, c += right) {
    if (board[r * COLUMNS + c] !== disc) break;
    count++;
  }
  return count;
}
