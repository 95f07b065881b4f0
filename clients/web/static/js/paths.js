// Where the client lives on its origin. An operator may serve it under a prefix, such as /parlor/.

/** The prefix without its last slash; empty at the root. */
const base = new URL("..", import.meta.url).pathname.slice(0, -1);

/**
 * The address of a page, a file or a call.
 * @param {string} path such as "/v1/games"
 */
export const urlOf = (path) => location.origin + base + path;

/**
 * The reverse of urlOf.
 * @param {{origin: string, pathname: string}} url
 * @returns {string} empty for an address outside the client
 */
export const pathOf = ({ origin, pathname }) =>
  origin === location.origin && pathname.startsWith(`${base}/`) ? pathname.slice(base.length) : "";

/** The label of the games that "Play someone" makes. */
export const poolLabel = "pool:default";

/**
 * @param {string} game
 * @param {string} [label] as KEY:VALUE
 * @param {boolean} [ranked] only ranked games count
 */
export const standingsUrl = (game, label = poolLabel, ranked = true) =>
  urlOf(`/standings?${new URLSearchParams({ game, label, ranked: String(ranked) })}`);
