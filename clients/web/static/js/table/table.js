// A session on the screen. The stream is the only source of what is drawn: a click sends an
// action, and its effect comes back as a frame like anyone else's.

import { getHint, getSession, watch } from "../api.js";
import { button, confirmed, copyButton, fill, h, say, set, sleep } from "../dom.js";
import { refusalNote } from "../form.js";
import { attempt } from "../http.js";
import { icon } from "../icons.js";
import { go, reload, setTitle } from "../router.js";
import { dropSeat, markOver } from "../storage.js";
import { fairPlay, handover, invitation, linkTo, moveList, seatItems, turnClock } from "./panels.js";
import { Playback } from "./playback.js";
import { describeLifecycle, headline, nameOf } from "./wording.js";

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
  const passed = Boolean(module.secret) && held.length > 1;
  /** The newest session heard of, and the one that playback has reached. */
  let [latest, shown] = [first, first];
  /** Aborts when another seat's view takes over. */
  let sitting = new AbortController();
  /** @type {Playback} */
  let playback;
  /** @type {ReturnType<Web.AnyGame["board"]>} */
  let board;
  let hinting = false;
  let covering = "";

  const title = h("strong");
  const detail = h("span");
  const clock = turnClock(signal);
  const seats = h("ol", { class: "seats panel", "aria-label": "Players" });
  const surface = h("div", { class: "stage surface", "data-game": game.id });
  const cover = h("div", "cover");
  const refusal = refusalNote();
  const advice = h("p", { class: "advice", role: "status" });
  const moves = moveList();
  const proof = h("div");
  const link = h("code", "link", linkTo(first.id));
  const again = button("Play again", () => run(playAgain), { class: "button primary again" });
  const onward = h("a", "button", "Watch the next game");
  const hint = button([icon("hint"), "Hints"], toggleHints, { class: "button hints", "aria-pressed": "false" });
  const restart = button([icon("restart"), "Restart"], () => run(playAgain), { class: "button restart" });
  const resign = button("", () => run(giveUp), { class: "button resign" });
  const element = h(
    "div",
    { class: "table", "data-game": game.id },
    h(
      "header",
      {},
      h("a", { class: "button quiet square", href: "/", "aria-label": "Back to the menu" }, icon("back")),
      h("h1", {}, game.title),
    ),
    seats,
    h(
      "div",
      "play",
      h("div", "headline", h("p", { role: "status" }, title, " ", detail), clock.element, again, onward),
      h("div", "layers", surface, cover),
      h("div", "notes", refusal, advice),
    ),
    h("div", "row actions", hint, restart, resign),
    h(
      "div",
      "more panel",
      h("h2", {}, "Moves"),
      moves.element,
      h("details", {}, h("summary", {}, "Rules"), h("p", "muted", game.rules)),
      h("details", {}, h("summary", {}, "Link for spectators"), h("div", "row", link, copyButton("Copy", link))),
      h("details", {}, h("summary", {}, "Fair play"), proof),
    ),
  );

  /** @param {Parlor.Session} session */
  function actorIn(session) {
    if (!passed) return seating.toAct(session);
    return session.toAct.includes(session.you) ? session.you : 0;
  }

  /** @type {Web.Table<unknown>} */
  const forBoard = {
    async act(action) {
      if (!held.length) return say(refusal, "You are watching this game, and have no seat in it.");
      const actor = actorIn(latest);
      if (actor) playback.skip();
      else if (passed) return; // The screen is about to change hands.
      // Out of turn it is sent all the same: the server says why not.
      await run(() => seating.act(actor || held[0], { [module.key]: action }, latest));
    },
    actor: () => actorIn(latest),
    name: (seat) => nameOf(latest, seat),
    pause: (ms) => playback.pause(ms),
    hold: (ms) => playback.hold(ms),
  };

  /**
   * Shows the table as one viewer sees it, and follows it from there.
   * @param {Parlor.Session} session
   */
  function sit(session) {
    sitting.abort();
    sitting = new AbortController();
    const current = AbortSignal.any([signal, sitting.signal]);
    const stream = new AbortController();
    latest = session;
    playback = new Playback(session.version, current, { animate, record, draw });
    board = module.board(forBoard, session.config[module.key]);
    fill(surface, board.element);
    moves.clear();
    draw(session);

    /** @param {Parlor.Frame} frame */
    const receive = (frame) => {
      latest = frame.session ?? latest;
      playback.add(frame);
      // Browsers allow few connections to a server, so hold one only while there can be news.
      const others = latest.seats.some((seat) => !seat.bot && !held.includes(seat.number));
      if (frame.session?.outcome && (latest.nextSessionId || !others)) stream.abort();
    };
    /** @param {Refusal} problem */
    const refused = ({ reason, message }) => {
      if (reason === "TOKEN_INVALID") dropSeat(session.id, session.you);
      if (reason === "TOKEN_INVALID" || reason === "SESSION_NOT_FOUND") reload();
      else say(refusal, `${message} Reload the page to go on.`);
    };
    const access = { ...seating.access(session.you), signal: AbortSignal.any([current, stream.signal]) };
    watch(access, Math.max(0, session.version - recentSteps), receive, refused);
  }

  /** @param {number} seat 0 for the view that anyone may see */
  const switchTo = (seat) => run(async () => sit(await getSession(seating.access(seat))));

  /** @param {Parlor.Event} event */
  async function animate(event) {
    if (!event[module.key]) return;
    set(element, { "data-playing": true });
    board.hint([]);
    say(advice, "");
    await board.animate(event[module.key]);
  }

  /**
   * @param {Parlor.Event} event
   * @param {Parlor.Step} step
   */
  function record(event, step) {
    const own = event[module.key];
    const text = own ? board.describe(own) : describeLifecycle(event, forBoard.name);
    if (!text) return;
    if (own && board.fleeting?.(own)) moves.speak(text);
    else moves.add(own && step.autoplayed ? `${text} (at random)` : text, own ? step.seat : 0);
  }

  /** @param {Parlor.Session} session */
  function draw(session) {
    if (session.toAct.join() !== shown.toAct.join()) say(refusal, "");
    shown = session;
    const focused = document.activeElement;
    const wasPlaying = surface.contains(focused) || cover.contains(focused);
    const view = session.view?.[module.key];
    const actor = actorIn(session);
    const words = headline(session, held, actor);
    const rematch = session.nextSessionId && held.length ? "The next game is waiting for you." : "";
    say(title, words.title);
    say(detail, rematch || words.detail || (actor && board.prompt?.(view)) || "");
    setTitle(`${words.title} · ${game.title}`);
    set(element, {
      "data-status": session.status,
      "data-version": session.version,
      "data-actor": actor || false,
      "data-mood": words.mood,
      "data-playing": false,
    });
    fill(seats, ...seatItems(session, held, (seat) => view && board.score?.(view, seat)));
    clock.draw(session);
    if (view) board.draw(view, session);
    if (session.outcome || !proof.firstChild) fill(proof, ...fairPlay(session));
    if (session.outcome) markOver(session.id);
    drawButtons(session);
    drawCover(session);
    if (wasPlaying && focused?.getClientRects().length === 0) refocus();
    showHint();
  }

  /** Gives the keyboard a place to go on from, when the control that it was on has gone. */
  function refocus() {
    const choices = again.hidden ? (surface.inert ? cover : surface).querySelectorAll("button") : [again];
    [...choices].find((choice) => choice.tabIndex === 0 && choice.offsetParent)?.focus({ preventScroll: true });
  }

  /** @param {Parlor.Session} session */
  function drawButtons(session) {
    const playing = held.some((seat) => !session.seats[seat - 1].resigned) && !session.outcome;
    const alone = session.seats.filter((seat) => !seat.bot).length === 1;
    again.hidden = !session.outcome || !held.length || session.seats.some((seat) => seat.open);
    onward.hidden = !session.nextSessionId || held.length > 0;
    onward.href = `/sessions/${session.nextSessionId}`;
    hint.hidden = !playing || session.hints !== "ALLOWED" || session.status !== "ACTIVE";
    restart.hidden = !playing || !alone;
    resign.hidden = !playing;
    fill(resign, icon("flag"), session.status === "WAITING" ? "Leave" : "Resign");
  }

  /** @param {Parlor.Session} session */
  function drawCover(session) {
    const inviting = session.status === "WAITING" && session.seats.some((seat) => seat.open);
    const next = passed && !actorIn(session) ? seating.toAct(session) : 0;
    const wanted = inviting ? "invitation" : next ? `${session.you} to ${next}` : "";
    if (wanted === covering) return;
    covering = wanted;

    fill(cover);
    if (inviting) {
      fill(
        cover,
        invitation(session.id, held.length > 0, (name) => run(() => seating.join(name).then(reload))),
      );
    } else if (next && session.you) {
      // The cover lies over a spectator's view, so the page then holds no secret at all.
      sleep(lastLook, signal).then(() => (covering === wanted && !signal.aborted ? switchTo(0) : undefined));
    } else if (next) {
      fill(
        cover,
        handover(session, next, () => switchTo(next)),
      );
      cover.querySelector("button")?.focus({ preventScroll: true });
    }
    surface.inert = cover.hasChildNodes();
  }

  function toggleHints() {
    hinting = !hinting;
    set(hint, { "aria-pressed": String(hinting) });
    showHint();
  }

  function showHint() {
    const session = shown;
    const actor = actorIn(session);
    board.hint([]);
    say(advice, "");
    if (!hinting || !actor || session.version !== latest.version) return;
    const wanted = () => hinting && latest.version === session.version;
    const ask = async () => {
      const { options, exact, version } = await getHint(seating.access(actor));
      if (!wanted() || version !== session.version) return;
      const words = board.hint(options.map(({ action, value }) => ({ action: action[module.key], value })));
      say(advice, exact || !words ? words : `${words} This is an estimate.`);
    };
    attempt(ask, ({ message }) => wanted() && say(refusal, message));
  }

  async function playAgain() {
    go(`/sessions/${await seating.restart()}`);
  }

  async function giveUp() {
    const seat = seating.toAct(latest) || (held.find((number) => !latest.seats[number - 1].resigned) ?? 0);
    if (latest.status === "WAITING") {
      sitting.abort(); // A seat that is given back takes its token, and so its stream, with it.
      await seating.resign(seat);
      go("/");
    } else if (
      await confirmed(held.length > 1 ? `Resign for ${nameOf(latest, seat)}?` : "Resign this game?", "Resign")
    ) {
      await seating.resign(seat);
    }
  }

  /** @param {() => Promise<unknown>} task */
  function run(task) {
    say(refusal, "");
    return attempt(task, ({ message }) => say(refusal, message));
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const typing = event.target instanceof HTMLInputElement && event.target.type !== "radio";
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (typing || chord || event.repeat || event.defaultPrevented || document.querySelector("dialog")) return;
    if (event.key === "Escape") go("/");
    else if (!surface.inert) board.key?.(event.key.toLowerCase());
  }

  addEventListener("keydown", onKey, { signal });
  sit(first);
  return element;
}
