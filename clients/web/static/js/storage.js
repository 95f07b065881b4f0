// What the browser remembers: seats, and a few preferences.

/** @typedef {Record<number, string>} Tokens by seat */

/**
 * What is kept of one session. Browsers hold these across upgrades, so fields are only ever added.
 * @typedef {object} Kept
 * @property {string} id
 * @property {Tokens} tokens those of seats that are not the guest's
 * @property {string} [player] the id of the guest, if that has a seat
 * @property {boolean} [over] the game had ended when it was last seen
 * @property {string} [next] the id of its rematch
 * @property {boolean} [closed] there is no rematch to look out for
 * @property {{name: string, requestId: string, asGuest?: boolean}} [joining] a call to join that has had no answer
 * @property {number} [joined] the seat that was taken by invitation
 * @property {boolean} [hints] hints are switched on
 */

/** Only so many sessions are remembered, besides the unfinished ones of which a seat's token is kept. */
const mostSessions = 100;
const mostDismissals = 500;

/**
 * The tokens that the server has refused since the page was loaded. They stay in storage, because the
 * server that gave them may come back to this address.
 * @type {Set<string>}
 */
export const refused = new Set();

/** @param {Kept} kept */
export const hasTokens = ({ tokens }) => Object.keys(tokens).length > 0;

/** @param {Kept} kept finished sessions are forgotten first, and then the guest's, which the server knows */
const dispensability = (kept) => 2 * Number(!!kept.over) + Number(!hasTokens(kept));

/**
 * Web storage, or memory where the browser blocks it.
 * @param {() => Storage} open
 */
function store(open) {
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

export const browser = store(() => localStorage);
export const tab = store(() => sessionStorage);

/** @type {(where: typeof tab) => Kept[]} newest first */
const sessions = (where) => where.get("sessions", []);

/** Every session in which this browser has a seat, newest first. */
export const allKept = () => sessions(browser);

/**
 * A tab that took seats plays only those, so that two tabs can play each other; any other tab plays
 * all that the browser holds.
 * @param {string} id
 * @returns {Kept}
 */
export function keptFor(id) {
  const kept = [...sessions(tab), ...allKept()].find((each) => each.id === id) ?? { id, tokens: {} };
  return { ...kept, tokens: Object.fromEntries(Object.entries(kept.tokens).filter(([, token]) => !refused.has(token))) };
}

/**
 * Adds to what is kept of a session, and makes it the newest.
 * @param {string} id
 * @param {Partial<Kept>} facts
 */
export function keep(id, facts) {
  for (const where of [tab, browser]) {
    const all = sessions(where);
    const old = all.find((kept) => kept.id === id);
    const others = all.filter((kept) => kept !== old).sort((a, b) => dispensability(a) - dispensability(b));
    const tokens = { ...old?.tokens, ...facts.tokens };
    const remembered = others.filter((kept, i) => i < mostSessions - 1 || dispensability(kept) === 0);
    where.set("sessions", [{ ...old, ...facts, id, tokens }, ...remembered]);
  }
}

/**
 * Changes what is kept of a session, if anything is.
 * @param {string} id
 * @param {Partial<Kept>} facts
 */
export const update = (id, facts) => change(id, (kept) => Object.assign(kept, facts));

/**
 * Forgets the token of a seat that was given back.
 * @param {string} id
 * @param {number} seat
 */
export const dropSeat = (id, seat) => change(id, (kept) => delete kept.tokens[seat]);

/**
 * Stops playing a seat whose token the server has refused. The browser still keeps the token.
 * @param {string} id
 * @param {number} seat
 * @param {string} token
 */
export function setAside(id, seat, token) {
  refused.add(token);
  change(id, (kept) => delete kept.tokens[seat], [tab]);
}

/** @type {() => {id: string, version: number}[]} newest first */
const dismissals = () => browser.get("dismissed", []);

/**
 * Hides a session from the first page until its next step.
 * @param {string} id
 * @param {number} version
 */
export function dismiss(id, version) {
  const others = dismissals().filter((other) => other.id !== id);
  browser.set("dismissed", [{ id, version }, ...others].slice(0, mostDismissals));
}

/**
 * @param {string} id
 * @param {number} version
 */
export const isDismissed = (id, version) => dismissals().some((each) => each.id === id && each.version >= version);

/**
 * @param {string} id
 * @param {(kept: Kept) => unknown} edit
 * @param {(typeof tab)[]} stores
 */
function change(id, edit, stores = [tab, browser]) {
  for (const where of stores) {
    const all = sessions(where);
    all.filter((kept) => kept.id === id).forEach(edit);
    const seated = all.filter((kept) => kept.joining || kept.player || hasTokens(kept));
    where.set("sessions", seated);
  }
}
