// The guest that this browser is to the server. All its tabs share it, and it is made when it first takes a seat.
//
// Servers with different stores may take turns at one address, and each refuses the others' guests. So a
// refused guest is kept as a spare until its token expires, and is tried again whenever there is no other.

import { issueToken } from "./api.js";
import { Refusal, serverNow } from "./http.js";
import { urlOf } from "./paths.js";
import { browser, refused } from "./storage.js";

/** @typedef {Parlor.PlayerToken & {renewAt?: number}} Saved */
/** @typedef {Saved | undefined} Guest undefined while the browser is none */

const day = 86_400;
/** In seconds, the longest that the server allows: a guest's seats are lost with its token. */
const life = 365 * day;
/** Servers under two prefixes of one origin would refuse each other's guests. */
const key = `guest.${new URL(urlOf("/")).pathname}`;
const sparesKey = `spare-${key}`;

/** Set once the server has said that guests need its API key. */
let unwelcome = false;

/** @returns {Guest} */
export const savedGuest = () => browser.get(key, /** @type {Guest} */ (undefined));

const spares = () => browser.get(sparesKey, /** @type {Saved[]} */ ([]));

/**
 * The saved or spare guest with an id, unless the server has refused it.
 * @param {string} [id]
 * @returns {Guest}
 */
export const guestWithId = (id) =>
  [savedGuest(), ...spares()].find((guest) => guest && guest.playerId === id && !refused.has(guest.token));

/**
 * Saves a guest, or none. The one that it replaces becomes a spare.
 * @param {Guest} guest
 */
function save(guest) {
  const others = [savedGuest(), ...spares()].filter(
    (other) => other && other.playerId !== guest?.playerId && Date.parse(other.expireTime) > serverNow(),
  );
  browser.set(sparesKey, others);
  browser.set(key, guest ?? null);
}

/** @param {Saved} player */
export const isGuest = (player) => player.playerId.startsWith("guest-");

/** Forgets every token that was entered, so that none is left for the next user of a shared computer. */
export function forgetPlayer() {
  save(undefined);
  browser.set(sparesKey, spares().filter(isGuest));
}

/** @param {Saved} player one whose token was entered, and who takes the guest's place */
export function savePlayer(player) {
  forgetPlayer();
  save(player);
}

/**
 * @param {Parlor.Session} session
 * @param {Guest} guest
 * @returns {number} 0 if the guest has no seat there
 */
export const seatOf = ({ seats }, guest) => seats.find((seat) => guest && seat.playerId === guest.playerId)?.number ?? 0;

/**
 * Makes a call as the first guest that the server accepts, or else as none.
 * @template T
 * @param {(guest: Guest) => Promise<T>} call
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function withGuest(call, signal) {
  for (const guest of [savedGuest(), ...spares()].filter((each) => each !== undefined)) {
    try {
      const answer = await call(await confirmed(guest, signal));
      refused.delete(guest.token);
      return answer;
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "TOKEN_INVALID")) throw error;
      refused.add(guest.token);
      if (savedGuest()?.playerId === guest.playerId) save(undefined);
    }
  }
  return call(savedGuest());
}

/**
 * Like withGuest, but first becomes a guest if the server allows it.
 * @template T
 * @param {(guest: Guest) => Promise<T>} call
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export const asGuest = (call, signal) => withGuest(async (guest) => call(guest ?? (await newGuest(signal))), signal);

/** @param {AbortSignal} signal */
async function newGuest(signal) {
  if (unwelcome) return undefined;
  try {
    const guest = await issueToken({ ttl: `${life}s` }, "", signal);
    // Another tab may have become one meanwhile.
    if (!savedGuest()) save(withRenewal(guest));
  } catch (error) {
    unwelcome = error instanceof Refusal && error.reason === "API_KEY_INVALID";
    if (!unwelcome) throw error;
  }
  return savedGuest();
}

/**
 * Makes a guest the saved one, and trades its token for a fresh one once a day. A spare's is always
 * traded, which shows whether the server accepts it.
 * @param {Saved} guest
 * @param {AbortSignal} signal
 */
async function confirmed(guest, signal) {
  if (!isGuest(guest)) {
    // Only the operator can renew such a token.
    if (guest.playerId !== savedGuest()?.playerId) save(guest);
    return guest;
  }
  if (guest.playerId === savedGuest()?.playerId && serverNow() < (guest.renewAt ?? 0)) return guest;
  const fresh = withRenewal(await issueToken({ ttl: `${life}s` }, guest.token, signal));
  refused.delete(fresh.token);
  save(fresh);
  return fresh;
}

/** @param {Parlor.PlayerToken} guest its expiry does not tell its age, since a server with a key extends none */
const withRenewal = (guest) => ({ ...guest, renewAt: serverNow() + 1000 * day });
