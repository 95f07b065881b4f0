// Playing on from a step of a finished game.

import { fork } from "../api.js";
import { withApiKey } from "../pages/problems.js";
import { go } from "../router.js";
import { browser, keep } from "../storage.js";
import { nameOf } from "../table/wording.js";
import { list } from "../words.js";

const keyIsFor = "Playing on from here starts a new game. On this server that takes the operator's key.";

/**
 * Who plays a fork. The people at this screen and the bots keep their seats, and a bot stands in
 * for anyone else. A spectator takes over one seat.
 * @param {Parlor.Game} game
 * @param {Parlor.Session} session
 * @param {number[]} held the seats that were played at this screen
 * @param {number} seat the one for a spectator
 * @returns {{seats: Parlor.SeatRequest[], words: string}}
 */
export function lineUp(game, session, held, seat) {
  const people = held.length ? held : [seat];
  const seats = session.seats.map(({ number, name, bot }) => {
    if (!people.includes(number)) return { bot: bot || game.defaultBot };
    return { name: held.length ? name : browser.get("name", "") };
  });
  /** @param {number[]} numbers */
  const names = (numbers) => list(numbers.map((number) => nameOf(session, number)));
  const absent = session.seats.filter(({ number, bot }) => !bot && !people.includes(number)).map(({ number }) => number);
  const here = [`You play for ${names(people)}.`, "You keep your seat."][held.length] ?? `${names(held)} keep their seats.`;
  return { seats, words: absent.length ? `${here} The bot “${game.defaultBot}” plays for ${names(absent)}.` : here };
}

/**
 * Forks a session and goes to the new table.
 * @param {import("../api.js").Access} access
 * @param {number} version
 * @param {Parlor.SeatRequest[]} seats
 */
export async function playFrom(access, version, seats) {
  const { session, tokens } = await withApiKey((apiKey) => fork(access, { version, seats }, apiKey), keyIsFor);
  const player = session.seats[session.you - 1]?.playerId;
  if (player) keep(session.id, { player });
  for (const { seat, token } of tokens) keep(session.id, { tokens: { [seat]: token } });
  go(`/sessions/${session.id}`);
}
