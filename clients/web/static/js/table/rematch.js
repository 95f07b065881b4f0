// What may follow a finished game.

import { PlaySocket } from "../socket.js";
import { isEmpty } from "./wording.js";

/**
 * Whether a finished session may still tell of a rematch that someone else asks for.
 * @param {Parlor.Session} session
 */
export const awaitsRematch = ({ nextSessionId, seats, ranked }) =>
  !nextSessionId && !ranked && !seats.some(isEmpty) && seats.filter((seat) => !seat.bot).length > 1;

/**
 * Reports each change of a rematch, until it is over too.
 * @param {string} id the rematch's
 * @param {AbortSignal} signal
 * @param {(rematch: Parlor.Session) => void} report
 * @param {(refusal: import("../http.js").Refusal) => void} refused
 */
export function followRematch(id, signal, report, refused) {
  const over = new AbortController();
  /** @param {Parlor.Frame} frame */
  const frame = ({ session }) => {
    if (session) report(session);
    if (session?.outcome) over.abort();
  };
  new PlaySocket({ id, signal: AbortSignal.any([signal, over.signal]) }, {}, { frame, refused });
}
