// Getting a seat in a session, in ways that a reload or a lost answer cannot undo.

import * as api from "./api.js";
import { attempt, Refusal } from "./http.js";
import { allKept, browser, keep, keptFor, update } from "./storage.js";

/**
 * Takes an open seat. The request is saved before it is sent, because only a repeat of it can fetch
 * the token if the answer is lost.
 * @param {string} id
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function join(id, name, signal) {
  keep(id, { joining: { name, requestId: api.uuid() } });
  await finishJoining(id, signal);
}

/**
 * Sends the saved request to join, if there is one.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function finishJoining(id, signal) {
  const { joining, tokens } = keptFor(id);
  if (!joining) return;
  try {
    const { session, token } = await api.join({ id, signal }, joining);
    keep(id, { tokens: { [session.you]: token }, joined: session.you, joining: undefined });
    if (Object.keys(tokens).length === 0) browser.set("name", joining.name);
  } catch (error) {
    if (error instanceof Refusal) update(id, { joining: undefined });
    throw error;
  }
}

/**
 * Takes the same seats in a session's rematch, and opens the rematch if nobody has.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<string>} the rematch's id
 */
export async function enterRematch(id, signal) {
  const { tokens, hints } = keptFor(id);
  let next = "";
  for (const [seat, oldToken] of Object.entries(tokens)) {
    const { session, token } = await api.restart({ id, token: oldToken, signal });
    next = session.id;
    keep(next, { tokens: { [seat]: token }, hints });
    update(id, { over: true, next });
  }
  update(id, { closed: true });
  return next;
}

/**
 * Takes the seats that a rematch reserves for this browser. They belong to the tokens of the game
 * before it, which the rematch does not name, so that is looked for among the kept sessions.
 * @param {Parlor.Session} session
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} whether a seat was taken
 */
export async function claimReservedSeats(session, signal) {
  const previous = () => allKept().find((kept) => kept.next === session.id);
  const held = keptFor(session.id).tokens;
  if (Object.keys(held).length === 0 && session.seats.some((seat) => !seat.ready && !seat.open)) {
    for (const { id, next, closed } of allKept()) {
      if (!next && !closed && !previous()) await lookUp(id, signal);
    }
  }
  const id = previous()?.id;
  if (!id || Object.keys(keptFor(id).tokens).every((seat) => seat in held)) return false;
  await enterRematch(id, signal);
  return true;
}

/**
 * Fetches a kept session, and notes what has become of it.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Session | undefined>} undefined if it is gone, or the visitor has left
 */
export async function lookUp(id, signal) {
  let session;
  await attempt(
    async () => noteEnd((session = await api.getSession({ id, signal }))),
    ({ reason }) => reason === "SESSION_NOT_FOUND" && update(id, { over: true, closed: true }),
  );
  return session;
}

/**
 * Notes that a session is over, if it is, and whether anyone else could ask for a rematch.
 * @param {Parlor.Session} session
 */
export function noteEnd({ id, outcome, nextSessionId, seats }) {
  if (!outcome) return;
  update(id, { over: true, next: nextSessionId });
  const people = seats.filter((seat) => !seat.bot);
  if (people.length < 2 || people.some((seat) => seat.open)) update(id, { closed: true });
}
