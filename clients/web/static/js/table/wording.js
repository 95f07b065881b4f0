// What to say about a session, whatever its game.

import { list } from "../words.js";

/**
 * @param {Parlor.Session} session
 * @param {number} seat
 */
export const nameOf = (session, seat) => session.seats[seat - 1].name || `Seat ${seat}`;

/**
 * The line above the board.
 * @param {Parlor.Session} session
 * @param {number[]} held the seats played at this screen
 * @param {number} actor the one of them that is to act, or 0
 * @returns {{title: string, detail?: string, mood?: string}}
 */
export function headline(session, held, actor) {
  /** @param {number[]} seats */
  const names = (seats) => list(seats.map((seat) => nameOf(session, seat)));
  if (session.outcome) return ending(session, session.outcome, held, names);
  if (session.status === "WAITING") {
    const open = session.seats.filter((seat) => seat.open).length;
    const absent = session.seats.filter((seat) => !seat.ready).map((seat) => seat.number);
    return { title: `Waiting for ${open > 1 ? `${open} players` : open ? "a player" : names(absent)}` };
  }
  if (actor) return { title: held.length > 1 ? `${names([actor])}, your turn` : "Your turn" };
  return { title: `${names(session.toAct)} to play`, detail: held.length ? "" : "You are watching." };
}

/**
 * @param {Parlor.Session} session
 * @param {Parlor.Outcome} outcome
 * @param {number[]} held
 * @param {(seats: number[]) => string} names
 */
function ending(session, { reason, results }, held, names) {
  /** @param {string} wanted */
  const seatsWith = (wanted) => results.filter(({ result }) => result === wanted).map(({ seat }) => seat);
  const quitters = names(session.seats.filter((seat) => seat.resigned).map((seat) => seat.number));
  const detail = {
    COMPLETED: "",
    RESIGNED: `${quitters} resigned.`,
    TIMED_OUT: `${quitters} ran out of time.`,
    ABANDONED: "It was abandoned.",
    STEP_LIMIT: "It reached the most steps that a game may have.",
  }[reason];
  const [winners, losers] = [seatsWith("WIN"), seatsWith("LOSS")];
  const own = held.length === 1 ? results[held[0] - 1].result : "";

  if (own === "WIN") return { title: "You win!", detail, mood: "won" };
  if (own === "LOSS") return { title: "You lose", detail: detail || (winners.length ? `${names(winners)} wins.` : "") };
  if (winners.length) return { title: `${names(winners)} wins!`, detail, mood: "won" };
  if (seatsWith("DRAW").length) return { title: "It’s a draw", detail };
  return {
    title: losers.length === 1 && reason !== "ABANDONED" ? `${names(losers)} loses` : "The game is over",
    detail,
  };
}

/**
 * A line for the list of moves; empty for an event that is not worth one.
 * @param {Parlor.Event} event
 * @param {(seat: number) => string} name
 */
export function describeLifecycle({ joined, left, started, resigned, timedOut, deadlineRenewed, finished }, name) {
  if (joined) return `${joined.name} takes seat ${joined.seat}.`;
  if (left) return `Seat ${left.seat} is open again.`;
  if (started) return "The game begins.";
  if (resigned) return `${name(resigned.seat)} resigns.`;
  if (timedOut) return `${list(timedOut.seats.map(name))} ran out of time.`;
  if (deadlineRenewed) return "The clock starts again after an outage.";
  return finished ? "The game is over." : "";
}
