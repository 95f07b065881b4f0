// The server's story of a step, with the players' names put in.

import { nameOf } from "./wording.js";

/** @typedef {Parlor.Sentence["parts"][number]} Part */

/**
 * The sentences of a step, each with the event that it tells of. The only seat at this screen is "you".
 * @param {Parlor.Step} step
 * @param {Parlor.Session} session
 * @param {number[]} held the seats played at this screen
 * @returns {{text: string, event?: Parlor.Event}[]}
 */
export function storyOf({ story, events }, session, held) {
  /** @type {(part: Part, place: number, parts: Part[]) => string} */
  const spell = ({ text, seat }, place, parts) => {
    if (!seat) return text;
    // "You" would not go with the ending of "Ann's".
    if (held.length !== 1 || held[0] !== seat || /^['’]/.test(parts[place + 1]?.text ?? "")) return nameOf(session, seat);
    return place === 0 || /[.!?] $/.test(parts[place - 1].text) ? "You" : "you";
  };
  return story.map(({ parts, event }) => ({
    text: parts.map(spell).join(""),
    event: event === undefined ? undefined : events[event],
  }));
}
