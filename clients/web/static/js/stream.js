// A stream of Server-Sent Events that resumes where it stopped.
//
// EventSource resumes by itself when a connection breaks. It does not notice one that falls silent,
// and it gives up for good on any status but 200, a proxy's 502 included; then a new one is opened.
//
// A browser opens only six HTTP/1.1 connections to a server, so a hidden tab holds none. It connects
// now and then, for one frame.

import { sleep } from "./dom.js";
import { attempt, backoff, connectionLost, Refusal, report, setTrouble } from "./http.js";
import { urlOf } from "./paths.js";

/** Longer than two of the server's heartbeats. */
const silenceLimit = 35_000;
/** How long a hidden tab waits between frames. */
const hiddenPause = 3000;

/**
 * Delivers frames until the signal aborts.
 * @param {object} stream
 * @param {() => string} stream.path the address that resumes after the last frame
 * @param {() => Promise<unknown>} stream.probe an ordinary call that is refused when the stream would be
 * @param {AbortSignal} stream.signal
 * @param {(frame: any) => void} onFrame
 * @param {(refusal: Refusal) => void} onRefusal the stream cannot go on
 */
export function follow(stream, onFrame, onRefusal) {
  const { path, probe, signal } = stream;
  let failures = 0;

  const connect = () => {
    if (signal.aborted) return;
    /** @type {import("./http.js").Call} */
    const call = { method: "GET", path: path(), headers: { accept: "text/event-stream" }, outcome: "" };
    const source = new EventSource(urlOf(call.path));
    const connection = new AbortController();
    const close = () => {
      source.close();
      clearTimeout(silence);
      connection.abort();
      report(call, "closed");
    };
    const reopen = () => {
      close();
      setTrouble(stream, connectionLost);
      // EventSource does not tell why it was refused. An ordinary call does.
      const retry = async () => {
        await sleep(backoff(failures++), signal);
        await probe();
        connect();
      };
      attempt(retry, refuse);
    };
    const pauseIfHidden = async () => {
      if (!document.hidden || connection.signal.aborted) return;
      close();
      const pause = new AbortController();
      document.addEventListener("visibilitychange", () => pause.abort(), { signal: pause.signal });
      await sleep(hiddenPause, pause.signal);
      pause.abort();
      connect();
    };
    let silence = setTimeout(reopen, silenceLimit);

    report(call, "");
    signal.addEventListener("abort", close, { signal: connection.signal });
    document.addEventListener("visibilitychange", pauseIfHidden, { signal: connection.signal });
    source.addEventListener("open", () => report(call, "streaming"));
    source.addEventListener("message", (event) => {
      failures = 0;
      clearTimeout(silence);
      silence = setTimeout(reopen, silenceLimit);
      setTrouble(stream, "");
      onFrame(JSON.parse(event.data));
      pauseIfHidden();
    });
    source.addEventListener("error", () => {
      if (source.readyState === EventSource.CLOSED) reopen();
      else setTrouble(stream, connectionLost);
    });
    source.addEventListener("failure", (event) => {
      close();
      refuse(new Refusal(JSON.parse(event.data)));
    });
  };

  /** @param {Refusal} refusal */
  const refuse = (refusal) => {
    setTrouble(stream, "");
    onRefusal(refusal);
  };

  signal.addEventListener("abort", () => setTrouble(stream, ""));
  connect();
}
