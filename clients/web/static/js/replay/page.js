// The page of a finished session's replay. Its address keeps the step and the seat whose view is shown.

import { getSession, listGames } from "../api.js";
import { moduleFor } from "../games/index.js";
import { withGuest } from "../guest.js";
import { Refusal } from "../http.js";
import { Seating } from "../table/seating.js";
import { replay } from "./replay.js";

/** @type {import("../router.js").Page} */
export async function replayPage(signal, id) {
  const session = await withGuest((guest) => getSession({ id, token: guest?.token, signal }), signal);
  const game = (await listGames(signal)).find((candidate) => candidate.id === session.game);
  if (!game) throw new Refusal({ code: 0, message: "This server no longer has that game." });
  if (!session.outcome) throw new Refusal({ code: 0, message: "This game is not over, so it has no replay yet." });
  const seating = new Seating(session, signal);
  signal.throwIfAborted();
  return replay(game, moduleFor(game), session, seating.access(seating.held[0] ?? 0), seating.held);
}
