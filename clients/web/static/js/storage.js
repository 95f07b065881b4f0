// What the browser remembers: seats, and a few preferences.

/** @typedef {Record<number, string>} Tokens by seat */
/** @typedef {{id: string, tokens: Tokens, over?: boolean}} Kept */

/** Only so many sessions are remembered; finished ones go first. */
const mostSessions = 100;

/**
 * Web storage, or memory where the browser blocks it.
 * @param {() => Storage} open
 */
function shelf(open) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /** @type {<T>(key: string, fallback: T) => T} */
    get(key, fallback) {
      try {
        return unsaved.get(key) ?? JSON.parse(open().getItem(`parlor.${key}`) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @type {(key: string, value: unknown) => void} */
    set(key, value) {
      try {
        open().setItem(`parlor.${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const browser = shelf(() => localStorage);
export const tab = shelf(() => sessionStorage);

/** @type {(where: typeof tab) => Kept[]} newest first */
const sessions = (where) => where.get("sessions", []);

/**
 * The seats to play here. A tab that took seats plays only those, so that two tabs can play each
 * other; any other tab plays all that the browser holds.
 * @param {string} id
 * @returns {Tokens}
 */
export const tokensFor = (id) => [...sessions(tab), ...sessions(browser)].find((kept) => kept.id === id)?.tokens ?? {};

/** The ids of this browser's games that were not over when last seen, newest first. */
export const unfinished = () => sessions(browser).flatMap((kept) => (kept.over ? [] : kept.id));

/**
 * @param {string} id
 * @param {number} seat
 * @param {string} token
 */
export function keepSeat(id, seat, token) {
  for (const where of [tab, browser]) {
    const all = sessions(where);
    const tokens = { ...all.find((kept) => kept.id === id)?.tokens, [seat]: token };
    const others = all.filter((kept) => kept.id !== id).sort((a, b) => Number(!!a.over) - Number(!!b.over));
    where.set("sessions", [{ id, tokens }, ...others].slice(0, mostSessions));
  }
}

/**
 * @param {string} id
 * @param {number} seat
 */
export const dropSeat = (id, seat) => change(id, (kept) => delete kept.tokens[seat]);

/** @param {string} id */
export const markOver = (id) => change(id, (kept) => (kept.over = true));

/**
 * @param {string} id
 * @param {(kept: Kept) => unknown} edit
 */
function change(id, edit) {
  for (const where of [tab, browser]) {
    const all = sessions(where);
    all.filter((kept) => kept.id === id).forEach(edit);
    const seated = all.filter((kept) => Object.keys(kept.tokens).length > 0);
    where.set("sessions", seated);
  }
}
