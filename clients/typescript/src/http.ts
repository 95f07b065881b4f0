// Calls and streams over plain HTTP, and the rule for trying again.

import { Refusal } from "./refusal.js";
import type { Status } from "./refusal.js";
import type { Caller, Options } from "./types.js";

/** Three heartbeats. A connection that is silent for longer is dead. */
export const SILENCE = 45_000;

export interface Request {
  method: "GET" | "POST" | "DELETE";
  /** What follows /v1/. */
  path: string;
  caller: Caller;
  /** The query of a GET, or the body of a POST. */
  fields?: object;
  /** How long to wait for an answer, in milliseconds. */
  timeout?: number;
}

/** An answer that shows the address to be wrong, so that trying again is no use. */
class NotParlor extends Error {}

export class Http {
  readonly root: string;

  constructor(
    url: string,
    private readonly options: Options,
  ) {
    const root = new URL(`${url.replace(/\/+$/, "")}/v1/`, (globalThis as { location?: Location }).location?.href);
    if (!/^https?:$/.test(root.protocol)) throw new TypeError(`the server's address must start with http:// or https://, unlike ${url}`);
    this.root = root.href;
  }

  /** Sends the same request, and so the same request id, until there is an answer. */
  async call<T>(request: Request): Promise<T> {
    const send = this.prepare(request);
    for (const pause = this.backoff(); ; ) {
      try {
        const response = await send(AbortSignal.timeout(request.timeout ?? SILENCE));
        return (await response.json()) as T;
      } catch (error) {
        await pause(error);
      }
    }
  }

  /** Yields the frames of one connection, and throws the error that ends it, if any. */
  async *stream<T>(request: Request, signal?: AbortSignal): AsyncGenerator<T> {
    const connection = new AbortController();
    const close = () => { connection.abort(); };
    const unlessSilent = <R>(reading: Promise<R>): Promise<R> => {
      const timer = setTimeout(close, SILENCE);
      return reading.finally(() => { clearTimeout(timer); });
    };
    signal?.addEventListener("abort", close);
    try {
      const { body } = await unlessSilent(this.prepare(request)(connection.signal));
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; reader; ) {
        const { done, value } = await unlessSilent(reader.read());
        if (done) return;
        const lines = (rest + value).split("\n");
        rest = lines.pop() ?? "";
        for (const line of lines) {
          const { result, error } = JSON.parse(line) as { result: T; error?: Status };
          if (error) throw new Refusal(error);
          yield result;
        }
      }
    } finally {
      signal?.removeEventListener("abort", close);
      close();
    }
  }

  /** Returns a function that waits after a failure, longer each time, or throws it if waiting is no use. */
  backoff(): (error: unknown) => Promise<void> {
    let delay = 50;
    let giveUp: number | undefined;
    return async (error) => {
      const atLeast = error instanceof Refusal ? error.retryAfter : 0;
      if (atLeast === undefined || error instanceof NotParlor) throw error;
      giveUp ??= Date.now() + (this.options.patience ?? 30_000);
      if (Date.now() >= giveUp) throw error instanceof Refusal ? error : new Error(`${this.root} does not answer`, { cause: error });
      await new Promise((resolve) => setTimeout(resolve, Math.max(atLeast, delay * Math.random())));
      delay = Math.min(2 * delay, 2000);
    };
  }

  /** Encodes a request once, so that a mistake in it is not taken for the network's. */
  private prepare({ method, path, caller: { token, player }, fields = {} }: Request): (signal: AbortSignal) => Promise<Response> {
    const { apiKey, fetch = globalThis.fetch } = this.options;
    const body = method === "POST" ? JSON.stringify(fields) : null;
    const url = this.root + path + (body ? "" : query(fields));
    const headers = new Headers({
      ...(body && { "content-type": "application/json" }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...(player && { "x-parlor-player": player }),
      ...(apiKey && { "x-api-key": apiKey }),
    });
    return async (signal) => {
      const response = await fetch(url, { method, headers, signal, body });
      if (response.ok) return response;
      const status = (await response.json().catch(() => null)) as Partial<Status> | null;
      if (Array.isArray(status?.details)) throw new Refusal(status as Status);
      // A proxy answers in its own words while the server is away.
      const Failure = response.status >= 500 || [408, 429].includes(response.status) ? Error : NotParlor;
      throw new Failure(`${this.root} answered ${response.status}, but not as Parlor does`);
    };
  }
}

function query(fields: object): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, String(item)]));
  return pairs.length > 0 ? `?${String(new URLSearchParams(pairs))}` : "";
}
