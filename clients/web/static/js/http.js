// One call to the REST API, repeated until the server has answered it.

import { sleep } from "./dom.js";
import { urlOf } from "./paths.js";

/**
 * @typedef {object} Call
 * @property {"GET" | "POST"} method
 * @property {string} path
 * @property {Record<string, string>} headers
 * @property {object} [body]
 * @property {object} [message] what was sent on a socket, in place of this call
 * @property {string} outcome empty while it is under way
 * @property {boolean} [failed]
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
export const serverBusy = "The server is busy. Trying again…";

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
      const sent = Date.now();
      const response = await fetch(urlOf(path), init).catch(() => undefined);
      // The header counts whole seconds.
      const date = Date.parse(response?.headers.get("date") ?? "");
      if (date) noteServerTime(date, date + 1000 + Date.now() - sent);
      const json = await response?.json().catch(() => undefined);
      report(call, signal?.aborted ? "cancelled" : String(response?.status ?? "no answer"), !response?.ok && !signal?.aborted);
      signal?.throwIfAborted();
      if (response?.ok && json) return json;
      if (response) throwIfFinal(response, json);
      setTrouble(call, response?.status === 429 ? serverBusy : connectionLost);
      await sleep(1000 * Number(response?.headers.get("retry-after")) || backoff(failures), signal);
    }
  } finally {
    setTrouble(call, "");
  }
}

/**
 * Throws a response's refusal, unless the call is worth repeating.
 * @param {Response} response
 * @param {Parlor.Status} [body]
 */
export function throwIfFinal({ ok, status }, body) {
  if (ok || [429, 502, 503, 504].includes(status)) return;
  throw new Refusal(body?.message ? body : { code: 0, message: `The server answered ${status}.` });
}

/**
 * Whether an error in a stream is worth another try: its gRPC code is DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED or UNAVAILABLE.
 * @param {{code: number}} error
 */
export const isTransient = ({ code }) => [4, 8, 14].includes(code);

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
 * @param {boolean} [failed]
 */
export function report(call, outcome, failed = false) {
  Object.assign(call, { outcome, failed });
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

/**
 * Corrects this device's clock by as little as puts it between two bounds on the server's time now.
 * @param {number} earliest
 * @param {number} [latest]
 */
export function noteServerTime(earliest, latest = Infinity) {
  clockSkew = Math.min(Math.max(serverNow(), earliest), latest) - Date.now();
}
