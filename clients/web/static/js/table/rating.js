// A player's rating after a ranked game.

import { listStandings } from "../api.js";
import { say } from "../dom.js";
import { attempt } from "../http.js";
import { count, ordinal } from "../words.js";

/**
 * @param {HTMLElement} note
 * @param {Parlor.Session} session a finished one
 * @param {number} seat
 * @param {import("../api.js").Access} access the seat's
 */
export async function showRating(note, { game, labels, ranked, outcome, seats }, seat, { token, signal }) {
  const { playerId } = seats[seat - 1];
  const key = "pool" in labels ? "pool" : Object.keys(labels)[0];
  if (!ranked || !playerId || !key || outcome?.reason === "ABANDONED") return;
  const fetchRow = async () => {
    const filter = { game, label: `${key}:${labels[key]}`, ranked: "true", playerId };
    const [row] = (await listStandings(filter, { apiKey: "", token, signal })).rows;
    if (row?.rating === undefined) return say(note, "");
    const margin = row.ratingMargin === undefined ? "" : ` ± ${Math.round(row.ratingMargin)}`;
    say(note, `Your rating is ${Math.round(row.rating)}${margin} after ${count(row.games, "game")}. You rank ${ordinal(row.rank)}.`);
  };
  // The result stands without it, and the Standings page says what is wrong.
  await attempt(fetchRow, () => say(note, ""));
}
