// One WebSocket, which carries a session's frames and a seat's moves.

import { SILENCE } from "./http.js";
import { Refusal } from "./refusal.js";
import type { ErrorMessage, Status } from "./refusal.js";
import type { Answer, Frame, Session, Step } from "./types.js";

/** How long the first message may take. A proxy that knows no WebSocket may never answer. */
const OPENING = 10_000;

interface Message<G> {
  result?: { version: number; error?: ErrorMessage };
  frame?: Frame<G>;
  error?: Status;
}

/** A move that has been sent. It is answered once both its result and its frame have come. */
interface PendingMove<G> {
  version: number;
  steps: Step<G>[];
  resolve: (answer?: Answer<"Act", G>) => void;
  reject: (refusal: Refusal) => void;
}

export class Socket<G> {
  /** Whether the server has said anything. If a socket ends without that, sockets may not get through. */
  heard = false;

  private readonly queue: Frame<G>[] = [];
  private session: Session<G> | undefined;
  private move: PendingMove<G> | undefined;
  private ended = false;
  private refusal: Refusal | undefined;
  private wake: (() => void) | undefined;
  private silence = setTimeout(() => { this.close(); }, OPENING);

  constructor(
    private readonly socket: WebSocket,
    first: { token: string | undefined; start: object },
  ) {
    socket.onopen = () => { socket.send(JSON.stringify(first)); };
    socket.onmessage = ({ data }) => { this.receive(JSON.parse(data as string) as Message<G>); };
    socket.onerror = socket.onclose = () => { this.close(); };
  }

  /** Yields frames until the socket closes, and then throws the server's error, if there was one. */
  async *frames(signal?: AbortSignal): AsyncGenerator<Frame<G>> {
    const close = () => { this.close(); };
    signal?.addEventListener("abort", close);
    try {
      while (this.queue.length > 0 || !this.ended) {
        if (this.queue.length === 0) await new Promise<void>((resolve) => (this.wake = resolve));
        yield* this.queue.splice(0);
      }
      if (this.refusal) throw this.refusal;
    } finally {
      signal?.removeEventListener("abort", close);
      close();
    }
  }

  /** Plays a move, and answers as Act would. With undefined the move's fate is unknown, so repeat it with its request id. */
  async act(act: object): Promise<Answer<"Act", G> | undefined> {
    if (!this.heard || this.ended || this.move) return undefined;
    this.socket.send(JSON.stringify({ act }));
    try {
      return await new Promise((resolve, reject) => (this.move = { version: Infinity, steps: [], resolve, reject }));
    } finally {
      this.move = undefined;
    }
  }

  private receive({ result, frame, error }: Message<G>): void {
    if (this.ended) return;
    this.heard = true;
    clearTimeout(this.silence);
    this.silence = setTimeout(() => { this.close(); }, SILENCE);
    if (error) this.refusal = new Refusal(error);
    if (frame) {
      this.queue.push(frame);
      this.session = frame.session ?? this.session;
      this.move?.steps.push(...frame.steps);
      this.wake?.();
    }
    if (this.move) this.answer(this.move, result);
  }

  private answer(move: PendingMove<G>, result: Message<G>["result"]): void {
    if (result?.error) {
      const refusal = new Refusal(result.error);
      if (refusal.retryAfter === undefined) move.reject(refusal);
      else move.resolve();
      return;
    }
    move.version = result?.version ?? move.version;
    if (this.session && this.session.version >= move.version) {
      move.resolve({ session: this.session, steps: move.steps.filter((step) => step.version >= move.version), more: false });
    }
  }

  private close(): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.silence);
    this.socket.close();
    this.move?.resolve();
    this.wake?.();
  }
}
