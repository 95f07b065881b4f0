// What the streams have in common: each connects again when its connection breaks or falls silent.

import { sleep } from "./dom.js";
import { backoff, connectionLost, setTrouble } from "./http.js";

/** Longer than two of the server's heartbeats. */
const silenceLimit = 35_000;

/**
 * Makes one connection after another, until one is refused or the signal aborts.
 * @param {(heard: () => void, signal: AbortSignal) => Promise<void>} connect calls `heard` for each message, and
 *   returns when its connection is lost or its signal aborts
 * @param {AbortSignal} signal
 */
export async function stayConnected(connect, signal) {
  const stream = {};
  try {
    for (let failures = 0; !signal.aborted; await sleep(backoff(failures++), signal)) {
      const silent = new AbortController();
      let silence = setTimeout(() => silent.abort(), silenceLimit);
      const heard = () => {
        failures = 0;
        clearTimeout(silence);
        silence = setTimeout(() => silent.abort(), silenceLimit);
        setTrouble(stream, "");
      };
      await connect(heard, AbortSignal.any([signal, silent.signal])).finally(() => clearTimeout(silence));
      if (!signal.aborted) setTrouble(stream, connectionLost);
    }
  } finally {
    setTrouble(stream, "");
  }
}

/**
 * The whole lines of a response, until it ends or breaks off.
 * @param {NonNullable<Response["body"]>} body
 */
export async function* linesOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const text = (await reader.read().catch(() => undefined))?.value;
    if (text === undefined) return;
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}
