// One call to the REST API, repeated until the server has answered it.

import { sleep } from "./dom.js";
import { urlOf } from "./paths.js";

/**
 * @typedef {object} Call
 * @property {"GET" | "POST"} method
 * @property {string} path
 * @property {Record<string, string>} headers
 * @property {object} [body]
 * @property {string} outcome empty while it is under way
 */

/** What the rest of the page may want to show. main.js fills these in. */
export const observers = {
  /** @type {(call: Call) => void} hears of each call as it starts, and of each outcome */
  call() {},
  /** @type {() => void} hears that the calls so far hold secrets from whoever is at the screen next */
  forget() {},
  /** @type {(message: string) => void} hears why calls are held up, or "" once none is */
  trouble() {},
};

export const connectionLost = "Connection lost. Reconnecting…";

/** @type {Map<object, string>} */
const troubles = new Map();
let clockSkew = 0;

/** The server's refusal, in its own words. */
export class Refusal extends Error {
  /** @param {Parlor.Status} status */
  constructor(status) {
    super(status.message);
    const info = status.details?.find((detail) => detail.reason);
    this.reason = info?.reason ?? "";
    /** Its values, such as the `problem` of a field. */
    this.metadata = info?.metadata ?? {};
    /** The JSON path of the field at fault, if one is. */
    this.field = this.metadata.field ?? "";
  }
}

/**
 * Makes a call, and repeats it while the server is away or busy. That is safe because every call
 * that changes something either carries a request id or does nothing the second time.
 * @param {Call["method"]} method
 * @param {string} path
 * @param {{body?: object, token?: string, apiKey?: string, signal?: AbortSignal}} options
 * @returns {Promise<any>}
 */
export async function request(method, path, { body, token, apiKey, signal }) {
  /** @type {Call} */
  const call = { method, path, body, headers: {}, outcome: "" };
  if (token) call.headers.authorization = `Bearer ${token}`;
  if (apiKey) call.headers["x-api-key"] = apiKey;
  const init = { method, headers: new Headers(call.headers), body: JSON.stringify(body), signal };
  // No form on another site can send this, so the server trusts the call behind any proxy.
  if (body) init.headers.set("content-type", "application/json");
  report(call, "");
  try {
    for (let failures = 0; ; failures++) {
      const response = await fetch(urlOf(path), init).catch(() => undefined);
      const json = await response?.json().catch(() => undefined);
      report(call, signal?.aborted ? "cancelled" : String(response?.status ?? "no answer"));
      signal?.throwIfAborted();
      if (response) readClock(response);
      if (response?.ok && json) return json;
      if (response && !response.ok && ![429, 502, 503, 504].includes(response.status)) {
        throw new Refusal(json?.message ? json : { code: 0, message: `The server answered ${response.status}.` });
      }
      setTrouble(call, response?.status === 429 ? "The server is busy. Trying again…" : connectionLost);
      await sleep(1000 * Number(response?.headers.get("retry-after")) || backoff(failures), signal);
    }
  } finally {
    setTrouble(call, "");
  }
}

/**
 * Runs a task for a click or a timer. A refusal is shown; leaving the page ends the task quietly.
 * @param {() => Promise<unknown>} task
 * @param {(refusal: Refusal) => void} show
 */
export async function attempt(task, show) {
  try {
    await task();
  } catch (error) {
    if (error instanceof Refusal) show(error);
    else if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
  }
}

/**
 * @param {Call} call
 * @param {string} outcome
 */
export function report(call, outcome) {
  call.outcome = outcome;
  observers.call(call);
}

/**
 * @param {object} source a call or a stream
 * @param {string} message empty once the source is well again
 */
export function setTrouble(source, message) {
  if (message) troubles.set(source, message);
  else troubles.delete(source);
  observers.trouble([...troubles.values()][0] ?? "");
}

/**
 * The wait before the next try. It is random so that a restarted server is not met by all at once.
 * @param {number} failures
 */
export const backoff = (failures) => Math.min(4000, 250 * 2 ** failures) * (0.5 + Math.random() / 2);

/** The server's time, by which deadlines fall. */
export const serverNow = () => Date.now() + clockSkew;

/** @param {Response} response */
function readClock(response) {
  // The header counts whole seconds, so it only corrects a clock that is clearly off.
  const skew = Date.parse(response.headers.get("date") ?? "") + 500 - Date.now();
  clockSkew = Math.abs(skew) > 2000 ? skew : 0;
}
