// A finished session on the screen, at any of its steps, with the grade of the move that led there.

import { button, fill, h, oneAtATime, say, set } from "../dom.js";
import { refusalNote } from "../form.js";
import { attempt } from "../http.js";
import { icon } from "../icons.js";
import { urlOf } from "../paths.js";
import { explain } from "../refusals.js";
import { go, setTitle } from "../router.js";
import { seatItems } from "../table/panels.js";
import { storyOf } from "../table/story.js";
import { headline, nameOf, youOrName } from "../table/wording.js";
import { chart } from "./chart.js";
import { controls } from "./controls.js";
import { lineUp, playFrom } from "./fork.js";
import { Past } from "./past.js";
import { scrollWithin } from "./scroll.js";
import { stepList } from "./step-list.js";
import { isFault, judgement, summary } from "./verdicts.js";

const meanings = { RANKED: "One of these players is in a game that counts. The review has to wait until that is over." };

/** @import { Fault } from "./verdicts.js" */

/**
 * @param {Parlor.Game} game
 * @param {Web.AnyGame} module
 * @param {Parlor.Session} session
 * @param {import("../api.js").Access} access
 * @param {number[]} held the seats that were played at this screen
 */
export function replay(game, module, session, access, held) {
  const { signal } = access;
  const { key } = module;
  const past = new Past(access, module, session);
  const asked = new URLSearchParams(location.search);
  const numbers = session.seats.map((seat) => seat.number);
  /** The step and the seat that were last asked for. The screen follows as soon as their view is here. */
  let version = 1;
  let viewer = [0, ...numbers].find((seat) => `${seat}` === asked.get("seat")) ?? held[0] ?? 0;
  /** The step that is drawn. Forks start from it. */
  let shown = 0;
  /** @type {Parlor.Grade | undefined} the one that is on the board */
  let marked;
  let addressTimer = 0;
  /** @param {number} seat */
  const name = (seat) => nameOf(session, seat);
  /** @param {number} seat */
  const who = (seat) => youOrName(session, held, seat);

  const refusal = refusalNote();
  const board = module.board(
    {
      replay: true,
      act: async () => say(refusal, "This is a replay. To make a move, choose “Play from here”."),
      refuse: (text) => say(refusal, text),
      actor: () => 0,
      name,
      who,
      syntax: async () => "",
      pause: async () => {},
      hold: async () => {},
    },
    session.config[key],
  );
  const [title, verdict, progress] = [h("strong"), h("span"), h("p", "progress muted")];
  const seats = h("ol", { class: "seats panel", "aria-label": "Players" });
  // A click on the board leaves the focus where it is, so that the arrows go on turning steps.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  const surface = h("div", { class: "stage surface", "data-game": game.id, onmousedown }, board.element);
  const swing = chart((share) => seek(1 + Math.round(share * (past.last - 1))));
  const leave = () => go(`/sessions/${session.id}`);
  const transport = controls({ version: () => version, seek, seekFault, leave }, signal);
  const list = stepList(past, describe, seek);
  const summaries = numbers.map((seat) => summary(seat, name(seat), visit));
  const grades = h("div", "summaries", ...summaries.map((part) => part.element));
  const viewers = [...numbers, 0].map((seat) =>
    button(h("bdi", {}, seat ? name(seat) : "Spectator"), () => lookAs(seat), { class: "button small", value: seat }),
  );
  /** @param {number} after the last step that is kept */
  const forkAt = (after) => lineUp(game, session, held, (module.secret && viewer) || past.steps[after]?.seat || 1);
  const fromHere = () => playFrom(access, shown, forkAt(shown).seats);
  const beforeFault = () => playFrom(access, shown - 1, lineUp(game, session, held, past.steps[shown - 1].seat).seats);
  const playOn = button("Play from here", command(fromHere), { class: "button primary", name: "fork", "aria-describedby": "outlook" });
  const retry = button("Try again", command(beforeFault), { name: "retry", "aria-describedby": "outlook" });
  const outlook = h("p", { id: "outlook", class: "muted" });
  playOn.disabled = retry.disabled = true;
  const back = { class: "button quiet square", href: urlOf(`/sessions/${session.id}`), "aria-label": "Back to the table" };
  const element = h(
    "div",
    { class: "table replay", "data-game": game.id },
    h("header", {}, h("a", back, icon("back")), h("h1", {}, game.title)),
    seats,
    h(
      "div",
      "play",
      h(
        "div",
        "headline",
        h("p", { role: "status" }, title, " ", h("span", "detail", verdict)),
        h("div", "notes", h("p", { class: "connection", role: "status" }), refusal, h("p", "sending", "Loading…")),
      ),
      h("div", "layers", surface),
      // The bar sticks to the foot of the window, where it would cover a chart that came before it.
      transport.element,
      swing.element,
    ),
    h("div", "row actions", playOn, retry, outlook),
    h(
      "div",
      "more panel",
      module.secret && h("div", { class: "row viewers", role: "group", "aria-label": "As seen by" }, "As seen by", ...viewers),
      grades,
      progress,
      list.element,
    ),
  );

  /** @param {number} wanted */
  function seek(wanted) {
    version = Math.max(1, Math.min(past.last, wanted));
    say(refusal, "");
    // Browsers limit how often a page may change its address.
    clearTimeout(addressTimer);
    const address = `?step=${version}${module.secret ? `&seat=${viewer}` : ""}`;
    addressTimer = setTimeout(() => signal.aborted || history.replaceState(null, "", address), 250);
    follow();
  }

  /** @param {number} seat */
  function lookAs(seat) {
    viewer = seat;
    seek(version);
    run(() => past.loadSteps(seat, refresh));
  }

  const faults = () => [...past.grades.values()].filter(isFault);

  /** @param {1 | -1} direction */
  function seekFault(direction) {
    const beyond = faults().filter((fault) => Math.sign(fault.version - version) === direction);
    const fault = beyond.at(direction > 0 ? 0 : -1);
    if (fault) seek(fault.version);
    else say(refusal, `No ${direction > 0 ? "later" : "earlier"} mistake${past.graded < past.last ? " is known yet" : ""}.`);
  }

  /** @param {(fault: Fault) => boolean} wanted */
  function visit(wanted) {
    const found = faults().filter(wanted);
    seek((found.find((fault) => fault.version > version) ?? found[0]).version);
    surface.scrollIntoView({ block: "nearest" });
  }

  /** Moves the slider to what was last asked for, and the board as soon as it can. */
  function follow() {
    transport.draw(past.last);
    swing.point((version - 1) / Math.max(1, past.last - 1));
    fetchAndDraw();
  }

  /** One view is fetched at a time, so a dragged slider skips those that it passed. */
  const fetchAndDraw = oneAtATime(() =>
    run(async () => {
      set(element, { "data-pending": true });
      for (let at = 0, seat = 0; at !== version || seat !== viewer; ) {
        [at, seat] = [version, viewer];
        const grade = past.grades.get(at);
        // Only the board on which a move was chosen tells its pieces.
        const before = board.locateByText && isFault(grade) && (await past.view(at - 1, grade.seat));
        draw(at, seat, await past.view(at, seat), before);
      }
    }).finally(() => set(element, { "data-pending": false })),
  );

  /** @param {Parlor.Step} step */
  const gameEvents = (step) => step.events.flatMap((event) => event[key] ?? []);

  /** @param {Parlor.Step} step */
  function describe(step) {
    return storyOf(step, session, held)
      .filter(({ event }) => !event?.created || step.story.length === 1)
      .map(({ text }) => text)
      .join(" ");
  }

  /**
   * @param {number} at
   * @param {number} seat
   * @param {unknown} view undefined before the game began
   * @param {unknown} before the mover's view before the step, if the board needs it to mark a fault
   */
  function draw(at, seat, view, before) {
    shown = at;
    const over = at >= past.last;
    const next = past.steps[at]?.seat;
    const running = { outcome: undefined, toAct: next ? [next] : [], mayAct: [], seats: session.seats.map((s) => ({ ...s, resigned: false })) };
    const then = { ...session, ...(over ? {} : running), you: seat, version: at };
    const step = past.steps[at - 1];
    const grade = past.grades.get(at);
    const ending = over ? headline(session, held, 0, step) : undefined;

    board.element.hidden = !view;
    if (view) board.draw(view, then);
    if (view) board.recall?.(past.steps.slice(0, at).flatMap(gameEvents));
    markMoves(grade, before);
    fill(seats, ...seatItems(then, held, (number) => (view ? board.score?.(view, number) : "")));
    say(title, ending?.title ?? (step ? describe(step) : ""));
    const judged = grade && judgement(grade, past.unit, who(grade.seat), module.spell?.(grade.bestText) ?? grade.bestText);
    say(verdict, [ending?.detail, judged].filter(Boolean).join(" "));
    set(element, { "data-version": at, "data-viewer": seat, "data-verdict": grade?.verdict });
    for (const choice of viewers) set(choice, { "aria-pressed": String(choice.value === `${seat}`) });
    drawForks(!over && Boolean(view), grade);
    list.point(at);
  }

  /**
   * Offers to play on, and says what that would do.
   * @param {boolean} running whether the game can go on from the step that is drawn
   * @param {Parlor.Grade | undefined} grade
   */
  function drawForks(running, grade) {
    // People keep their seats, so they can try only their own moves again.
    const retriable = isFault(grade) && (!held.length || held.includes(grade.seat));
    set(playOn, { disabled: !running });
    set(retry, { disabled: !retriable });
    const here = running ? `A new game starts from this step. ${forkAt(shown).words}` : "Choose a step of the game to play on from.";
    const again = retriable && `“Try again” starts from before this move${held.length ? "" : `, with you for ${name(grade.seat)}`}.`;
    say(outlook, [here, again].filter(Boolean).join(" "));
  }

  /**
   * @param {Parlor.Grade | undefined} grade
   * @param {unknown} before
   */
  function markMoves(grade, before) {
    const fresh = grade !== marked;
    marked = grade;
    for (const old of surface.querySelectorAll("[data-mark]")) old.removeAttribute("data-mark");
    if (!isFault(grade)) return;
    /** @type {(action: Parlor.OfGame, text: string) => Element[]} */
    const locate = (action, text) =>
      [before ? board.locateByText?.(text, before) : board.locate?.(action[key], grade.seat)].flat().filter((found) => !!found);
    for (const played of locate(grade.action, grade.text)) played.setAttribute("data-mark", "played");
    const better = locate(grade.bestAction, grade.bestText);
    for (const part of better) part.setAttribute("data-mark", "better");
    const pane = better[0]?.closest(".scroller");
    if (fresh && pane) scrollWithin(pane, better[0]);
  }

  /** Shows the steps and grades that have just arrived. */
  function refresh() {
    const known = past.steps.slice(0, Math.min(past.last, past.graded));
    const moves = known.map((step) => ({ events: gameEvents(step), grade: past.grades.get(step.version) }));
    swing.draw(module.swing(moves, session.config[key], numbers.length), faults(), past.last, name);
    const done = past.graded >= past.last;
    for (const part of summaries) part.draw([...past.grades.values()], past.unit);
    grades.hidden = swing.element.hidden = done && !past.unit;
    say(progress, done ? "" : `Grading the moves… ${Math.floor((100 * past.graded) / past.last)}%`);
    list.refill();
    version = Math.min(version, past.last);
    follow();
  }

  /** @param {() => Promise<unknown>} task */
  function command(task) {
    return oneAtATime(() => run(task));
  }

  /** @param {() => Promise<unknown>} task */
  function run(task) {
    return attempt(task, (problem) => say(refusal, explain(problem, { meanings })));
  }

  setTitle(`Replay · ${game.title}`);
  version = Math.max(1, Math.trunc(Number(asked.get("step"))) || 1);
  refresh();
  run(() => past.loadSteps(viewer, refresh));
  run(() => past.loadGrades(refresh));
  return element;
}
