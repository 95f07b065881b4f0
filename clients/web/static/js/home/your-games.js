// The games that wait for this browser: those unfinished, and rematches of finished ones. The feed
// brings the guest's. Those that are played with a seat's own token are not in it, and are polled.

import { button, h, say, sleep } from "../dom.js";
import { refusalNote } from "../form.js";
import { attempt } from "../http.js";
import { explain } from "../refusals.js";
import { declineInvitation, isInvited, lookUp } from "../seats.js";
import { allKept, hasTokens, update } from "../storage.js";
import { sessionRow, showRows } from "./session-row.js";

const pageSize = 10;
/** How many finished games are asked for a rematch. */
const recentGames = 10;
/** The pause between rounds of polling is the first, or the second for each session if that is longer. */
const [shortestPause, pausePerSession] = [4000, 500];

/**
 * @param {Parlor.Game[]} catalog
 * @returns {import("./feed.js").LiveList}
 */
export function yourGames(catalog) {
  const rows = h("ul", "sessions panel");
  const refusal = refusalNote();
  const more = h("div", "row");
  const element = h("section", { class: "yours", hidden: true }, h("h2", {}, "Your games"), refusal, rows, more);
  let length = pageSize;
  let draw = () => {};
  more.append(
    button("Show more", () => {
      length += pageSize;
      draw();
    }),
  );

  /** @param {AbortSignal} signal */
  function start(signal) {
    /** @type {Map<string, Parlor.Session>} */
    const sessions = new Map();

    /** @param {Parlor.Session} session one that ends while it is listed stays, to say so */
    const note = (session) => {
      const known = sessions.get(session.id);
      if (known ? known.version < session.version : !session.outcome) sessions.set(session.id, session);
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
    draw = () => {
      const all = [...sessions.values()].sort((a, b) => Date.parse(b.createTime) - Date.parse(a.createTime));
      const page = all.slice(0, length);
      showRows(
        rows,
        page.map((session) => sessionRow(session, catalog, isInvited(session) && declineButton(session))),
      );
      element.hidden = all.length === 0;
      more.hidden = all.length <= length;
    };

    async function poll() {
      while (!signal.aborted) {
        const kept = allKept().filter(hasTokens);
        const finished = kept.filter(({ over, closed }) => over && !closed).slice(0, recentGames);
        const due = [...kept.filter(({ over }) => !over), ...finished];
        for (const { id } of due) {
          const found = await withRematch(id, signal);
          if (signal.aborted) return;
          found.forEach(note);
          draw();
        }
        await sleep(Math.max(shortestPause, pausePerSession * due.length), signal);
      }
    }
    // The last round's buttons would use its signal, which has aborted.
    rows.querySelectorAll(".decline").forEach((stale) => stale.remove());
    poll();

    /** @param {Parlor.FeedFrame} frame */
    return (frame) => {
      for (const session of frame.sessions) {
        if (session.you) note(session);
      }
      draw();
    };
  }
  return { element, start };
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
