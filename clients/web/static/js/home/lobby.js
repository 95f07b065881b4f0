// The lobby: the listed sessions, a page at a time. It opens on the tables that can be joined.

import { listSessions } from "../api.js";
import { button, h, say, sleep } from "../dom.js";
import { refusalNote, segmentedField, selectField } from "../form.js";
import { attempt } from "../http.js";
import { explain } from "../refusals.js";
import { heldSeats } from "../seats.js";
import { sessionRow, showRows } from "./session-row.js";

const pageSize = 10;
/** However busy the feed is, the page is fetched no more often than this. */
const shortestPause = 1000;

/**
 * @param {Parlor.Game[]} catalog
 * @returns {import("./feed.js").LiveList}
 */
export function lobby(catalog) {
  /** @type {import("../form.js").Choices} */
  const titles = catalog.map(({ id, title }) => [id, title]);
  const game = selectField("game", "Game", [["", "All games"], ...titles]);
  const status = segmentedField(
    "status",
    "Status",
    [
      ["WAITING", "Open"],
      ["ACTIVE", "Playing"],
      ["FINISHED", "Over"],
    ],
    "WAITING",
  );
  const rows = h("ul", "sessions panel");
  const refusal = refusalNote();
  /** The tokens of the pages that lead to the one shown. */
  let trail = [""];
  /** @type {Parlor.SessionPage} */
  let shown = { sessions: [], nextPageToken: "" };
  /** Aborts when the visitor asks for another page. */
  let turn = new AbortController();

  /** @param {string[]} tokens */
  const turnTo = (tokens) => {
    trail = tokens;
    turn.abort();
  };
  const newer = button("Newer", () => turnTo(trail.slice(0, -1)), { hidden: true });
  const older = button("Older", () => turnTo([...new Set([...trail, shown.nextPageToken])]), { hidden: true });

  /** @param {AbortSignal} signal */
  async function refresh(signal) {
    const open = status.read() === "WAITING";
    shown = await fullPage({ game: game.read(), status: status.read() }, open, trail.at(-1) ?? "", signal);
    newer.hidden = trail.length < 2;
    older.hidden = !shown.nextPageToken;
    say(refusal, "");
    const empty = open ? "No table has a seat for you. Set up a game and list it in the lobby." : "No tables here yet.";
    const fresh = shown.sessions.map((session) => sessionRow(session, catalog));
    showRows(rows, fresh.length ? fresh : [h("li", "empty muted", empty)]);
  }

  /** @param {AbortSignal} signal */
  function start(signal) {
    /** Aborts when the feed tells of a change. */
    let news = new AbortController();
    async function keepFresh() {
      while (!signal.aborted) {
        [turn, news] = [new AbortController(), new AbortController()];
        const current = AbortSignal.any([signal, turn.signal]);
        await attempt(
          () => refresh(current),
          (problem) => say(refusal, explain(problem)),
        );
        await sleep(shortestPause, current);
        // The feed does not tell of deletions, and the rows say how old they are.
        await sleep(30_000, AbortSignal.any([current, news.signal]));
      }
    }
    keepFresh();

    /** @param {Parlor.Session} changed */
    const matters = (changed) =>
      changed.listed && (changed.status === status.read() || shown.sessions.some(({ id }) => id === changed.id));
    let begun = false;
    /** @param {Parlor.FeedFrame} frame */
    return (frame) => {
      // A change just before the feed began may be in neither the page nor the feed.
      if (!begun || frame.sessions.some(matters)) news.abort();
      begun = true;
    };
  }

  const filters = h("div", { class: "row", onchange: () => turnTo([""]) }, status.element, game.element);
  const header = h("header", {}, h("h2", {}, "Lobby"), filters);
  return { element: h("section", "lobby", header, refusal, rows, h("div", "row", newer, older)), start };
}

/**
 * Fetches until a page is full or nothing is left, since the server's pages may be short.
 * @param {Record<string, string>} filter
 * @param {boolean} joinable keeps only tables with an open seat, at which this browser has none
 * @param {string} pageToken
 * @param {AbortSignal} signal
 * @returns {Promise<Parlor.SessionPage>}
 */
async function fullPage(filter, joinable, pageToken, signal) {
  const sessions = [];
  do {
    const size = `${pageSize - sessions.length}`;
    const page = await listSessions({ ...filter, joinable: joinable ? "true" : "", pageSize: size, pageToken }, signal);
    sessions.push(...page.sessions.filter((session) => !joinable || heldSeats(session).length === 0));
    pageToken = page.nextPageToken;
  } while (pageToken && sessions.length < pageSize);
  return { sessions, nextPageToken: pageToken };
}
