// The server's story of a step, with the players' names put in.

import { nameOf } from "./wording.js";

/**
 * The sentences of a step, each with the event that it tells of. The only seat at this screen is "you".
 * @param {Parlor.Step} step
 * @param {Parlor.Session} session
 * @param {number[]} held the seats played at this screen
 * @returns {{text: string, event?: Parlor.Event}[]}
 */
export function storyOf({ story, events }, session, held) {
  /** @type {(part: Parlor.Sentence["parts"][0], place: number) => string} */
  const spell = ({ text, seat }, place) => {
    if (!seat) return text;
    if (held.length === 1 && held[0] === seat) return place === 0 ? "You" : "you";
    return nameOf(session, seat);
  };
  return story.map(({ parts, event }) => ({
    text: parts.map(spell).join(""),
    event: event === undefined ? undefined : events[event],
  }));
}
