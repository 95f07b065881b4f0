// Looks out for the rematch of a finished game.
//
// It polls. A browser opens only six HTTP/1.1 connections to a server, so if finished tables held
// streams, a few forgotten tabs would stop every other call.

import { getSession } from "../api.js";
import { sleep } from "../dom.js";
import { isEmpty } from "./wording.js";

const pollEvery = 1500;

/**
 * Reports the rematch, once there is one, until it is over too.
 * @param {Parlor.Session} session
 * @param {AbortSignal} signal
 * @param {(rematch: Parlor.Session) => void} report
 */
export async function followRematch({ id, nextSessionId, seats, ranked }, signal, report) {
  if (ranked) return;
  if (!nextSessionId && seats.some(isEmpty)) return;
  if (!nextSessionId && seats.filter((seat) => !seat.bot).length < 2) return;
  for (let next = nextSessionId; !signal.aborted; await sleep(pollEvery, signal)) {
    if (document.hidden) continue;
    next ||= (await getSession({ id, signal })).nextSessionId;
    if (!next) continue;
    const rematch = await getSession({ id: next, signal });
    report(rematch);
    if (rematch.outcome) return;
  }
}
