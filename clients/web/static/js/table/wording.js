// What to say about a session, whatever its game.

import { list, ordinal, seconds, timeSpan } from "../words.js";

/**
 * @param {Parlor.Session} session
 * @param {number} seat
 */
export function sharesName({ seats }, seat) {
  const name = seats[seat - 1].name.toLowerCase();
  return name !== "" && seats.filter((other) => other.name.toLowerCase() === name).length > 1;
}

/**
 * @param {Parlor.Session} session
 * @param {number} seat
 */
export function nameOf(session, seat) {
  const { name } = session.seats[seat - 1];
  return sharesName(session, seat) ? `${name} (seat ${seat})` : name || `Seat ${seat}`;
}

/**
 * What to call a seat at the start of a sentence: "You" if it is the only one played at this screen.
 * @param {Parlor.Session} session
 * @param {number[]} held
 * @param {number} seat
 */
export const youOrName = (session, held, seat) => (held.length === 1 && held[0] === seat ? "You" : nameOf(session, seat));

/**
 * How the seats that are out of the game left it. The outcome tells only of the step that ended the
 * game, so at a larger table it may not hold for all of them.
 * @param {Parlor.Session} session
 */
export function departure({ outcome, seats }) {
  const together = seats.length <= 2 || seats.filter((seat) => seat.resigned).length === 1;
  /** @type {Record<string, string>} */
  const ways = { RESIGNED: "resigned", TIMED_OUT: "ran out of time", ABANDONED: "left" };
  return (together && ways[outcome?.reason ?? ""]) || "dropped out";
}

/** @param {Parlor.Session} session */
export const isMatched = ({ labels }) => "pool" in labels;

/**
 * Whether nobody has a seat. It need not be open: only matching fills those of a matched game.
 * @param {Parlor.Seat} seat
 */
export const isEmpty = (seat) => !seat.name;

/**
 * Whether places say more than who won.
 * @param {Parlor.Session} session
 */
export function hasPlaces({ outcome }) {
  const results = outcome?.results ?? [];
  const cooperative = results.every(({ team }) => team && team === results[0].team);
  return results.length > 2 && !cooperative;
}

/**
 * The line above the board.
 * @param {Parlor.Session} session
 * @param {number[]} held the seats played at this screen
 * @param {number} actor the one of them whose move the screen is for, or 0
 * @param {Parlor.Step} [lastStep] the one that ended the game, if that is known
 * @returns {{title: string, detail?: string, mood?: string}}
 */
export function headline(session, held, actor, lastStep) {
  /** @param {number[]} seats */
  const names = (seats) => list(seats.map((seat) => nameOf(session, seat)));
  if (session.outcome && isMatched(session) && session.seats.some(isEmpty)) {
    return { title: lastStep?.seat ? "The search was cancelled" : "Nobody came", detail: "Try again, or play a bot." };
  }
  if (session.outcome?.reason === "ABANDONED") {
    return { title: "The game was called off", detail: whyCalledOff(session, held, names, lastStep) };
  }
  if (session.outcome) return ending(session, session.outcome, held, names);
  if (session.status === "WAITING") {
    const open = session.seats.filter(isEmpty).length;
    const absent = session.seats.filter((seat) => !seat.ready).map((seat) => seat.number);
    return { title: `Waiting for ${open > 1 ? `${open} players` : open ? "a player" : names(absent)}` };
  }
  if (session.mayAct.includes(actor)) {
    return { title: `${names(session.toAct)} to play`, detail: `${youOrName(session, held, actor)} may act out of turn.` };
  }
  if (actor) return { title: held.length > 1 ? `${names([actor])}, your turn` : "Your turn" };
  return { title: `${names(session.toAct)} to play`, detail: held.length ? "" : "You are watching." };
}

/**
 * @param {Parlor.Session} session
 * @param {number[]} held
 * @param {(seats: number[]) => string} names
 * @param {Parlor.Step} [lastStep]
 */
function whyCalledOff(session, held, names, lastStep) {
  const [{ seats }, endedBy] = [session, lastStep?.seat];
  const absent = lastStep?.events.find(({ timedOut }) => timedOut?.absent)?.timedOut?.seats;
  if (absent) return `${list(absent.map((seat) => youOrName(session, held, seat)))} never moved, so nobody loses.`;
  const quitters = seats.filter((seat) => seat.resigned).map((seat) => seat.number);
  if (quitters.length) return `${names(quitters)} left.`;
  if (endedBy) return `${names([endedBy])} ${seats[endedBy - 1].ready ? "left" : "declined"}.`;
  return endedBy === 0 ? "It stood idle for too long, or the server ended it." : "";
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
  const left = `${quitters} ${departure(session)}.`;
  const detail = reason === "COMPLETED" ? "" : reason === "STEP_LIMIT" ? "It reached the limit on moves." : left;
  const [winners, losers] = [seatsWith("WIN"), seatsWith("LOSS")];
  const own = held.length === 1 ? results[held[0] - 1] : undefined;
  const won = winners.length ? `${names(winners)} ${winners.length > 1 ? "win" : "wins"}` : "";

  if (own?.result === "WIN") return { title: winners.length > 1 ? "Your team wins!" : "You win!", detail, mood: "won" };
  if (own?.result === "LOSS") {
    const placed = hasPlaces(session) && own.place && !session.seats[own.seat - 1].resigned;
    const title = placed ? `${own.team ? "Your team" : "You"} came ${ordinal(own.place)}` : "You lose";
    return { title, detail: detail || (won && `${won}.`) };
  }
  if (won) return { title: `${won}!`, detail, mood: "won" };
  if (seatsWith("DRAW").length) return { title: "It’s a draw", detail };
  return { title: losers.length === 1 ? `${names(losers)} loses` : "The game is over", detail };
}

/**
 * Why a press on the board makes no move; empty where the headline says it.
 * @param {Parlor.Session} session
 * @param {number[]} held
 */
export function whyNoMove(session, held) {
  if (session.outcome) return "";
  if (!held.length) return "You are watching this game, and have no seat in it.";
  if (session.status === "WAITING") return "The game has not started.";
  if (held.every((seat) => session.seats[seat - 1].resigned)) return "You are out of this game, and can only watch.";
  return `It is not your turn. Wait for ${list(session.toAct.map((seat) => nameOf(session, seat)))}.`;
}

/**
 * @param {Parlor.Session} rematch
 * @param {number[]} held the seats played at this screen in the game before it
 */
export function rematchNews(rematch, held) {
  const { status, outcome } = rematch;
  if (outcome) return outcome.reason === "ABANDONED" ? "The next game was called off." : "The next game is over too.";
  if (status === "ACTIVE") return "The next game has begun.";
  return awaits(rematch, held) ? "The next game is waiting for you." : "The next game is waiting for its players.";
}

/**
 * Whether a rematch waits for someone at this screen.
 * @param {Parlor.Session} rematch
 * @param {number[]} held the seats played at this screen in the game before it
 */
export const awaits = (rematch, held) =>
  rematch.status === "WAITING" && held.some((seat) => !rematch.seats[nextSeat(rematch, seat) - 1].ready);

/**
 * @param {Parlor.Session} rematch
 * @param {number} seat in the game before it
 */
export const nextSeat = ({ seats, rotateSeats }, seat) => (rotateSeats ? (seat % seats.length) + 1 : seat);

/**
 * @param {Parlor.Session} session
 * @returns {string} empty without a clock
 */
export function clockTerms({ turnLimit, timeBank, increment, onTimeout }) {
  const penalty = onTimeout === "AUTOPLAY" ? "a move is made for you at random" : "you lose";
  const added = increment ? ` plus ${timeSpan(seconds(increment))} for each move` : "";
  const limits = [turnLimit && `${timeSpan(seconds(turnLimit))} a move`, timeBank && `${timeSpan(seconds(timeBank))} in all${added}`];
  const terms = limits.filter(Boolean).join(" and ");
  return terms && `There is a clock: ${terms}, or ${penalty}. It starts when the last seat is taken.`;
}

/**
 * How far a search has got, and how it ends.
 * @param {Parlor.Session} session one that matching has yet to fill
 */
export function searchNews({ seats, waitLimit, fillBot }) {
  const missing = seats.filter(isEmpty).length;
  const then = fillBot ? "bots take the empty seats" : "the search ends";
  return {
    title: `Looking for ${missing > 1 ? `${missing} players` : "a player"}…`,
    detail: `If nobody comes for ${timeSpan(seconds(waitLimit))}, ${then}.`,
  };
}
