// The JSON of the REST API, as far as this client reads it. proto/parlor/v1 is the
// reference. Each game's own messages are described in its module.
declare namespace Parlor {
  /** A Config, Action or View: one field, named after the game. */
  type OfGame = Record<string, any>;

  interface Game {
    id: string;
    title: string;
    rules: string;
    minSeats: number;
    maxSeats: number;
    defaultSeats: number;
    defaultConfig: OfGame;
    bots: Bot[];
    defaultBot: string;
    perfectInformation: boolean;
  }

  interface Bot {
    name: string;
    description: string;
  }

  interface SeatRequest {
    name?: string;
    open?: boolean;
    bot?: string;
  }

  interface CreateSessionRequest {
    game?: string;
    config?: OfGame;
    seats?: SeatRequest[];
    seed?: string;
    listed?: boolean;
    hints?: string;
    turnLimit?: string;
    timeBank?: string;
    increment?: string;
    onTimeout?: string;
    botPause?: string;
    presence?: boolean;
    rotateSeats?: boolean;
  }

  interface MatchSessionRequest {
    game: string;
    seats: number;
    ranked: boolean;
    turnLimit: string;
    waitLimit?: string;
    fillBot?: string;
    botPause?: string;
    requestId: string;
  }

  interface Session {
    id: string;
    game: string;
    status: "WAITING" | "ACTIVE" | "FINISHED";
    version: number;
    config: OfGame;
    seats: Seat[];
    you: number;
    toAct: number[];
    mayAct: number[];
    view?: OfGame;
    outcome?: Outcome;
    seedCommitment: string;
    seedChosen: boolean;
    seed: string;
    seedSalt: string;
    hints: "ALLOWED" | "FORBIDDEN";
    onTimeout: string;
    turnLimit?: string;
    timeBank?: string;
    increment?: string;
    presence: boolean;
    fillBot: string;
    createTime: string;
    updateTime?: string;
    nextSessionId: string;
    listed: boolean;
    labels: Record<string, string>;
    ranked: boolean;
    rotateSeats: boolean;
    waitLimit?: string;
  }

  interface Standing {
    playerId: string;
    bot: string;
    name: string;
    games: number;
    wins: number;
    draws: number;
    losses: number;
    unplayed: number;
    meanScore: number;
    scoreMargin?: number;
    rating?: number;
    ratingMargin?: number;
    rank: number;
    meanPlace: number;
    timeouts: number;
  }

  interface SessionPage {
    sessions: Session[];
    nextPageToken: string;
  }

  interface FeedFrame {
    sessions: Session[];
    cursor: string;
    caughtUp: boolean;
  }

  interface PlayerToken {
    playerId: string;
    token: string;
    expireTime: string;
  }

  interface Seat {
    number: number;
    name: string;
    bot: string;
    open: boolean;
    ready: boolean;
    resigned: boolean;
    playerId: string;
    autoplayed: boolean;
    deadline?: string;
    timeLeft?: string;
  }

  interface Outcome {
    reason: "COMPLETED" | "RESIGNED" | "TIMED_OUT" | "ABANDONED" | "STEP_LIMIT";
    results: { seat: number; result: "WIN" | "LOSS" | "DRAW" | "NONE"; score: number; place: number; team: number }[];
  }

  interface Step {
    version: number;
    seat: number;
    events: Event[];
    autoplayed: boolean;
    view?: OfGame;
    board?: Board;
    /** Empty unless it was asked for. */
    story: Sentence[];
  }

  interface Sentence {
    parts: { text: string; seat: number }[];
    event?: number;
  }

  interface Event extends OfGame {
    created?: {};
    restarted?: {};
    timedOut?: { seats: number[]; absent: boolean };
    finished?: { outcome: Outcome };
  }

  interface Frame {
    steps: Step[];
    session?: Session;
    board?: Board;
    present: number[];
  }

  interface PlayResult {
    version: number;
    error?: { code: number; message: string; reason: string; metadata: Record<string, string> };
  }

  interface Board {
    version: number;
    areas: Area[];
    moves: Move[];
    prompt: string;
  }

  interface Area {
    id: string;
    title: string;
    seat: number;
    layout: "GRID" | "ROW" | "PILE";
    columns: number;
    pieces: Piece[];
  }

  interface Piece {
    id: string;
    shape: "CELL" | "DISC" | "CARD" | "DIE" | "TEXT";
    label: string;
    color: string;
    faceDown: boolean;
    marked: boolean;
    description: string;
  }

  interface Move {
    text: string;
    picks: string[];
    anyOrder: boolean;
  }

  interface Hint {
    exact: boolean;
    options: { action: OfGame; value: number; text?: string }[];
    version: number;
  }

  interface Grade {
    version: number;
    seat: number;
    action: OfGame;
    value: number;
    bestAction: OfGame;
    text: string;
    bestText: string;
    bestValue: number;
    regret: number;
    verdict: "BEST" | "INACCURACY" | "MISTAKE" | "BLUNDER";
    exact: boolean;
  }

  type Mind = Record<"add" | "mult" | "sub" | "div", { min: number; max: number }>;

  interface Diagram {
    neverRemembered: number;
    shares: number[];
    neverForgotten: number;
    mind: Mind;
  }

  interface Status {
    code: number;
    message: string;
    details?: { reason?: string; metadata?: Record<string, string> }[];
  }
}
