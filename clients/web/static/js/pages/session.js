// The page of one session. Its address is the invitation and the spectators' link alike.

import { getSession, listGames } from "../api.js";
import { moduleFor } from "../games/index.js";
import { withGuest } from "../guest.js";
import { attempt, Refusal } from "../http.js";
import { claimReservedSeats, finishJoining } from "../seats.js";
import { withBoard } from "../table/boards.js";
import { Seating } from "../table/seating.js";
import { table } from "../table/table.js";

/** @type {import("../router.js").Page} */
export async function sessionPage(signal, id) {
  // If the seat is refused, the table shows who has it.
  await attempt(
    () => finishJoining(id, signal),
    () => undefined,
  );
  let session = await withGuest((guest) => getSession({ id, token: guest?.token, signal }), signal);
  if (await claimReservedSeats(session, signal)) return sessionPage(signal, id);
  const seating = new Seating(session, signal);
  // Several people at one screen start from what all of them may see.
  const viewer = seating.held.length === 1 ? seating.held[0] : 0;
  try {
    if (session.you !== viewer) session = await getSession(seating.access(viewer));
  } catch (error) {
    if (!(viewer && error instanceof Refusal && error.reason === "TOKEN_INVALID")) throw error;
    seating.setAside(viewer);
    return sessionPage(signal, id);
  }
  const game = (await listGames(signal)).find((candidate) => candidate.id === session.game);
  if (!game) throw new Refusal({ code: 0, message: "This server no longer has that game." });
  const module = moduleFor(game);
  session = await withBoard(module, seating, session);
  signal.throwIfAborted();
  return table(game, module, seating, session, signal);
}
