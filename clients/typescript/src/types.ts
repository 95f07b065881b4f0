// The API's messages, as docs/api.md shows them in JSON. `G` is the type of a game's definition, such as `typeof hearts`.
// With it, configs, views, actions and events are that game's. Without it, they may be any game's.

import type { Game as Definition } from "./game/definition.js";
import type { components, operations } from "./gen/openapi.js";

/** Who makes a call. Without a token or a player it is a spectator, or the holder of the API key. */
export interface Caller {
  /** A seat's token, or a player's. */
  token?: string | undefined;
  /** The id of a player to act as, in place of a token. It needs the API key. */
  player?: string | undefined;
}

/** The right to play a seat of a session, or to watch it. */
export interface Ticket extends Caller {
  id: string;
}

export interface Options {
  /** Beside a ticket's token or player, it adds only the right to create and freedom from rate limits. */
  apiKey?: string | undefined;
  /** How long to keep trying a server that is away, in milliseconds; 30 s by default. */
  patience?: number;
  fetch?: typeof fetch;
  /** By default the platform's, unless `fetch` is given. With null, or with an API key, all goes over plain HTTP. */
  WebSocket?: (new (url: string, protocol: string) => unknown) | null;
}

export interface StreamOptions {
  /** Ends the stream, without an error. */
  signal?: AbortSignal;
}

export type WatchOptions = Pick<Query<"WatchSession">, "board" | "story" | "follow"> & StreamOptions;

/** The name of a REST call, such as "CreateSession". */
export type Call = keyof operations;
/** A call's parameters in the address. */
export type Query<C extends Call> = NonNullable<operations[C]["parameters"]["query"]>;
/** A call's body. The client adds the request id. */
export type Body<C extends Call, G = unknown> = operations[C] extends { requestBody: Json<infer T> } ? Omit<Typed<T, Inputs<G>>, "requestId"> : never;
/** A call's answer. */
export type Answer<C extends Call, G = unknown> = operations[C]["responses"][200] extends Json<infer T> ? Typed<T, Outputs<G>> : never;

export type Session<G = unknown> = Typed<Schemas["parlor.v1.Session"], Outputs<G>>;
export type Step<G = unknown> = Typed<Schemas["parlor.v1.Step"], Outputs<G>>;
export type Frame<G = unknown> = Typed<Schemas["parlor.v1.Frame"], Outputs<G>>;
export type FeedFrame<G = unknown> = Typed<Schemas["parlor.v1.WatchSessionsResponse"], Outputs<G>>;
export type BatchAction<G = unknown> = Omit<Typed<Schemas["parlor.v1.BatchAction"], Inputs<G>>, "requestId">;
export type Seat = Schemas["parlor.v1.Seat"];
export type SeatResult = Schemas["parlor.v1.SeatResult"];
export type Board = Schemas["parlor.v1.Board"];
export type Sentence = Schemas["parlor.v1.Sentence"];

/** Settings to create a session with. */
export type Config<G = unknown> = Of<G, "parlor.v1.Config", Parts<G>["given"]>;
export type View<G = unknown> = Of<G, "parlor.v1.View", Parts<G>["view"]>;
/** An action to send. That of an added game has its name as `move`, or itself as `data`. */
export type Action<G = unknown> = Of<G, "parlor.v1.Action", { move: string } | { data: Parts<G>["action"] }>;
/** An action that the server lists or has played. */
export type ListedAction<G = unknown> = Of<G, "parlor.v1.Action", { move: string; data: Parts<G>["action"] }>;
/** One field is set: the game's own, or one such as `joined`. */
export type Event<G = unknown> = Omit<Schemas["parlor.v1.Event"], keyof Schemas["parlor.v1.View"]> &
  Partial<Of<G, "parlor.v1.Event", { text: string; data?: Parts<G>["data"] }>>;

type Schemas = components["schemas"];

interface Json<T> {
  content: { "application/json": T };
}

type Parts<G> =
  G extends Definition<infer State, infer Action, infer View, infer Config, infer Given, infer Data, infer Id>
    ? { state: State; action: Action; view: View; config: Config; given: Given; data: Data; id: Id }
    : never;

/** The message that carries a value of the game G, or any game's if there is no G. */
type Of<G, Message extends keyof Schemas, Value> = unknown extends G ? Schemas[Message] : { custom: { game: Parts<G>["id"]; value: Value } };

/** Gives each field of T the type that Fields has for its name, if any. */
type Typed<T, Fields> = { [Name in keyof T]: Name extends keyof Fields ? Fields[Name] : T[Name] };

interface Inputs<G> {
  config: Config<G>;
  action: Action<G>;
}

interface Outputs<G> {
  session: Session<G>;
  sessions: Session<G>[];
  steps: Step<G>[];
  config: Of<G, "parlor.v1.Config", Parts<G>["config"]>;
  view: View<G>;
  events: Event<G>[];
  action: ListedAction<G>;
  bestAction: ListedAction<G>;
  actions: ListedAction<G>[];
  options: Typed<Schemas["parlor.v1.HintOption"], Outputs<G>>[];
  grades: Typed<Schemas["parlor.v1.Grade"], Outputs<G>>[];
}
