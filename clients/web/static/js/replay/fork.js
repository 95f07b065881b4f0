// Playing on from a step of a finished game.

import { fork } from "../api.js";
import { withApiKey } from "../pages/problems.js";
import { go } from "../router.js";
import { browser, keep } from "../storage.js";

const keyIsFor = "Playing on from here starts a new game. On this server that takes the operator's key.";

/**
 * Forks a session and goes to the new table. Bots keep their seats, and take those of other people.
 * @param {import("../api.js").Access} access
 * @param {Parlor.Game} game
 * @param {Parlor.Session} session
 * @param {number} version
 * @param {number} seat the one to play
 */
export async function playFrom(access, game, session, version, seat) {
  const name = browser.get("name", "");
  const seats = session.seats.map(({ number, bot }) => (number === seat ? { name } : { bot: bot || game.defaultBot }));
  const made = await withApiKey((apiKey) => fork(access, { version, seats }, apiKey), keyIsFor);
  const player = made.session.seats[seat - 1].playerId;
  keep(made.session.id, player ? { player } : { tokens: { [seat]: made.tokens[0].token } });
  go(`/sessions/${made.session.id}`);
}
