// The lobby: the listed sessions, a page at a time.

import { listSessions } from "../api.js";
import { button, fill, h, say, sleep } from "../dom.js";
import { refusalNote, segmentedField, selectField } from "../form.js";
import { attempt } from "../http.js";
import { explain } from "../refusals.js";
import { sessionRow } from "./session-row.js";

const pageSize = 10;
const refreshEvery = 5000;

/**
 * @param {Parlor.Game[]} catalog
 * @param {AbortSignal} signal
 */
export function lobby(catalog, signal) {
  /** @type {import("../form.js").Choices} */
  const titles = catalog.map(({ id, title }) => [id, title]);
  const game = selectField("game", "Game", [["", "All games"], ...titles]);
  const status = segmentedField(
    "status",
    "Status",
    [
      ["", "All"],
      ["WAITING", "Open"],
      ["ACTIVE", "Playing"],
      ["FINISHED", "Over"],
    ],
    "",
  );
  const rows = h("ul", "sessions panel");
  const refusal = refusalNote();
  /** The tokens of the pages that lead to the one shown. */
  let trail = [""];
  let nextPageToken = "";
  let shown = "";
  let round = new AbortController();

  /** @param {string[]} tokens */
  const turnTo = (tokens) => {
    trail = tokens;
    round.abort();
  };
  const newer = button("Newer", () => turnTo(trail.slice(0, -1)), { hidden: true });
  const older = button("Older", () => turnTo([...trail, nextPageToken]), { hidden: true });

  /** @param {AbortSignal} current */
  async function refresh(current) {
    const filter = { game: game.read(), status: status.read(), pageSize: `${pageSize}`, pageToken: trail.at(-1) ?? "" };
    const page = await listSessions(filter, current);
    nextPageToken = page.nextPageToken;
    newer.hidden = trail.length < 2;
    older.hidden = !nextPageToken;
    say(refusal, "");
    const fresh = page.sessions.map((session) => sessionRow(session, catalog));
    // Rows that say the same stay, and so does the keyboard's focus.
    const content = JSON.stringify(fresh.map((row, i) => [page.sessions[i].id, row.textContent]));
    if (content === shown) return;
    shown = content;
    fill(
      rows,
      ...fresh,
      !fresh.length && h("li", "empty muted", "No tables here yet. Set up a game and list it in the lobby."),
    );
  }

  async function keepFresh() {
    while (!signal.aborted) {
      round = new AbortController();
      const current = AbortSignal.any([signal, round.signal]);
      if (!document.hidden || !shown)
        await attempt(
          () => refresh(current),
          (problem) => say(refusal, explain(problem)),
        );
      await sleep(refreshEvery, current);
    }
  }
  keepFresh();

  const filters = h("div", { class: "row", onchange: () => turnTo([""]) }, status.element, game.element);
  return h(
    "section",
    "lobby",
    h("header", {}, h("h2", {}, "Lobby"), filters),
    refusal,
    rows,
    h("div", "row", newer, older),
  );
}
