// The games that wait for this browser: those unfinished, and rematches of finished ones.

import { h } from "../dom.js";
import { lookUp } from "../seats.js";
import { allKept, update } from "../storage.js";
import { sessionRow } from "./session-row.js";

/** How many unfinished games are listed, and how many finished ones are asked for a rematch. */
const recentGames = 10;

/**
 * @param {Parlor.Game[]} catalog
 * @param {AbortSignal} signal
 */
export function yourGames(catalog, signal) {
  const rows = h("ul", "sessions panel");
  const section = h("section", { class: "yours", hidden: true }, h("h2", {}, "Your games"), rows);
  const load = async () => {
    const kept = allKept();
    const unfinished = kept.filter(({ over }) => !over).slice(0, recentGames);
    const finished = kept.filter(({ over, closed }) => over && !closed).slice(0, recentGames);
    for (const { id } of [...unfinished, ...finished]) {
      const session = await waitingAt(id, signal);
      if (signal.aborted) return;
      if (!session) continue;
      rows.append(sessionRow(session, catalog));
      section.hidden = false;
    }
  };
  load();
  return section;
}

/**
 * A kept session while it runs, and then its rematch while that runs without this browser.
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function waitingAt(id, signal) {
  const session = await lookUp(id, signal);
  if (!session?.outcome) return session;
  const next = session.nextSessionId;
  if (!next) return undefined;
  const entered = allKept().some((kept) => kept.id === next);
  const rematch = entered ? undefined : await lookUp(next, signal);
  if (rematch && !rematch.outcome) return rematch;
  if (entered || rematch) update(id, { closed: true });
  return undefined;
}
