// A session on the screen. Only the server's frames are drawn: a click sends an action, and its
// effect comes back as steps like anyone else's.

import { getSession, getSyntax } from "../api.js";
import { fill, h, say, set, sleep } from "../dom.js";
import { refusalNote } from "../form.js";
import { attempt, observers } from "../http.js";
import { icon } from "../icons.js";
import { urlOf } from "../paths.js";
import { hasModifier, isTyping } from "../presses.js";
import { explain } from "../refusals.js";
import { go, reload, setTitle } from "../router.js";
import { join, noteEnd } from "../seats.js";
import { PlaySocket } from "../socket.js";
import { withBoard } from "./boards.js";
import { clocks } from "./clocks.js";
import { commands } from "./commands.js";
import { callButtons, invitation, search, showHandover } from "./covers.js";
import { hints } from "./hints.js";
import { Outbox } from "./outbox.js";
import { fairPlay, morePanel, moveList, seatItems } from "./panels.js";
import { Playback } from "./playback.js";
import { showRating } from "./rating.js";
import { awaitsRematch, followRematch } from "./rematch.js";
import { storyOf } from "./story.js";
import { headline, isEmpty, isMatched, nameOf, rematchNews, whyNoMove, youOrName } from "./wording.js";

/** @import { Refusal } from "../http.js" */

/** How many earlier steps the list of moves starts with. */
const recentSteps = 40;
/** How long a player at a shared screen sees their last move before it is hidden. */
const lastLook = 1100;

/**
 * @param {Parlor.Game} game
 * @param {Web.AnyGame} module
 * @param {import("./seating.js").Seating} seating
 * @param {Parlor.Session} first the session as it is to be shown first
 * @param {AbortSignal} signal
 */
export function table(game, module, seating, first, signal) {
  const { held } = seating;
  /** Whether people with secrets from each other pass this screen between them. */
  const passed = Boolean(module.secret) && held.length > 1;
  /** The newest session heard of, and the one that playback has reached. */
  let [latest, shown] = [first, first];
  /** Aborts when another seat's view takes over. */
  let sitting = new AbortController();
  /** @type {Playback} */
  let playback;
  /** @type {Outbox} */
  let outbox;
  /** @type {ReturnType<Web.AnyGame["board"]>} */
  let board;
  let covering = "";
  /** @type {(seat: number) => PlaySocket} opens it at its first use */
  let socketOf;
  /** @type {Parlor.Step | undefined} the step that ended the game, once it has come */
  let lastStep;
  /** @type {number[] | undefined} the seats that are connected, once a frame has told */
  let present;

  const title = h("strong");
  const [detail, news] = [h("span"), h("span", "news")];
  const clock = clocks(() => latest, held, signal);
  const seats = h("ol", { class: "seats panel", "aria-label": "Players" });
  const refusal = refusalNote();
  const hint = hints(first.id, markHint, showRefusal);
  const surface = h("div", { class: "stage surface", "data-game": game.id, oninput: hint.redraw });
  const cover = h("div", "cover");
  const calls = h("div", { class: "row interrupters", hidden: true });
  const moves = moveList();
  const proof = h("div");
  const buttons = commands(seating, { latest: () => latest, run, stopWatching, showRematch }, signal);
  const element = h(
    "div",
    { class: "table", "data-game": game.id },
    h(
      "header",
      {},
      h("a", { class: "button quiet square", href: urlOf("/"), "aria-label": "Back to the menu" }, icon("back")),
      h("h1", {}, game.title),
    ),
    seats,
    h(
      "div",
      "play",
      h(
        "div",
        "headline",
        h("p", { role: "status" }, title, " ", h("span", "detail", detail, " ", news)),
        h("div", "row", clock.own, buttons.again, buttons.decline, buttons.onward, buttons.another),
        h(
          "div",
          "notes",
          h("p", { class: "connection", role: "status" }),
          refusal,
          hint.advice,
          h("p", "sending", "Sending your move…"),
        ),
      ),
      calls,
      h("div", "layers", surface, cover),
    ),
    h("div", "row actions", buttons.review, buttons.standings, hint.toggle, buttons.restart, buttons.resign),
    morePanel(game, first.id, moves.element, proof),
  );

  /** @type {Web.Table<unknown>} */
  const forBoard = {
    act,
    refuse: (text) => say(refusal, text),
    actor: () => actorIn(latest),
    name: (seat) => nameOf(latest, seat),
    who: (seat) => youOrName(latest, held, seat),
    pause: (ms) => playback.pause(ms),
    hold: (ms) => playback.hold(ms),
    syntax: () => getSyntax(seating.access(shown.you)),
  };

  /** @param {Parlor.Session} session */
  function actorIn(session) {
    const actor = seating.actor(session, passed);
    return passed && actor !== session.you ? 0 : actor;
  }

  /** @param {number} seat one at this screen that wants it for a move */
  async function call(seat) {
    seating.called = seat;
    const before = shown;
    const session = passed ? before : await withBoard(module, seating, before);
    if (shown === before) draw(session);
  }

  /**
   * Every move of every game comes through here, and is sent only if the player saw its position.
   * @param {unknown} action
   * @param {HTMLElement} control
   */
  async function act(action, control) {
    const actor = actorIn(latest);
    if (!outbox.empty && !board.queuesMoves) return;
    if (!actor) return say(refusal, whyNoMove(latest, held));
    const samePerson = held.length === 1 || actor === actorIn(shown);
    const seen = shown.version === latest.version || (board.interruptible && playback.atLastStep && samePerson);
    playback.skip();
    const move = typeof action === "string" ? action : { [module.key]: action };
    if (seen) await run(() => outbox.send(socketOf(actor), actor, move, latest, control));
  }

  /**
   * Shows the table as one viewer sees it, and follows it from there. Nothing of the last viewer's stays.
   * @param {Parlor.Session} session
   */
  function sit(session) {
    sitting.abort();
    sitting = new AbortController();
    const current = AbortSignal.any([signal, sitting.signal]);
    const after = Math.max(0, session.version - recentSteps);
    /** @type {Parlor.Frame[]} those with a board that playback has not passed */
    let streamed = [];
    /** @param {Parlor.Session} next */
    const drawNext = async (next) => {
      streamed = streamed.filter((frame) => frame.board && frame.board.version >= next.version);
      const drawable = await withBoard(module, seating, next, streamed[0]);
      if (!current.aborted) draw(drawable);
    };
    const streaming = new AbortController();
    const hangUpIfDone = () => heardAll && outbox.empty && streaming.abort();
    let heardAll = false;
    /** @param {Parlor.Frame} frame */
    const receive = (frame) => {
      if (frame.board) streamed.push(frame);
      const moved = frame.steps.some((step) => step.seat === seating.called && step.version > latest.version);
      if (frame.session && frame.session.version > latest.version) latest = frame.session;
      if (moved || !seating.able(latest).includes(seating.called)) seating.called = 0;
      if (seating.movedIn(latest)) return reload();
      playback.add(frame);
      outbox.receive(latest.version);
      if (frame.present.join() !== present?.join()) {
        present = frame.present;
        drawSeats();
      }
      if (frame.session?.outcome) {
        heardAll = !awaitsRematch(latest);
        noteEnd(latest);
        if (latest.nextSessionId) followRematch(latest.nextSessionId, signal, showRematch, showRefusal);
        hangUpIfDone();
      }
    };
    /** @type {Map<number, PlaySocket>} by seat. Only the viewer's frames are drawn. */
    const sockets = new Map();
    socketOf = (seat) => {
      /** @param {Refusal} problem */
      const refused = (problem) => {
        if (problem.reason === "TOKEN_INVALID") seating.setAside(seat);
        if (problem.reason === "TOKEN_INVALID" || problem.reason === "SESSION_NOT_FOUND") reload();
        else say(refusal, `${explain(problem)} Reload the page to go on.`);
      };
      const access = { ...seating.access(seat), signal: AbortSignal.any([current, streaming.signal]) };
      const socket =
        sockets.get(seat) ??
        (seat === session.you
          ? new PlaySocket(access, { after, board: module.described, story: true }, { frame: receive, refused })
          : new PlaySocket(access, {}, { refused }));
      sockets.set(seat, socket);
      return socket;
    };
    latest = session;
    playback = new Playback(session.version, current, {
      animate,
      record,
      // The step that tells of a rematch changes nothing on the board.
      draw: async (next) => void (shown.outcome || (await attempt(() => drawNext(next), showRefusal))),
    });
    outbox = new Outbox(() => {
      set(element, { "data-pending": !outbox.empty });
      hangUpIfDone();
    });
    board = module.board(forBoard, session.config[module.key]);
    fill(surface, board.element);
    set(element, { "data-pending": false });
    say(refusal, "");
    moves.clear();
    if (passed) observers.forget();
    draw(session);
    socketOf(session.you);
  }

  /** @param {Parlor.Event} event */
  async function animate(event) {
    if (!event[module.key]) return;
    set(element, { "data-playing": true });
    hint.show();
    await board.animate(event[module.key]);
  }

  /** @param {Parlor.Step} step */
  function record(step) {
    if (step.events.some((event) => event.finished)) {
      lastStep = step;
      if (shown.outcome) drawHeadline(shown);
    }
    for (const { text, event } of storyOf(step, latest, held)) {
      // These two tell of sessions, which players know only as games.
      if (event?.created || event?.restarted) continue;
      const own = event?.[module.key];
      if (own && board.fleeting?.(own)) moves.speak(text);
      else moves.add(text, own || !event ? step.seat : 0);
    }
  }

  /** @param {Parlor.Session} session */
  function draw(session) {
    if (session.toAct.join() !== shown.toAct.join()) say(refusal, "");
    const ends = session.outcome && element.dataset.status !== "FINISHED";
    shown = session;
    const focused = document.activeElement;
    const wasPlaying = surface.contains(focused) || cover.contains(focused);
    const view = session.view?.[module.key];
    const actor = actorIn(session);
    drawHeadline(session);
    set(element, {
      "data-status": session.status,
      "data-version": session.version,
      "data-actor": actor || false,
      "data-playing": false,
    });
    drawSeats();
    if (view) board.draw(view, session);
    if (ends || !proof.firstChild) fill(proof, ...fairPlay(session));
    if (ends && held.length === 1) showRating(news, session, held[0], seating.access(held[0]));
    buttons.draw(session);
    fill(calls, ...callButtons(session, seating, seating.actor(session, passed), (seat) => run(() => call(seat))));
    // The row keeps its room from then on, so that the board does not move with each turn.
    calls.hidden &&= !calls.firstChild;
    hint.toggle.hidden = buttons.resign.hidden || session.hints !== "ALLOWED" || session.status !== "ACTIVE";
    drawCover(session);
    if (wasPlaying && document.activeElement?.closest(".handover") === null && !focused?.checkVisibility()) refocus();
    const hintable = actor && session.version === latest.version;
    hint.show(hintable ? { access: seating.access(actor), version: session.version } : undefined);
  }

  function drawSeats() {
    const view = shown.view?.[module.key];
    fill(seats, ...seatItems(shown, held, (seat) => view && board.score?.(view, seat), { clocks: clock.ofSeats, present }));
    clock.tick();
  }

  /** @param {Parlor.Session} session */
  function drawHeadline(session) {
    const view = session.view?.[module.key];
    const actor = actorIn(session);
    const words = headline(session, held, actor, lastStep);
    const completed = session.outcome?.reason === "COMPLETED";
    say(title, words.title);
    say(detail, (completed && board.ending?.(view)) || words.detail || (actor && board.prompt?.(view)) || "");
    setTitle(`${words.title} · ${game.title}`);
    set(element, { "data-mood": words.mood });
  }

  /** @param {Parlor.Session} rematch */
  function showRematch(rematch) {
    say(news, rematchNews(rematch, held));
    buttons.drawRematch(rematch);
  }

  function stopWatching() {
    sitting.abort();
  }

  /** Gives the keyboard a place to go on from, when the control that it was on has gone. */
  function refocus() {
    const { again } = buttons;
    const choices = again.hidden ? (surface.inert ? cover : surface).querySelectorAll("button") : [again];
    [...choices].find((choice) => choice.tabIndex === 0 && choice.offsetParent)?.focus({ preventScroll: true });
  }

  /** @param {Parlor.Session} session */
  function drawCover(session) {
    const inviting = session.status === "WAITING" && session.seats.some(isEmpty);
    const next = passed && !actorIn(session) ? seating.actor(session, passed) : 0;
    const wanted = inviting ? `invitation ${isMatched(session) && session.version}` : next ? `${session.you} to ${next}` : "";
    if (wanted === covering) return;
    covering = wanted;

    fill(cover);
    if (inviting && isMatched(session)) {
      fill(cover, search(session, held.length ? buttons.cancelSearch : undefined));
    } else if (inviting) {
      /** @param {string} name */
      const takeSeat = (name) => run(() => join(session, name, signal).then(reload));
      fill(cover, invitation(session, held.length > 0, takeSeat));
    } else if (next && session.you) {
      // The view is dropped here, and not swapped for a spectator's, which would wait on the network.
      const hide = () => covering === wanted && !signal.aborted && sit({ ...shown, you: 0, view: undefined });
      sleep(next === seating.called ? 0 : lastLook, signal).then(hide);
    } else if (next) {
      const show = async () => sit(await withBoard(module, seating, await getSession(seating.access(next))));
      showHandover(cover, session, next, () => run(show));
    }
    surface.inert = cover.hasChildNodes();
  }

  /** @param {Parlor.Hint["options"]} options */
  function markHint(options) {
    return board.hint(options.map(({ action, value, text }) => ({ action: action[module.key], value, text })));
  }

  /** @param {Refusal} problem */
  function showRefusal(problem) {
    // The headline says so already, and says why.
    if (problem.reason === "GAME_OVER" && latest.outcome) return;
    say(refusal, explain(problem, { form: element }));
  }

  /** @param {() => Promise<unknown>} task */
  function run(task) {
    say(refusal, "");
    return attempt(task, showRefusal);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (isTyping(event) || hasModifier(event) || event.defaultPrevented || document.querySelector("dialog")) return;
    const used = !surface.inert && board.key?.(event.key.toLowerCase());
    if (!used && event.key === "Escape" && !event.repeat) go("/");
  }

  addEventListener("keydown", onKey, { signal });
  hint.toggle.addEventListener("click", () => say(refusal, ""));
  if (passed) signal.addEventListener("abort", () => observers.forget());
  sit(first);
  return element;
}
