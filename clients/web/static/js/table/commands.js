// The buttons that end a game or lead to the next one. Whatever gives a game up asks first.

import { declineRematch } from "../api.js";
import { button, confirmed, fill, h, oneAtATime, say } from "../dom.js";
import { icon } from "../icons.js";
import { standingsUrl, urlOf } from "../paths.js";
import { go, reload } from "../router.js";
import { enterRematch, leaveQueue } from "../seats.js";
import { keptFor } from "../storage.js";
import { awaits, isEmpty, isMatched, nameOf } from "./wording.js";

/**
 * @param {import("./seating.js").Seating} seating
 * @param {object} table
 * @param {() => Parlor.Session} table.latest
 * @param {(task: () => Promise<unknown>) => Promise<void>} table.run shows a task's refusal
 * @param {() => void} table.stopWatching
 * @param {(rematch: Parlor.Session) => void} table.showRematch
 * @param {AbortSignal} signal
 */
export function commands(seating, { latest, run, stopWatching, showRematch }, signal) {
  const { held } = seating;
  const { id, game, labels, ranked, seats } = latest();
  const matched = isMatched(latest());
  /** @param {() => Promise<unknown>} task */
  const command = (task) => oneAtATime(() => run(task));
  const again = button("Play again", command(playAgain), { class: "button primary again" });
  const decline = button("Decline", command(turnDown), { class: "button decline", hidden: true });
  const onward = h("a", { class: "button", hidden: true }, "Watch the next game");
  const another = h("a", { class: "button primary", href: urlOf(`/match/${game}?seats=${seats.length}`) }, "Play someone");
  const standings = h("a", { class: "button", href: standingsUrl(game, `pool:${labels.pool}`, ranked) }, "Standings");
  const review = h("a", { class: "button review", href: urlOf(`/sessions/${id}/replay`) }, "Replay and review");
  const restart = button([icon("restart"), "Restart"], command(startOver), { class: "button restart" });
  const resign = button("", command(giveUp), { class: "button resign" });

  async function playAgain() {
    go(`/sessions/${await enterRematch(id, signal)}`);
  }

  async function turnDown() {
    showRematch(await declineRematch(seating.access(held[0])));
  }

  async function cancelSearch() {
    stopWatching(); // A seat that is given back takes its stream with it.
    if (await leaveQueue(seating.access(held[0]))) go("/");
    else reload();
  }

  async function startOver() {
    if (await confirmed("Give this game up, and start a new one?", "Restart", signal)) await playAgain();
  }

  /** @returns {Promise<void>} */
  async function giveUp() {
    const session = latest();
    const seat = seating.actor(session) || (held.find((number) => !session.seats[number - 1].resigned) ?? 0);
    if (session.status === "WAITING") return leave(seat);
    const question = held.length > 1 ? `Resign for ${nameOf(session, seat)}?` : "Resign this game?";
    if (await confirmed(question, "Resign", signal)) await seating.resign(seat);
  }

  /** @param {number} seat */
  async function leave(seat) {
    // Someone who joined only gives the seat back, and can take it again.
    const joined = keptFor(id).joined === seat;
    if (!joined && !(await confirmed("Leave, and call the game off for everyone?", "Leave", signal))) return;
    if (latest().status === "ACTIVE") return giveUp(); // It began while the question was open.
    stopWatching(); // A seat that is given back takes its token, and so its stream, with it.
    if (!latest().outcome) await seating.resign(seat);
    go("/");
  }

  return {
    again,
    decline,
    onward,
    another,
    review,
    standings,
    cancelSearch: command(cancelSearch),
    restart,
    resign,
    /** @param {Parlor.Session} session */
    draw(session) {
      const playing = held.some((seat) => !session.seats[seat - 1].resigned) && !session.outcome;
      again.hidden = !session.outcome || !held.length || ranked || session.seats.some(isEmpty);
      restart.hidden = !playing || ranked || session.seats.filter((seat) => !seat.bot).length > 1;
      resign.hidden = !playing || (matched && session.status === "WAITING");
      another.hidden = !matched || !session.outcome || !held.length || !again.hidden;
      standings.hidden = !matched || !session.outcome;
      review.hidden = !session.outcome || session.seats.some((seat) => !seat.ready);
      fill(resign, icon("flag"), session.status === "WAITING" ? "Leave" : "Resign");
    },
    /** @param {Parlor.Session} rematch */
    drawRematch(rematch) {
      say(again, rematch.status === "WAITING" ? "Play again" : "Next game");
      decline.hidden = !awaits(rematch, held);
      onward.hidden = held.length > 0;
      onward.href = urlOf(`/sessions/${rematch.id}`);
    },
  };
}
