// The guest that this browser is to the server. All its tabs share it, and it is made when it first takes a seat.

import { issueToken } from "./api.js";
import { Refusal, serverNow } from "./http.js";
import { urlOf } from "./paths.js";
import { browser } from "./storage.js";

/** @typedef {Parlor.PlayerToken | undefined} Guest undefined while the browser is none */

const day = 86_400;
/** In seconds, the longest that the server allows: a guest's seats are lost with its token. */
const life = 365 * day;
/** Servers under two prefixes of one origin would refuse each other's guests. */
const key = `guest.${new URL(urlOf("/")).pathname}`;

/** Set once the server has said that guests need its API key. */
let unwelcome = false;

/** @returns {Guest} */
export const savedGuest = () => browser.get(key, /** @type {Guest} */ (undefined));

/**
 * @param {Parlor.Session} session
 * @param {Guest} guest
 * @returns {number} 0 if the guest has no seat there
 */
export const seatOf = ({ seats }, guest) => seats.find((seat) => guest && seat.playerId === guest.playerId)?.number ?? 0;

/**
 * Makes a call as the saved guest, if there is one. A token that has expired, or is another
 * server's, is forgotten, and the call is made again.
 * @template T
 * @param {(guest: Guest) => Promise<T>} call
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function withGuest(call, signal) {
  const guest = savedGuest();
  try {
    return await call(guest && (await renewed(guest, signal)));
  } catch (error) {
    if (!(guest && error instanceof Refusal && error.reason === "TOKEN_INVALID")) throw error;
    if (savedGuest()?.playerId === guest.playerId) browser.set(key, null);
    return call(savedGuest());
  }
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
    if (!savedGuest()) browser.set(key, guest);
  } catch (error) {
    unwelcome = error instanceof Refusal && error.reason === "API_KEY_INVALID";
    if (!unwelcome) throw error;
  }
  return savedGuest();
}

/**
 * Trades a token that is over a day old for a fresh one.
 * @param {Parlor.PlayerToken} guest
 * @param {AbortSignal} signal
 */
async function renewed(guest, signal) {
  if (Date.parse(guest.expireTime) - serverNow() > 1000 * (life - day)) return guest;
  const fresh = await issueToken({ ttl: `${life}s` }, guest.token, signal);
  browser.set(key, fresh);
  return fresh;
}
