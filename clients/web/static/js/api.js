// Every REST call that this client makes. /reference describes them. Moves go over socket.js.

import { isTransient, Refusal, report, request, throwIfFinal } from "./http.js";
import { urlOf } from "./paths.js";
import { linesOf, stayConnected } from "./stream.js";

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
 * @param {Parlor.MatchSessionRequest} body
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
export const getSession = async (access) => (await request("GET", sessionPath(access), access)).session;

/**
 * @param {Access} access
 * @param {{name?: string, requestId?: string}} body
 * @returns {Promise<{session: Parlor.Session, token: string}>}
 */
export const join = (access, body) => post(access, ":join", body);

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
 * Aborts with a call that outlives the page. Nobody is left to read the answer.
 * @param {Access} access
 */
export function abortOnUnload(access) {
  const headers = { authorization: `Bearer ${access.token}`, "content-type": "application/json" };
  fetch(urlOf(`${sessionPath(access)}:abort`), { method: "POST", headers, body: "{}", keepalive: true }).catch(() => {});
}

/**
 * @param {Access} access
 * @returns {Promise<Parlor.Hint>}
 */
export const getHint = (access) => request("GET", `${sessionPath(access)}/hint`, access);

/**
 * @param {Access} access
 * @param {number} [version] the newest by default
 * @returns {Promise<Parlor.Board>}
 */
export const getBoard = (access, version) =>
  request("GET", `${sessionPath(access)}/board${query({ version: `${version ?? ""}` })}`, access);

/**
 * How the session's moves are typed.
 * @param {Access} access
 * @returns {Promise<string>}
 */
export const getSyntax = async (access) => (await request("GET", `${sessionPath(access)}/text`, access)).syntax;

/**
 * @param {Access} access
 * @param {Record<string, string>} parameters
 * @returns {Promise<{steps: Parlor.Step[], nextPageToken: string}>}
 */
export const listSteps = (access, parameters) => request("GET", `${sessionPath(access)}/steps${query(parameters)}`, access);

/**
 * @param {Access} access
 * @param {string} pageToken
 * @returns {Promise<{grades: Parlor.Grade[], unit: string, nextPageToken: string}>}
 */
export const review = (access, pageToken) => request("GET", `${sessionPath(access)}/review${query({ pageToken })}`, access);

/**
 * @param {Access} access
 * @param {{version: number, seats: Parlor.SeatRequest[]}} body
 * @param {string} apiKey
 * @returns {ReturnType<typeof createSession>}
 */
export const fork = (access, body, apiKey) =>
  request("POST", `${sessionPath(access)}:fork`, { ...access, apiKey, body: { ...body, requestId: uuid() } });

/**
 * @param {{bot?: string, mind?: object, cards?: number}} body
 * @param {string} apiKey
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Diagram>}
 */
export const drawDiagram = (body, apiKey, signal) => request("POST", "/v1/memory:diagram", { body, apiKey, signal });

/**
 * Delivers the feed, starting with the unfinished sessions, until the signal aborts. It reads JSON lines,
 * because an EventSource could carry the token only in its address.
 * @param {string} token a player's, for their sessions beside the listed ones; may be empty
 * @param {AbortSignal} signal
 * @param {(frame: Parlor.FeedFrame) => void} onFrame
 * @returns {Promise<void>} rejected if the stream cannot go on
 */
export function watchSessions(token, signal, onFrame) {
  const headers = { ...(token && { authorization: `Bearer ${token}` }) };
  let cursor = "";
  return stayConnected(async (heard, connection) => {
    /** @type {import("./http.js").Call} */
    const call = { method: "GET", path: `/v1/sessions:watch${query({ cursor })}`, headers, outcome: "" };
    const response = await fetch(urlOf(call.path), { headers, signal: connection }).catch(() => undefined);
    report(call, response?.ok ? "streaming" : String(response?.status ?? "no answer"), !response?.ok);
    if (response && !response.ok) throwIfFinal(response, await response.json().catch(() => undefined));
    if (!response?.ok || !response.body) return;
    for await (const line of linesOf(response.body)) {
      const { result, error } = JSON.parse(line);
      if (error && !isTransient(error)) throw new Refusal(error);
      if (error || connection.aborted) break;
      heard();
      cursor = result.cursor;
      onFrame(result);
    }
    report(call, "closed");
  }, signal);
}

/** @param {Access} access */
export const sessionPath = ({ id }) => `/v1/sessions/${encodeURIComponent(id)}`;

/**
 * @param {Access} access
 * @param {string} verb
 * @param {object} body
 */
const post = (access, verb, body) => request("POST", sessionPath(access) + verb, { ...access, body });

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
