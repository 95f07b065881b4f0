// A session's WebSocket, which brings its frames and takes one seat's moves.

import { sessionPath, uuid } from "./api.js";
import { sleep } from "./dom.js";
import { attempt, backoff, isTransient, noteServerTime, Refusal, report, serverBusy, setTrouble } from "./http.js";
import { urlOf } from "./paths.js";
import { stayConnected } from "./stream.js";

/** @import { Call } from "./http.js" */

/** The close code for a message that was too long for the server to read. */
const tooBig = 1009;

export class PlaySocket {
  #access;
  #start;
  #listener;
  /** @type {WebSocket | undefined} while it is open */
  #socket;
  /** @type {{message: string, answer(result: Parlor.PlayResult): void, fail(reason: unknown): void} | undefined} */
  #unanswered;
  /** @type {unknown} why no move can be sent any more */
  #ended;

  /**
   * Delivers every step after `after`, once and in order, until the access's signal aborts.
   * @param {import("./api.js").Access} access
   * @param {{after?: number, board?: boolean, story?: boolean}} start
   * @param {object} listener
   * @param {(frame: Parlor.Frame) => void} [listener.frame]
   * @param {(refusal: Refusal) => void} listener.refused the stream cannot go on
   */
  constructor(access, start, listener) {
    this.#access = access;
    // Without `follow` the socket would close with the game, before a repeat of the last move had its answer.
    this.#start = { ...start, follow: true };
    this.#listener = listener;
    /** @param {unknown} reason */
    const end = (reason) => {
      this.#ended = reason;
      this.#unanswered?.fail(reason);
    };
    const run = async () => {
      await stayConnected((heard, signal) => this.#connect(heard, signal), access.signal);
      end(access.signal.reason);
    };
    attempt(run, (refusal) => {
      end(refusal);
      listener.refused(refusal);
    });
  }

  /**
   * Sends a move until it is answered, always with the same request id, so that it is played once.
   * The next move must wait for this one.
   * @param {Parlor.OfGame | string} action a string is the move as text
   * @param {number} [ifVersion]
   * @returns {Promise<number>} the version of its step
   */
  async act(action, ifVersion) {
    const body = { [typeof action === "string" ? "text" : "action"]: action, ifVersion, requestId: uuid() };
    const call = this.#describe("POST", ":act", { act: body }, body);
    report(call, "");
    try {
      for (let failures = 0; ; failures++) {
        const { version, error } = await this.#send(JSON.stringify(call.message));
        report(call, error?.reason ?? "played", Boolean(error));
        if (!error) return version;
        if (!isTransient(error)) throw new Refusal({ ...error, details: [error] });
        setTrouble(call, serverBusy);
        await sleep(backoff(failures), this.#access.signal);
      }
    } finally {
      setTrouble(call, "");
    }
  }

  /**
   * @param {string} message
   * @returns {Promise<Parlor.PlayResult>}
   */
  #send(message) {
    return new Promise((answer, fail) => {
      if (this.#ended) return fail(this.#ended);
      this.#unanswered = { message, answer, fail };
      this.#socket?.send(message);
    }).finally(() => (this.#unanswered = undefined));
  }

  /**
   * @param {() => void} heard
   * @param {AbortSignal} signal
   * @returns {Promise<void>} fulfilled once the connection is lost, and rejected if another would be refused too
   */
  #connect(heard, signal) {
    const { token } = this.#access;
    const options = new URLSearchParams(Object.entries(this.#start).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])));
    const call = this.#describe("GET", `:watch?${options}`, { token, start: { ...this.#start } });
    const socket = new WebSocket(urlOf(`${sessionPath(this.#access)}:play`).replace("http", "ws"), "parlor.json");
    report(call, "");

    return new Promise((resolve, reject) => {
      // It does not wait for the socket to close, which takes long on a dead network.
      const leave = () => {
        signal.removeEventListener("abort", leave);
        this.#socket = undefined;
        socket.onmessage = socket.onclose = null;
        // A browser logs an error for a socket that is closed while it connects.
        socket.onopen = () => socket.close();
        if (socket.readyState === WebSocket.OPEN) socket.close();
        report(call, "closed");
        resolve();
      };
      signal.addEventListener("abort", leave);
      socket.onopen = () => {
        this.#socket = socket;
        socket.send(JSON.stringify(call.message));
        if (this.#unanswered) socket.send(this.#unanswered.message);
        report(call, "streaming");
      };
      socket.onmessage = ({ data }) => {
        /** @type {{result?: Parlor.PlayResult, frame?: Parlor.Frame, error?: Parlor.Status}} */
        const { result, frame, error } = JSON.parse(data);
        if (error && !isTransient(error)) reject(new Refusal(error));
        if (error) return leave();
        heard();
        if (result) this.#unanswered?.answer(result);
        if (!frame) return;
        this.#start.after = frame.steps.at(-1)?.version ?? this.#start.after;
        if (frame.session?.updateTime) noteServerTime(Date.parse(frame.session.updateTime));
        this.#listener.frame?.(frame);
      };
      socket.onclose = ({ code }) => {
        if (code === tooBig) this.#unanswered?.fail(new Refusal({ code: 3, message: "", details: [{ reason: "TOO_LARGE" }] }));
        leave();
      };
    });
  }

  /**
   * A message for the drawer, with the REST call that does the same.
   * @param {Call["method"]} method
   * @param {string} verb
   * @param {object} message
   * @param {object} [body]
   * @returns {Call}
   */
  #describe(method, verb, message, body) {
    const { token } = this.#access;
    const headers = { ...(token && { authorization: `Bearer ${token}` }) };
    return { method, path: sessionPath(this.#access) + verb, headers, body, message, outcome: "" };
  }
}
