// Getting a seat in a session, in ways that a reload or a lost answer cannot undo.

import * as api from "./api.js";
import { asGuest, guestWithId, savedGuest, seatOf } from "./guest.js";
import { attempt, Refusal } from "./http.js";
import { allKept, browser, hasTokens, keep, keptFor, update } from "./storage.js";
import { nextSeat } from "./table/wording.js";

/** @import { Guest } from "./guest.js" */

/**
 * The guest that took a seat of the session, or else the saved one, unless this tab plays only other seats.
 * @param {string} id
 * @returns {Guest}
 */
export function guestAt(id) {
  const kept = keptFor(id);
  return guestWithId(kept.player) ?? (hasTokens(kept) ? undefined : guestWithId(savedGuest()?.playerId));
}

/**
 * The seats of a session that this tab plays.
 * @param {Parlor.Session} session
 */
export const heldSeats = (session) =>
  [...Object.keys(keptFor(session.id).tokens).map(Number), seatOf(session, guestAt(session.id))].filter(Boolean);

/**
 * The tokens with which this browser is known to have taken seats.
 * @param {string} id
 */
function keptTokens(id) {
  const { tokens, player } = keptFor(id);
  const guest = guestWithId(player);
  return [...(guest ? [guest.token] : []), ...Object.values(tokens)];
}

/**
 * What to keep of a seat that the server has given.
 * @param {{session: Parlor.Session, token: string}} answer
 * @returns {Partial<import("./storage.js").Kept>}
 */
export const seatFrom = ({ session: { you, seats }, token }) =>
  token ? { tokens: { [you]: token } } : { player: seats[you - 1].playerId };

/**
 * Takes an open seat. The request is saved before it is sent, because only a repeat of it can fetch
 * the token if the answer is lost.
 * @param {Parlor.Session} session
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function join(session, name, signal) {
  // The guest is one person, so a second seat in this browser gets a token of its own.
  keep(session.id, { joining: { name, requestId: api.uuid(), asGuest: heldSeats(session).length === 0 } });
  await finishJoining(session.id, signal);
}

/**
 * Sends the saved request to join, if there is one.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function finishJoining(id, signal) {
  const { joining } = keptFor(id);
  if (!joining) return;
  const { name, requestId } = joining;
  /** @param {Guest} [guest] */
  const send = (guest) => api.join({ id, token: guest?.token, signal }, { name, requestId });
  try {
    const answer = await (joining.asGuest ? asGuest(send, signal) : send());
    keep(id, { ...seatFrom(answer), joined: answer.session.you, joining: undefined });
    if (joining.asGuest) browser.set("name", name);
  } catch (error) {
    if (error instanceof Refusal) update(id, { joining: undefined });
    throw error;
  }
}

/**
 * Gives up a seat in a session that matching has yet to fill.
 * @param {api.Access} access
 * @returns {Promise<boolean>} false if the game has begun
 */
export async function leaveQueue(access) {
  try {
    if (!(await api.abort(access)).you) update(access.id, { player: undefined });
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/**
 * Takes this tab's seats in a session's rematch, and opens the rematch if nobody has.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<string>} the rematch's id
 */
export async function enterRematch(id, signal) {
  const { hints } = keptFor(id);
  let next = "";
  for (const token of keptTokens(id)) {
    const answer = await api.restart({ id, token, signal });
    next = answer.session.id;
    keep(next, { ...seatFrom(answer), hints });
    update(id, { over: true, next });
  }
  update(id, { closed: true });
  return next;
}

/**
 * The kept session whose rematch this is.
 * @param {Parlor.Session} session
 */
const previousOf = (session) => allKept().find((kept) => kept.next === session.id);

/**
 * Whether a session keeps a seat for the guest, who has not come yet.
 * @param {Parlor.Session} session
 */
function awaitsGuest(session) {
  const seat = seatOf(session, guestAt(session.id));
  return session.status === "WAITING" && seat > 0 && !session.seats[seat - 1].ready;
}

/**
 * Whether a session, such as a rematch, waits for this browser to accept it.
 * @param {Parlor.Session} session
 */
export const isInvited = (session) =>
  awaitsGuest(session) || (session.status === "WAITING" && !heldSeats(session).length && !!previousOf(session));

/**
 * Calls off a session to which this browser is invited.
 * @param {Parlor.Session} session
 * @param {AbortSignal} signal
 */
export function declineInvitation(session, signal) {
  const id = previousOf(session)?.id;
  if (!id || awaitsGuest(session)) return api.abort({ id: session.id, token: guestAt(session.id)?.token, signal });
  return api.declineRematch({ id, token: keptTokens(id)[0], signal });
}

/**
 * Whether a seat of a kept session has not been taken in its rematch.
 * @param {import("./storage.js").Kept} previous
 * @param {Parlor.Session} rematch
 */
function lacksSeats({ tokens, player }, rematch) {
  const taken = keptFor(rematch.id);
  if (guestWithId(player) && !taken.player) return true;
  return Object.keys(tokens).some((seat) => !(nextSeat(rematch, Number(seat)) in taken.tokens));
}

/**
 * Takes the seats that a session reserves for this browser. Those that are not the guest's belong to
 * the tokens of the game before it, which a rematch does not name, so that is looked for among the
 * kept sessions.
 * @param {Parlor.Session} session
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} whether a seat was taken
 */
export async function claimReservedSeats(session, signal) {
  if (!hasTokens(keptFor(session.id)) && session.seats.some((seat) => !seat.ready && !seat.open && !seat.playerId)) {
    for (const { id, next, closed } of allKept().filter(hasTokens)) {
      if (!next && !closed && !previousOf(session)) await lookUp(id, signal);
    }
  }
  const id = previousOf(session)?.id;
  if (id && lacksSeats(keptFor(id), session)) {
    await enterRematch(id, signal);
    return true;
  }
  const guest = guestAt(session.id);
  // The guest's seats outlast what is kept of them.
  if (seatOf(session, guest) && !keptFor(session.id).player) keep(session.id, { player: guest?.playerId });
  if (!awaitsGuest(session)) return false;
  await api.join({ id: session.id, token: guest?.token, signal }, {});
  return true;
}

/**
 * The sessions that the server has not found since the page was loaded. They may be another server's.
 * @type {Set<string>}
 */
const missing = new Set();

/**
 * Fetches a kept session, and notes what has become of it.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Session | undefined>} undefined if it is gone, or the visitor has left
 */
export async function lookUp(id, signal) {
  if (missing.has(id)) return undefined;
  let session;
  await attempt(
    async () => noteEnd((session = await api.getSession({ id, signal }))),
    ({ reason }) => reason === "SESSION_NOT_FOUND" && missing.add(id),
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
