// The core of a front end: Parlor's REST API, typed. It needs only `fetch`, so it runs in browsers and in Node.

import { create, fromJson, fromJsonString, toJsonString } from "@bufbuild/protobuf";
import type { DescMethodUnary, JsonValue, MessageInitShape, MessageShape } from "@bufbuild/protobuf";

import { AnalysisService } from "./gen/parlor/v1/analysis_service_pb.js";
import type { ReviewSessionResponse } from "./gen/parlor/v1/analysis_service_pb.js";
import { ConfigSchema } from "./gen/parlor/v1/games_pb.js";
import type { ActionSchema, Config } from "./gen/parlor/v1/games_pb.js";
import { FrameSchema, Session_Status } from "./gen/parlor/v1/session_pb.js";
import type { Frame } from "./gen/parlor/v1/session_pb.js";
import { SessionService, WatchSessionsResponseSchema } from "./gen/parlor/v1/session_service_pb.js";
import type * as api from "./gen/parlor/v1/session_service_pb.js";

/** The right to play a seat. Without a token or a player it is a spectator's. */
export interface Ticket {
  id: string;
  /** A seat's token, or a player's. */
  token?: string;
  /** The id of a player to act as, in place of a token. It needs the API key. */
  player?: string;
}

export interface Options {
  /** Beside a ticket's token or player, it adds only the right to create and freedom from rate limits. */
  apiKey?: string;
  /** How long to keep trying a server that is away, in milliseconds. */
  patience?: number;
  fetch?: typeof fetch;
}

interface Status {
  code: number;
  message: string;
  details: { reason?: string; retryDelay?: string }[];
}

/** The server's answer to a call that it will not carry out. Its message is fit to show. */
export class Refusal extends Error {
  /** The gRPC status code. */
  readonly code: number;
  /** Such as "COLUMN_FULL". */
  readonly reason: string;
  /** How long to wait before repeating the call, in milliseconds; undefined if that is no use. */
  readonly retryAfter: number | undefined;

  constructor({ code, message, details }: Status) {
    super(message);
    this.code = code;
    this.reason = details.find((detail) => detail.reason)?.reason ?? "";
    const delay = details.find((detail) => detail.retryDelay)?.retryDelay ?? "0s";
    this.retryAfter = code === RESOURCE_EXHAUSTED || code === UNAVAILABLE ? 1000 * parseFloat(delay) : undefined;
  }
}

const RESOURCE_EXHAUSTED = 8;
const UNAVAILABLE = 14;
/** Three heartbeats. A connection that is silent for longer is dead. */
const SILENCE = 45_000;
/** So that a newer server's fields do not break this client. */
const TOLERANT = { ignoreUnknownFields: true };

/** Returns the frame in a line of a stream, or throws the error that ends the stream. */
function resultOf(line: string): JsonValue {
  const { result, error } = JSON.parse(line) as { result: JsonValue; error?: Status };
  if (error) throw new Refusal(error);
  return result;
}

/** Reads a game's config as the API spells it, such as `{"memory": {"pairs": 8}}`. */
export function parseConfig(json: string): Config {
  return fromJsonString(ConfigSchema, json);
}

export class Parlor {
  /** For each ticket, the version of the position that its holder was last given. */
  private readonly shown = new WeakMap<Ticket, number | undefined>();

  constructor(
    private readonly url: string,
    private readonly options: Options = {},
  ) {}

  create(request: MessageInitShape<typeof api.CreateSessionRequestSchema>): Promise<api.CreateSessionResponse> {
    return this.call(SessionService.method.createSession, "", {}, { ...request, requestId: crypto.randomUUID() });
  }

  join(id: string, name: string): Promise<api.JoinSessionResponse> {
    return this.call(SessionService.method.joinSession, `/${id}:join`, {}, { name, requestId: crypto.randomUUID() });
  }

  /**
   * Plays an action once, however often it has to be sent. The action is for `ifVersion`, or else for the position that was
   * last returned for this ticket object. If that turn was the seat's alone and has passed, the refusal is VERSION_MISMATCH.
   */
  act(ticket: Ticket, action: MessageInitShape<typeof ActionSchema>, ifVersion?: number): Promise<api.ActResponse> {
    return this.move(ticket, { action }, ifVersion);
  }

  /** Like `act`, for a move in text, such as "flag E5". */
  say(ticket: Ticket, text: string, ifVersion?: number): Promise<api.ActResponse> {
    return this.move(ticket, { text }, ifVersion);
  }

  /** Returns the game in plain text, with a line for each step after `after`. */
  async text(ticket: Ticket, after = 0): Promise<api.GetTextResponse> {
    const text = await this.call(SessionService.method.getText, `/${ticket.id}/text?after=${String(after)}`, ticket);
    this.shown.set(ticket, text.version);
    return text;
  }

  /** Returns when it is the ticket's turn or the game is over, or else after 30 s. */
  async wait(ticket: Ticket): Promise<api.WaitTurnResponse> {
    const answer = await this.call(SessionService.method.waitTurn, `/${ticket.id}:wait`, ticket);
    this.shown.set(ticket, answer.session?.version);
    return answer;
  }

  /** Returns a page of the grades of a seat's moves. */
  review(ticket: Ticket, seat: number, pageToken = ""): Promise<ReviewSessionResponse> {
    const query = new URLSearchParams({ seat: String(seat), pageToken });
    return this.call(AnalysisService.method.reviewSession, `/${ticket.id}/review?${String(query)}`, ticket);
  }

  resign(ticket: Ticket): Promise<api.ResignSessionResponse> {
    return this.call(SessionService.method.resignSession, `/${ticket.id}:resign`, ticket, {});
  }

  /** Returns a page of sessions. The filters are those of the REST API, such as `playerId` and `label`. */
  list(filters: Record<string, string>, caller: Partial<Ticket> = {}): Promise<api.ListSessionsResponse> {
    return this.call(SessionService.method.listSessions, `?${String(new URLSearchParams(filters))}`, caller);
  }

  /** Returns the first 1,000 legal actions. */
  async actions(ticket: Ticket): Promise<api.ListActionsResponse> {
    const listed = await this.call(SessionService.method.listActions, `/${ticket.id}/actions?pageSize=1000`, ticket);
    this.shown.set(ticket, listed.version);
    return listed;
  }

  /** Yields frames until the game is over. They hold every step after `after` once, whatever breaks meanwhile. */
  async *watch(ticket: Ticket, after = 0): AsyncGenerator<Frame> {
    for (let pause = this.backoff(); ; ) {
      try {
        for await (const line of this.lines(`/${ticket.id}:watch?after=${String(after)}`, ticket)) {
          const frame = fromJson(FrameSchema, resultOf(line), TOLERANT);
          after += frame.steps.length;
          if (frame.session ?? frame.steps.length) this.shown.set(ticket, after);
          yield frame;
          if (frame.session?.status === Session_Status.FINISHED) return;
          pause = this.backoff();
        }
        throw new Error("the stream ended before the game did");
      } catch (error) {
        await pause(error);
      }
    }
  }

  /** Yields the frames of the feed, without end. It misses no change, whatever breaks meanwhile, but may repeat one. */
  async *feed(filters: Record<string, string>, cursor = "", caller: Partial<Ticket> = {}): AsyncGenerator<api.WatchSessionsResponse> {
    for (let pause = this.backoff(); ; ) {
      try {
        for await (const line of this.lines(`:watch?${String(new URLSearchParams({ ...filters, cursor }))}`, caller)) {
          const frame = fromJson(WatchSessionsResponseSchema, resultOf(line), TOLERANT);
          cursor = frame.cursor;
          yield frame;
          pause = this.backoff();
        }
        throw new Error("the feed ended");
      } catch (error) {
        await pause(error);
      }
    }
  }

  private async move(ticket: Ticket, move: { action?: MessageInitShape<typeof ActionSchema>; text?: string }, ifVersion?: number): Promise<api.ActResponse> {
    const send = async (version?: number) => {
      const request = { ...move, ifVersion: version, requestId: crypto.randomUUID() };
      const answer = await this.call(SessionService.method.act, `/${ticket.id}:act`, ticket, request);
      this.shown.set(ticket, answer.session?.version);
      return answer;
    };
    const shown = this.shown.get(ticket);
    if (ifVersion !== undefined || shown === undefined) return send(ifVersion);
    try {
      return await send(shown);
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== "VERSION_MISMATCH" || (await this.wasAlone(ticket, shown))) throw error;
      return send(); // Others were free to move. The server still refuses if the clock moved for this seat.
    }
  }

  /** Whether the ticket's seat was the only one to act at a version. */
  private async wasAlone(ticket: Ticket, version: number): Promise<boolean> {
    const { session } = await this.call(SessionService.method.getSession, `/${ticket.id}?version=${String(version)}`, ticket);
    return session?.toAct.length === 1 && session.toAct[0] === session.you;
  }

  /** Sends the same request, and so the same request id, until there is an answer. */
  private async call<M extends DescMethodUnary>(
    method: M,
    path: string,
    ticket: Partial<Ticket>,
    request?: MessageInitShape<M["input"]>,
  ): Promise<MessageShape<M["output"]>> {
    const body = request && toJsonString(method.input, create(method.input, request));
    for (const pause = this.backoff(); ; ) {
      try {
        const response = await this.send(path, ticket, AbortSignal.timeout(SILENCE), body);
        return fromJson<M["output"]>(method.output, (await response.json()) as JsonValue, TOLERANT);
      } catch (error) {
        await pause(error);
      }
    }
  }

  private async *lines(path: string, ticket: Partial<Ticket>): AsyncGenerator<string> {
    const connection = new AbortController();
    const unlessSilent = <T>(reading: Promise<T>): Promise<T> => {
      const timer = setTimeout(() => { connection.abort(); }, SILENCE);
      return reading.finally(() => { clearTimeout(timer); });
    };
    try {
      const { body } = await unlessSilent(this.send(path, ticket, connection.signal));
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; reader; ) {
        const { done, value } = await unlessSilent(reader.read());
        if (done) return;
        const whole = (rest + value).split("\n");
        rest = whole.pop() ?? "";
        yield* whole;
      }
    } finally {
      connection.abort();
    }
  }

  private async send(path: string, { token, player }: Partial<Ticket>, signal: AbortSignal, body?: string): Promise<Response> {
    const { apiKey, fetch = globalThis.fetch } = this.options;
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(player && { "x-parlor-player": player }),
      ...(apiKey && { "x-api-key": apiKey }),
    };
    const response = await fetch(`${this.url}/v1/sessions${path}`, { method: body ? "POST" : "GET", headers, signal, body });
    if (!response.ok) throw new Refusal((await response.json()) as Status);
    return response;
  }

  /** Returns a function that waits after a failure, longer each time, or throws it if waiting is no use. */
  private backoff(): (error: unknown) => Promise<void> {
    let delay = 50;
    let giveUp: number | undefined;
    return async (error) => {
      const atLeast = error instanceof Refusal ? error.retryAfter : 0;
      giveUp ??= Date.now() + (this.options.patience ?? 30_000);
      if (atLeast === undefined || Date.now() > giveUp) throw error;
      await new Promise((resolve) => setTimeout(resolve, Math.max(atLeast, delay * Math.random())));
      delay = Math.min(2 * delay, 2000);
    };
  }
}
