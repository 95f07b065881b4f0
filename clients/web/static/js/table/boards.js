// The boards of a game that the server describes. Each takes the place of its session's view.

import { getBoard } from "../api.js";

/**
 * The session as its game's module draws it.
 * @param {Web.AnyGame} module
 * @param {import("./seating.js").Seating} seating
 * @param {Parlor.Session} session
 * @param {Parlor.Frame} [streamed] a frame whose board saves a call, if it is the right one
 * @returns {Promise<Parlor.Session>}
 */
export async function withBoard(module, seating, session, streamed) {
  if (!module.described || !session.view) return session;
  // People who share a screen openly follow it as spectators, whose board has no moves.
  const you = (!module.secret && seating.actor(session)) || session.you;
  let board = streamed?.session?.you === you ? streamed.board : undefined;
  // The server replays the session for a board of a given version, so the newest is tried first.
  if (board?.version !== session.version) board = await getBoard(seating.access(you));
  if (board.version !== session.version) board = await getBoard(seating.access(you), session.version);
  return { ...session, you, view: { [module.key]: board } };
}
