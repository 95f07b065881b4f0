// What a game's module gives the pages, and what it gets from them.
declare namespace Web {
  /** The default export of static/js/games/NAME.js. */
  interface Game<Config, View, Action, Event> {
    /** The game's field in Config, Action, View and Event. */
    key: string;
    /** One line for the menu. */
    tagline: string;
    /** The game is drawn from the boards that the server describes, which take the place of its views. */
    described?: boolean;
    /** Seats see different things, so people at one screen must pass it. */
    secret?: boolean;
    /** A picture for the menu. */
    art(): HTMLElement;
    /** The game's part of the form for a new session. */
    settings(defaults: Config, signal: AbortSignal): Settings;
    board(table: Table<Action>, config: Config): Board<View, Action, Event>;
    /** A replay's chart, of the moves so far. */
    swing(moves: Move<Event>[], config: Config, seats: number): Swing;
    /** Words a move that is written as text, where "3" alone would say too little. */
    spell?(text: string): string;
  }

  /** A step of a replay. */
  interface Move<Event> {
    events: Event[];
    grade?: Parlor.Grade;
  }

  interface Swing {
    title: string;
    /** One line, or one for each seat, with a value for each move. */
    lines: number[][];
    /** The line is seat 1's lead over seat 2. */
    duel?: boolean;
    /** The least and the most value, if the lines are not to decide them. */
    range?: [number, number];
    format?(value: number): string;
  }

  type AnyGame = Game<any, any, any, any>;

  interface Settings {
    element: HTMLElement;
    /** The config as it is entered. The server judges it. */
    read(): object;
    /** Bots that this config defines. Each stays the same object when it is renamed. */
    bots?(): Parlor.Bot[];
    /** A bot to seat in place of the game's default. */
    opponent?: string;
  }

  /** The session, as a board needs it. */
  interface Table<Action> {
    /** The board is a replay's: it draws views in any order, and takes no move. */
    replay?: boolean;
    /**
     * Sends an action, if the player has seen the position, and marks its control as pending. Its
     * effect comes back as events; a refusal is shown above the board. A string is sent as text.
     */
    act(action: Action, control: HTMLElement): Promise<void>;
    /** Says why a press makes no move. */
    refuse(text: string): void;
    /** The seat that this screen can act for now, or 0. */
    actor(): number;
    name(seat: number): string;
    /** "You" for the only seat at this screen, and otherwise the name. */
    who(seat: number): string;
    /** How moves are typed. */
    syntax(): Promise<string>;
    /** Waits out an animation, unless the player moves on or prefers reduced motion. */
    pause(ms: number): Promise<void>;
    /** Waits for the player to take something in, unless they move on. */
    hold(ms: number): Promise<void>;
  }

  interface Board<View, Action, Event> {
    element: HTMLElement;
    /** Another control may make a move while one is pending. Only for a game of one seat. */
    queuesMoves?: boolean;
    /** A step is in plain view from the start of its animation, so a move may cut that short. */
    interruptible?: boolean;
    /** Shows a view. It is all that a board needs to be right: events may be skipped. */
    draw(view: View, session: Parlor.Session): void;
    /** Moves from the last view towards the next. */
    animate(event: Event): Promise<void>;
    /** Whether an event's sentence is only to be spoken, and not kept in the list. */
    fleeting?(event: Event): boolean;
    /** Shows values on the board, best first, and returns the advice in words. No options clears them. */
    hint(options: Option<Action>[]): string;
    /** What to write beside a seat's name. */
    score?(view: View, seat: number): string;
    /** What to ask of the seat to act, if "Your turn" will not do. */
    prompt?(view: View): string;
    /** Why a game ended by its rules, where the board does not show it. */
    ending?(view: View): string;
    /** Handles a key, in lower case, pressed anywhere but in a text field. True keeps it from the table. */
    key?(key: string): boolean | void;

    // A replay alone calls the rest.
    /** The element on which to mark a seat's move. One that is added for it goes at the next draw. */
    locate?(action: Action, seat: number): Element | undefined;
    /** The same for a move that is given as text, with the view in which it was chosen. */
    locateByText?(text: string, before: View): Element[];
    /** Adds to the view that is drawn what the events so far have shown. */
    recall?(events: Event[]): void;
  }

  interface Option<Action> {
    action: Action;
    value: number;
    text?: string;
  }
}
