// The running clocks: one beside each seat, and one above the board for the move that this screen owes.

import { h, say, set } from "../dom.js";
import { serverNow } from "../http.js";
import { seconds } from "../words.js";

/**
 * @param {() => Parlor.Session} latest clocks do not wait for animations
 * @param {number[]} held
 * @param {AbortSignal} signal
 */
export function clocks(latest, held, signal) {
  /** @param {string} className */
  const timer = (className) => h("span", { class: className, role: "timer", "aria-label": "Time left", hidden: true });
  const own = timer("clock");
  const ofSeats = latest().seats.map(() => timer("seat-clock"));

  function tick() {
    const session = latest();
    const limit = seconds(session.turnLimit ?? session.timeBank);
    const turns = session.seats.map(({ deadline }) => (deadline ? Math.max(0, until(deadline)) : Infinity));
    const left = Math.min(...held.map((seat) => turns[seat - 1]));
    show(own, session.turnLimit && left < Infinity ? Math.min(left, limit) : left, limit);
    session.seats.forEach(({ bot, deadline, timeLeft }, i) => {
      const spent = deadline ? Math.max(0, -until(session.updateTime ?? "")) : 0;
      // A clock that stands still shows too, so that the seats keep their size from turn to turn.
      const time = timeLeft ? Math.max(0, seconds(timeLeft) - spent) : Math.min(turns[i], limit);
      show(ofSeats[i], limit && !bot && !session.outcome ? time : Infinity, seconds(session.timeBank) || limit);
      set(ofSeats[i], { "data-running": Boolean(deadline) });
    });
  }
  const ticking = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
  return { own, ofSeats, tick };
}

/** @param {string} time by the server's clock */
const until = (time) => (Date.parse(time) - serverNow()) / 1000;

/**
 * @param {HTMLElement} clock
 * @param {number} left in seconds; Infinity hides the clock
 * @param {number} full what the clock starts with
 */
function show(clock, left, full) {
  clock.hidden = left === Infinity;
  if (clock.hidden) return;
  say(clock, clockFace(Math.ceil(left)));
  set(clock, { "--left": left / full });
  clock.classList.toggle("urgent", left <= Math.min(10, full / 3));
}

/** @param {number} left in whole seconds */
function clockFace(left) {
  const [minutes, hours] = [Math.floor(left / 60), Math.floor(left / 3600)];
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  if (hours >= 1) return `${hours} h ${minutes % 60} min`;
  return `${minutes}:${String(left % 60).padStart(2, "0")}`;
}
