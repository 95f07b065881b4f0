// Every call that this client makes. /reference describes them.

import { sleep } from "./dom.js";
import { attempt, backoff, connectionLost, Refusal, report, request, setTrouble } from "./http.js";
import { urlOf } from "./paths.js";

/** @import { Call } from "./http.js" */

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
 * @param {Parlor.CreateSessionRequest} body
 * @param {string} apiKey
 * @param {AbortSignal} signal
 * @returns {Promise<{session: Parlor.Session, tokens: {seat: number, token: string}[]}>}
 */
export const createSession = (body, apiKey, signal) =>
  request("POST", "/v1/sessions", { body: { ...body, requestId: uuid() }, apiKey, signal });

/**
 * @param {Record<string, string>} filter
 * @param {AbortSignal} signal
 * @returns {Promise<{sessions: Parlor.Session[], nextPageToken: string}>}
 */
export const listSessions = (filter, signal) => request("GET", `/v1/sessions${query(filter)}`, { signal });

/**
 * @param {Access} access
 * @returns {Promise<Parlor.Session>}
 */
export const getSession = async (access) => (await request("GET", path(access), access)).session;

/**
 * @param {Access} access
 * @param {{name: string, requestId: string}} body
 * @returns {Promise<{session: Parlor.Session, token: string}>}
 */
export const join = (access, body) => post(access, ":join", body);

/**
 * @param {Access} access
 * @param {Parlor.OfGame} action
 * @param {number} [ifVersion]
 * @returns {Promise<{session: Parlor.Session, steps: Parlor.Step[]}>}
 */
export const act = (access, action, ifVersion) => post(access, ":act", { action, ifVersion, requestId: uuid() });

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
 * @param {Access} access
 * @returns {Promise<Parlor.Hint>}
 */
export const getHint = (access) => request("GET", `${path(access)}/hint`, access);

/**
 * @param {{bot?: string, mind?: object, cards?: number}} body
 * @param {string} apiKey
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.Diagram>}
 */
export const drawDiagram = (body, apiKey, signal) => request("POST", "/v1/memory:diagram", { body, apiKey, signal });

/** Longer than two of the server's heartbeats. */
const silenceLimit = 35_000;

/**
 * Delivers every step after `after`, once and in order, until the signal aborts.
 *
 * EventSource resumes by itself when a connection breaks. It does not notice one that falls silent,
 * and it gives up for good on any status but 200, a proxy's 502 included; then a new one is opened.
 * @param {Access} access
 * @param {number} after
 * @param {(frame: Parlor.Frame) => void} onFrame
 * @param {(refusal: Refusal) => void} onRefusal the stream cannot go on
 */
export function watch(access, after, onFrame, onRefusal) {
  const { token = "", signal } = access;
  let failures = 0;

  const connect = () => {
    const url = `${path(access)}:watch${query({ after: String(after), follow: "true", access_token: token })}`;
    /** @type {Call} */
    const call = { method: "GET", path: url, headers: { accept: "text/event-stream" }, outcome: "" };
    const source = new EventSource(urlOf(url));
    const close = () => {
      source.close();
      clearTimeout(silence);
      signal.removeEventListener("abort", close);
      report(call, "closed");
    };
    const reopen = () => {
      close();
      setTrouble(access, connectionLost);
      // EventSource does not tell why it was refused. An ordinary call does.
      const retry = async () => {
        await sleep(backoff(failures++), signal);
        await getSession(access);
        connect();
      };
      attempt(retry, refuse);
    };
    let silence = setTimeout(reopen, silenceLimit);

    report(call, "");
    signal.addEventListener("abort", close);
    source.addEventListener("open", () => report(call, "streaming"));
    source.addEventListener("message", (event) => {
      /** @type {Parlor.Frame} */
      const frame = JSON.parse(event.data);
      after = frame.steps.at(-1)?.version ?? after;
      failures = 0;
      clearTimeout(silence);
      silence = setTimeout(reopen, silenceLimit);
      setTrouble(access, "");
      onFrame(frame);
    });
    source.addEventListener("error", () => {
      if (source.readyState === EventSource.CLOSED) reopen();
      else setTrouble(access, connectionLost);
    });
    source.addEventListener("failure", (event) => {
      close();
      refuse(new Refusal(JSON.parse(event.data)));
    });
  };

  /** @param {Refusal} refusal */
  const refuse = (refusal) => {
    setTrouble(access, "");
    onRefusal(refusal);
  };

  signal.addEventListener("abort", () => setTrouble(access, ""));
  connect();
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
