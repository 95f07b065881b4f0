import { Http, SILENCE } from "./http.js";
import type { Request } from "./http.js";
import { Refusal } from "./refusal.js";
import { Socket } from "./socket.js";
import type { Action, Answer, BatchAction, Board, Body, Caller, FeedFrame, Frame, Options, Query, StreamOptions, Ticket, WatchOptions } from "./types.js";

/** The longest that the server works on a position of Connect Four. */
const LONGEST_SOLVE = 60_000;

/** What the client knows of one ticket object. */
interface Holder<G> {
  /** The version of the position that the holder was last given. */
  shown?: number;
  /** The version that the holder's last move returned. */
  moved?: number;
  /** The socket on which the holder last watched. */
  socket?: Socket<G>;
}

/** Filters of a list. One label may stand in place of a list of them. */
type Filters<T> = Omit<T, "label"> & { label?: string | string[] };

/**
 * A client of one server. Every call is tried again until the server answers, and takes effect once.
 * As `Parlor<typeof game>`, its views, actions and events have the types of that game's definition.
 */
export class Parlor<G = unknown> {
  private readonly http: Http;
  private readonly holders = new WeakMap<Ticket, Holder<G>>();
  private readonly WebSocket: typeof WebSocket | null | undefined;

  constructor(url: string, options: Options = {}) {
    this.http = new Http(url, options);
    const { WebSocket = options.fetch ? null : globalThis.WebSocket } = options;
    // The API key is a header, which the platform's WebSocket cannot send.
    this.WebSocket = options.apiKey ? null : (WebSocket as typeof this.WebSocket);
  }

  // Finding a seat.

  games(): Promise<Answer<"ListGames">> {
    return this.read("games", {});
  }

  /** Vouches for a player, or makes a guest. */
  issueToken(request: Body<"IssueToken"> = {}, caller: Caller = {}): Promise<Answer<"IssueToken">> {
    return this.post("players:issueToken", caller, request);
  }

  create(request: Body<"CreateSession", G>, caller: Caller = {}): Promise<Answer<"CreateSession", G>> {
    return this.post("sessions", caller, withId(request));
  }

  /** Takes an open seat, by default the first. A player joins by giving their `token` or `player`. */
  join(id: string, name = "", { seat, ...caller }: Caller & { seat?: number } = {}): Promise<Answer<"JoinSession", G>> {
    return this.post(at({ id }, ":join"), caller, withId({ name, seat }));
  }

  /** Seats a player with others who ask for the same terms. */
  match(request: Body<"MatchSession", G>, caller: Caller): Promise<Answer<"MatchSession", G>> {
    return this.post("sessions:match", caller, withId(request));
  }

  // Playing.

  /**
   * Plays an action once, however often it has to be sent. The action is for `ifVersion`, or else for the position that was
   * last returned for this ticket object. If the game has gone on from a turn that was the seat's alone, or from a chance to
   * act out of turn, the refusal is VERSION_MISMATCH.
   */
  act(ticket: Ticket, action: Action<G>, ifVersion?: number): Promise<Answer<"Act", G>> {
    return this.move(ticket, { action }, ifVersion);
  }

  /** Like `act`, for a move in text, such as "flag E5". */
  say(ticket: Ticket, text: string, ifVersion?: number): Promise<Answer<"Act", G>> {
    return this.move(ticket, { text }, ifVersion);
  }

  /** Plays many actions, each once. Each succeeds or fails alone. */
  batchAct(requests: BatchAction<G>[], caller: Caller = {}): Promise<Answer<"BatchAct">> {
    return this.post("sessions:batchAct", caller, { requests: requests.map(withId) });
  }

  /** Returns when it is the ticket's turn or the game is over, or else after 30 s. */
  async wait(ticket: Ticket, after?: number): Promise<Answer<"WaitTurn", G>> {
    const answer: Answer<"WaitTurn", G> = await this.read(at(ticket, ":wait"), ticket, { after });
    this.holder(ticket).shown = answer.session.version;
    return answer;
  }

  /**
   * Yields frames until the game is over, or with `follow` without end. They hold every step after `after` once, whatever
   * breaks meanwhile. A frame has no session or board that the ticket's own move has overtaken.
   * Where there is a WebSocket, the frames come over one, and so meanwhile do the moves of this ticket object.
   */
  async *watch(ticket: Ticket, after = 0, { signal, ...options }: WatchOptions = {}): AsyncGenerator<Frame<G>> {
    const holder = this.holder(ticket);
    for await (const frame of this.resume(() => this.connect(ticket, { ...options, after }, signal), signal)) {
      after += frame.steps.length;
      if (after < (holder.moved ?? 0)) {
        delete frame.session;
        delete frame.board;
      } else if (frame.session ?? frame.steps.length) {
        // The server leaves a large board out of a frame.
        if (options.board && frame.session) frame.board ??= await this.board(ticket, { version: after });
        holder.shown = after;
      }
      yield frame;
      if (frame.session?.status === "FINISHED" && !options.follow) return;
    }
  }

  resign(ticket: Ticket): Promise<Answer<"ResignSession", G>> {
    return this.post(at(ticket, ":resign"), ticket);
  }

  /** Calls the game off, with no result for anyone. */
  abort(ticket: Ticket): Promise<Answer<"AbortSession", G>> {
    return this.post(at(ticket, ":abort"), ticket);
  }

  /** Plays again, and returns the successor with the seat's token in it. */
  restart(ticket: Ticket, request: Body<"RestartSession"> = {}): Promise<Answer<"RestartSession", G>> {
    return this.post(at(ticket, ":restart"), ticket, request);
  }

  /** Creates a session that plays on from a version of this one. */
  fork(ticket: Ticket, request: Body<"ForkSession"> = {}): Promise<Answer<"ForkSession", G>> {
    return this.post(at(ticket, ":fork"), ticket, withId(request));
  }

  /** Deletes a session. It needs the API key. */
  async delete(id: string): Promise<void> {
    await this.http.call({ method: "DELETE", path: at({ id }), caller: {} });
  }

  // Looking at one session.

  /** Returns the session as it is, or as it was at a version. */
  async get(ticket: Ticket, query: Query<"GetSession"> = {}): Promise<Answer<"GetSession", G>> {
    const answer: Answer<"GetSession", G> = await this.read(at(ticket), ticket, query);
    if (query.version === undefined) this.holder(ticket).shown = answer.session.version;
    return answer;
  }

  /** Returns the pieces to draw and the legal moves, now or at a version. */
  async board(ticket: Ticket, query: Query<"GetBoard"> = {}): Promise<Board> {
    const board: Board = await this.read(at(ticket, "/board"), ticket, query);
    if (query.version === undefined) this.holder(ticket).shown = board.version;
    return board;
  }

  /** Returns the game in plain text, with a line for each step after `after`. */
  async text(ticket: Ticket, after = 0): Promise<Answer<"GetText">> {
    const text: Answer<"GetText"> = await this.read(at(ticket, "/text"), ticket, { after });
    this.holder(ticket).shown = text.version;
    return text;
  }

  /** Returns a page of up to 1,000 legal actions. */
  async actions(ticket: Ticket, pageToken = ""): Promise<Answer<"ListActions", G>> {
    const listed: Answer<"ListActions", G> = await this.read(at(ticket, "/actions"), ticket, { pageSize: 1000, pageToken });
    this.holder(ticket).shown = listed.version;
    return listed;
  }

  /** Returns a page of the history. */
  steps(ticket: Ticket, query: Query<"ListSteps"> = {}): Promise<Answer<"ListSteps", G>> {
    return this.read(at(ticket, "/steps"), ticket, query);
  }

  /** Values the seat's options, best first. */
  hint(ticket: Ticket): Promise<Answer<"GetHint", G>> {
    return this.read(at(ticket, "/hint"), ticket);
  }

  /** Returns a page of the grades of a seat's moves. */
  review(ticket: Ticket, seat: number, pageToken = ""): Promise<Answer<"ReviewSession", G>> {
    return this.read(at(ticket, "/review"), ticket, { seat, pageToken });
  }

  // Looking at many sessions.

  /** Returns a page of sessions, newest first. */
  list(filters: Filters<Query<"ListSessions">> = {}, caller: Caller = {}): Promise<Answer<"ListSessions", G>> {
    return this.read("sessions", caller, filters);
  }

  /** Yields the frames of the feed, without end. It misses no change, whatever breaks meanwhile, but may repeat one. */
  async *feed(filters: Filters<Omit<Query<"WatchSessions">, "cursor">> = {}, cursor = "", { signal, ...caller }: Caller & StreamOptions = {}): AsyncGenerator<FeedFrame<G>> {
    const connect = () => this.http.stream<FeedFrame<G>>({ method: "GET", path: "sessions:watch", caller, fields: { ...filters, cursor } }, signal);
    for await (const frame of this.resume(connect, signal)) {
      cursor = frame.cursor;
      yield frame;
    }
  }

  /** Returns a page of the ranking of those who played a game under a label. */
  standings(filters: Filters<Query<"ListStandings">>, caller: Caller = {}): Promise<Answer<"ListStandings">> {
    return this.read("standings", caller, filters);
  }

  // Analysis without a session.

  solveConnectFour(request: Body<"SolveConnectFour">): Promise<Answer<"SolveConnectFour">> {
    return this.http.call({ method: "POST", path: "connect-four:solve", caller: {}, fields: request, timeout: LONGEST_SOLVE + SILENCE });
  }

  drawMemoryDiagram(request: Body<"DrawMemoryDiagram">): Promise<Answer<"DrawMemoryDiagram">> {
    return this.post("memory:diagram", {}, request);
  }

  private async move(ticket: Ticket, move: { action: Action<G> } | { text: string }, ifVersion?: number): Promise<Answer<"Act", G>> {
    const holder = this.holder(ticket);
    const send = async (version?: number) => {
      const request = withId({ ...move, ifVersion: version });
      const answer: Answer<"Act", G> = (await holder.socket?.act(request)) ?? (await this.post(at(ticket, ":act"), ticket, request));
      holder.shown = holder.moved = answer.session.version;
      return answer;
    };
    const { shown } = holder;
    if (ifVersion !== undefined || shown === undefined) return send(ifVersion);
    try {
      return await send(shown);
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== "VERSION_MISMATCH" || (await this.isTiedTo(ticket, shown))) throw error;
      return send(); // Others were free to move. The server still refuses if the clock moved for this seat.
    }
  }

  /** Whether a move that was chosen at a version is good for that position only. */
  private async isTiedTo(ticket: Ticket, version: number): Promise<boolean> {
    const { you, toAct, mayAct } = (await this.get(ticket, { version })).session;
    return mayAct.includes(you) || (toAct.length === 1 && toAct[0] === you);
  }

  /** Yields the frames of one connection: a WebSocket if one gets through, and otherwise plain HTTP. */
  private async *connect(ticket: Ticket, start: Query<"WatchSession">, signal?: AbortSignal): AsyncGenerator<Frame<G>> {
    if (this.WebSocket && !ticket.player) {
      const url = this.http.root.replace(/^http/, "ws") + at(ticket, ":play");
      const socket = new Socket<G>(new this.WebSocket(url, "parlor.json"), { token: ticket.token, start });
      this.holder(ticket).socket = socket;
      yield* socket.frames(signal);
      if (socket.heard || signal?.aborted) return;
    }
    yield* this.http.stream({ method: "GET", path: at(ticket, ":watch"), caller: ticket, fields: start }, signal);
  }

  /** Yields the frames of one connection after another. `connect` must ask for those after the last one. */
  private async *resume<T>(connect: () => AsyncIterable<T>, signal?: AbortSignal): AsyncGenerator<T> {
    for (let pause = this.http.backoff(); !signal?.aborted; ) {
      try {
        for await (const frame of connect()) {
          if (signal?.aborted) return;
          yield frame;
          pause = this.http.backoff();
        }
        throw new Error("the stream ended early");
      } catch (error) {
        if (!signal?.aborted) await pause(error);
      }
    }
  }

  private holder(ticket: Ticket): Holder<G> {
    const holder = this.holders.get(ticket) ?? {};
    this.holders.set(ticket, holder);
    return holder;
  }

  private read<T>(path: string, caller: Caller, fields: Request["fields"] = {}): Promise<T> {
    return this.http.call({ method: "GET", path, caller, fields });
  }

  private post<T>(path: string, caller: Caller, fields: Request["fields"] = {}): Promise<T> {
    return this.http.call({ method: "POST", path, caller, fields });
  }
}

/** Returns the path of a session's route. */
function at({ id }: Ticket, route = ""): string {
  return `sessions/${encodeURIComponent(id)}${route}`;
}

/** Adds a random UUID as the request's id. Pages on plain HTTP have no crypto.randomUUID. */
function withId<T extends object>(request: T): T & { requestId: string } {
  const hex = (digits: number) => Array.from(crypto.getRandomValues(new Uint8Array(digits)), (byte) => (byte % 16).toString(16)).join("");
  return { ...request, requestId: `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}` };
}
