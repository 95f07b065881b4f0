// This browser's games: those that go on, and the results of recent ones. The feed brings the guest's. Those
// that are played with a seat's own token are not in it, and are polled.

import { getSession, listSessions } from "../api.js";
import { button, h, say, sleep } from "../dom.js";
import { refusalNote } from "../form.js";
import { savedGuest, withGuest } from "../guest.js";
import { attempt } from "../http.js";
import { icon } from "../icons.js";
import { explain } from "../refusals.js";
import { declineInvitation, isInvited, lookUp } from "../seats.js";
import { allKept, dismiss, hasTokens, isDismissed, update } from "../storage.js";
import { isEmpty, isMatched } from "../table/wording.js";
import { dateOf, isYourTurn, sessionRow, showRows } from "./session-row.js";

/** How many finished games are fetched: of the guest's, and of those with a seat's own token. */
const [recentOfGuest, recentWithTokens] = [30, 10];
/** The pause between rounds of polling is the first, or the second for each session if that is longer. */
const [shortestPause, pausePerSession] = [4000, 500];

/** @param {Parlor.Session} session */
const needsYou = (session) => Number(isYourTurn(session) || isInvited(session));

/** @param {Parlor.Session} session */
const isFailedSearch = (session) => session.outcome && isMatched(session) && session.seats.some(isEmpty);

/**
 * @param {Parlor.Game[]} catalog
 * @returns {import("./feed.js").LiveList}
 */
export function yourGames(catalog) {
  /** @type {Map<string, Parlor.Session>} */
  let sessions = new Map();
  let draw = () => {};
  const unfinished = growingList("unfinished", "Your games", 10, () => draw());
  const recent = growingList("recent", "Recent games", 5, () => draw());
  const refusal = refusalNote();
  let withDismissed = false;
  const toggle = () => {
    withDismissed = !withDismissed;
    draw();
  };
  const dismissed = button("", toggle, { class: "button small quiet dismissed" });
  const element = h("div", { class: "yours stack", hidden: true }, refusal, unfinished.element, recent.element, dismissed);

  /** @param {string} id */
  function dismissButton(id) {
    const onclick = () => {
      // A row outlasts the steps that do not change its words, so the version is looked up now.
      dismiss(id, sessions.get(id)?.version ?? 0);
      draw();
      if (document.activeElement === document.body) dismissed.focus({ preventScroll: true });
    };
    return button(icon("close"), onclick, { class: "button quiet square dismiss", "aria-label": "Dismiss" });
  }

  /** @param {AbortSignal} signal */
  function start(signal) {
    sessions = new Map();

    /** @param {Parlor.Session} session */
    const note = (session) => {
      if (session.version > (sessions.get(session.id)?.version ?? -1)) sessions.set(session.id, session);
    };
    /** @param {Parlor.Session} session */
    const declineButton = (session) => {
      const decline = async () => {
        say(refusal, "");
        note(await declineInvitation(session, signal));
        draw();
      };
      const onclick = () => attempt(decline, (problem) => say(refusal, explain(problem)));
      return button("Decline", onclick, { class: "button small decline" });
    };
    /** @param {Parlor.Session} session */
    const row = (session) =>
      sessionRow(session, catalog, isInvited(session) ? declineButton(session) : dismissButton(session.id));
    draw = () => {
      const all = [...sessions.values()].filter((session) => !isFailedSearch(session));
      all.sort((a, b) => Date.parse(dateOf(b)) - Date.parse(dateOf(a)));
      const wanted = all.filter(({ id, version }) => !isDismissed(id, version));
      const shown = withDismissed ? all : wanted;
      const going = shown.filter(({ outcome }) => !outcome).sort((a, b) => needsYou(b) - needsYou(a));
      const over = shown.filter(({ outcome }) => outcome);
      unfinished.show(going, row);
      recent.show(over, row);
      say(dismissed, `${withDismissed ? "Hide" : "Show"} ${all.length - wanted.length} dismissed`);
      dismissed.hidden = all.length === wanted.length;
      element.hidden = all.length === 0;
    };

    async function poll() {
      while (!signal.aborted) {
        const kept = allKept().filter(hasTokens);
        const finished = kept.filter(({ over }) => over).slice(0, recentWithTokens);
        const due = [...kept.filter(({ over }) => !over), ...finished.filter(({ id, closed }) => !closed || !sessions.has(id))];
        for (const { id } of due) {
          const found = await withRematch(id, signal);
          if (signal.aborted) return;
          found.forEach(note);
          draw();
        }
        await sleep(Math.max(shortestPause, pausePerSession * due.length), signal);
      }
    }

    /** Fetches what the feed leaves out: the guest's games that ended before it began. */
    async function fetchResults() {
      const filter = { status: "FINISHED", pageSize: `${recentOfGuest}` };
      const page = await withGuest(
        async (guest) => guest && listSessions({ ...filter, playerId: guest.playerId }, signal, guest.token),
        signal,
      );
      page?.sessions.forEach(note);
      draw();
      // The list is in the order of creation, so it can miss a long game that has only just ended.
      for (const { id, player, over } of allKept()) {
        if (over || !player || player !== savedGuest()?.playerId || sessions.has(id)) continue;
        await attempt(
          async () => note(await getSession({ id, signal })),
          ({ reason }) => reason === "SESSION_NOT_FOUND" && update(id, { over: true }),
        );
        signal.throwIfAborted();
        draw();
      }
    }

    // The last round's buttons would use its signal, which has aborted.
    element.querySelectorAll(".decline").forEach((stale) => stale.remove());
    poll();

    let caughtUp = false;
    /** @param {Parlor.FeedFrame} frame */
    return (frame) => {
      for (const session of frame.sessions) {
        if (session.you) note(session);
      }
      draw();
      if (frame.caughtUp && !caughtUp) attempt(fetchResults, (problem) => say(refusal, explain(problem)));
      caughtUp ||= frame.caughtUp;
    };
  }
  return { element, start };
}

/**
 * A titled list that shows one page of rows, and more on request.
 * @param {string} className
 * @param {string} title
 * @param {number} pageSize
 * @param {() => void} redraw
 */
function growingList(className, title, pageSize, redraw) {
  let length = pageSize;
  const rows = h("ul", "sessions panel");
  const more = button("Show more", () => {
    length += pageSize;
    redraw();
  });
  const element = h("section", className, h("h2", {}, title), rows, more);
  /**
   * @param {Parlor.Session[]} sessions
   * @param {(session: Parlor.Session) => HTMLElement} row
   */
  function show(sessions, row) {
    showRows(rows, sessions.slice(0, length).map(row));
    element.hidden = sessions.length === 0;
    more.hidden = sessions.length <= length;
  }
  return { element, show };
}

/**
 * A kept session, and its rematch if this browser has not entered that.
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function withRematch(id, signal) {
  const session = await lookUp(id, signal);
  const next = session?.nextSessionId;
  const entered = allKept().some((kept) => kept.id === next && hasTokens(kept));
  const rematch = next && !entered ? await lookUp(next, signal) : undefined;
  if (entered || rematch?.outcome) update(id, { closed: true });
  return [session, rematch].filter((found) => found !== undefined);
}
