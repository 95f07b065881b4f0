// Every call that this client makes. /reference describes them.

import { request } from "./http.js";
import { urlOf } from "./paths.js";
import { follow } from "./stream.js";

/** @import { Refusal } from "./http.js" */

/**
 * A session as one caller reaches it. Without a token the caller is a spectator.
 * @typedef {{id: string, token?: string, signal: AbortSignal}} Access
 */

/** @type {Parlor.Game[] | undefined} */
let games;

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Game[]>}
 */
export async function listGames(signal) {
  return (games ??= (await request("GET", "/v1/games", { signal })).games);
}

/**
 * @param {{name?: string, ttl: string}} body
 * @param {string} token a guest's, to stay that guest; empty for a new one
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.PlayerToken>}
 */
export const issueToken = (body, token, signal) => request("POST", "/v1/players:issueToken", { body, token, signal });

/**
 * @param {Parlor.CreateSessionRequest} body
 * @param {{apiKey: string, token?: string, signal: AbortSignal}} caller
 * @returns {Promise<{session: Parlor.Session, tokens: {seat: number, token: string}[]}>}
 */
export const createSession = (body, caller) =>
  request("POST", "/v1/sessions", { ...caller, body: { ...body, requestId: uuid() } });

/**
 * @param {{game: string, seats: number, ranked: boolean, turnLimit: string, requestId: string}} body
 * @param {string} token a player's
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Session>}
 */
export const match = async (body, token, signal) =>
  (await request("POST", "/v1/sessions:match", { body, token, signal })).session;

/**
 * @param {Record<string, string>} filter
 * @param {{apiKey: string, token?: string, signal: AbortSignal}} caller
 * @returns {Promise<{rows: Parlor.Standing[], sessionCount: number, nextPageToken: string, sinceTime?: string}>}
 */
export const listStandings = (filter, { apiKey, token, signal }) =>
  // Beside a token, the key would have only that player's rights.
  request("GET", `/v1/standings${query(filter)}`, apiKey ? { apiKey, signal } : { token, signal });

/**
 * @param {Record<string, string>} filter
 * @param {AbortSignal} signal
 * @param {string} [token] a player's, for their sessions beside the listed ones
 * @param {string} [apiKey] without a token, for all sessions
 * @returns {Promise<Parlor.SessionPage>}
 */
export const listSessions = (filter, signal, token, apiKey) =>
  request("GET", `/v1/sessions${query(filter)}`, { token, apiKey, signal });

/**
 * @param {Access} access
 * @returns {Promise<Parlor.Session>}
 */
export const getSession = async (access) => (await request("GET", path(access), access)).session;

/**
 * @param {Access} access
 * @param {{name?: string, requestId?: string}} body
 * @returns {Promise<{session: Parlor.Session, token: string}>}
 */
export const join = (access, body) => post(access, ":join", body);

/**
 * @param {Access} access
 * @param {Parlor.OfGame | string} action a string is the move as text
 * @param {number} [ifVersion]
 * @returns {Promise<{session: Parlor.Session, steps: Parlor.Step[]}>}
 */
export const act = (access, action, ifVersion) =>
  post(access, ":act", { [typeof action === "string" ? "text" : "action"]: action, ifVersion, requestId: uuid() });

/**
 * @param {Access} access
 * @returns {Promise<{session: Parlor.Session}>}
 */
export const resign = (access) => post(access, ":resign", {});

/**
 * @param {Access} access
 * @returns {Promise<{session: Parlor.Session, token: string}>}
 */
export const restart = (access) => post(access, ":restart", {});

/**
 * @param {Access} access to the game before the rematch
 * @returns {Promise<Parlor.Session>} the rematch
 */
export const declineRematch = async (access) => (await post(access, ":restart", { decline: true })).session;

/**
 * @param {Access} access
 * @returns {Promise<Parlor.Session>}
 */
export const abort = async (access) => (await post(access, ":abort", {})).session;

/**
 * Sends an abort that outlives the page. Nobody is left to read the answer.
 * @param {Access} access
 */
export function abortOnUnload(access) {
  const headers = { authorization: `Bearer ${access.token}`, "content-type": "application/json" };
  fetch(urlOf(`${path(access)}:abort`), { method: "POST", headers, body: "{}", keepalive: true }).catch(() => {});
}

/**
 * @param {Access} access
 * @returns {Promise<Parlor.Hint>}
 */
export const getHint = (access) => request("GET", `${path(access)}/hint`, access);

/**
 * @param {Access} access
 * @param {number} [version] the newest by default
 * @returns {Promise<Parlor.Board>}
 */
export const getBoard = (access, version) =>
  request("GET", `${path(access)}/board${query({ version: `${version ?? ""}` })}`, access);

/**
 * How the session's moves are typed.
 * @param {Access} access
 * @returns {Promise<string>}
 */
export const getSyntax = async (access) => (await request("GET", `${path(access)}/text`, access)).syntax;

/**
 * @param {Access} access
 * @param {Record<string, string>} parameters
 * @returns {Promise<{steps: Parlor.Step[], nextPageToken: string}>}
 */
export const listSteps = (access, parameters) => request("GET", `${path(access)}/steps${query(parameters)}`, access);

/**
 * @param {Access} access
 * @param {string} pageToken
 * @returns {Promise<{grades: Parlor.Grade[], unit: string, nextPageToken: string}>}
 */
export const review = (access, pageToken) => request("GET", `${path(access)}/review${query({ pageToken })}`, access);

/**
 * @param {Access} access
 * @param {{version: number, seats: Parlor.SeatRequest[]}} body
 * @param {string} apiKey
 * @returns {ReturnType<typeof createSession>}
 */
export const fork = (access, body, apiKey) =>
  request("POST", `${path(access)}:fork`, { ...access, apiKey, body: { ...body, requestId: uuid() } });

/**
 * @param {{bot?: string, mind?: object, cards?: number}} body
 * @param {string} apiKey
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Diagram>}
 */
export const drawDiagram = (body, apiKey, signal) => request("POST", "/v1/memory:diagram", { body, apiKey, signal });

/**
 * Delivers every step after `after` with its story, once and in order, until the signal aborts.
 * @param {Access} access
 * @param {{after: number, board?: boolean}} wanted
 * @param {(frame: Parlor.Frame) => void} onFrame
 * @param {(refusal: Refusal) => void} onRefusal the stream cannot go on
 */
export function watch(access, { after, board }, onFrame, onRefusal) {
  const { token = "", signal } = access;
  const options = { follow: "true", story: "true", board: board ? "true" : "", access_token: token };
  const resume = () => `${path(access)}:watch${query({ after: String(after), ...options })}`;
  /** @param {Parlor.Frame} frame */
  const receive = (frame) => {
    after = frame.steps.at(-1)?.version ?? after;
    onFrame(frame);
  };
  follow({ path: resume, probe: () => getSession(access), signal }, receive, onRefusal);
}

/**
 * Delivers the feed, starting with the unfinished sessions, until the signal aborts.
 * @param {string} token a player's, for their sessions beside the listed ones; may be empty
 * @param {AbortSignal} signal
 * @param {(frame: Parlor.FeedFrame) => void} onFrame
 * @returns {Promise<never>} rejected if the stream cannot go on
 */
export function watchSessions(token, signal, onFrame) {
  let cursor = "";
  const resume = () => `/v1/sessions:watch${query({ cursor, access_token: token })}`;
  const probe = () => request("GET", "/v1/sessions?pageSize=1", { token, signal });
  /** @param {Parlor.FeedFrame} frame */
  const receive = (frame) => {
    cursor = frame.cursor;
    onFrame(frame);
  };
  return new Promise((_, reject) => follow({ path: resume, probe, signal }, receive, reject));
}

/** @param {Access} access */
const path = ({ id }) => `/v1/sessions/${encodeURIComponent(id)}`;

/**
 * @param {Access} access
 * @param {string} verb
 * @param {object} body
 */
const post = (access, verb, body) => request("POST", path(access) + verb, { ...access, body });

/** @param {Record<string, string>} parameters those that are empty are left out */
function query(parameters) {
  const text = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return text && `?${text}`;
}

/** A random UUID. crypto.randomUUID is missing on plain HTTP. */
export function uuid() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
