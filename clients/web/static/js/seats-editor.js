// The part of the form for a new session that says who plays.

import { button, fill, h, say, set, times } from "./dom.js";
import { options } from "./form.js";
import { icon } from "./icons.js";
import { browser } from "./storage.js";

/** @import { Choices } from "./form.js" */

/**
 * @param {Parlor.Game} game
 * @returns {Parlor.SeatRequest[]}
 */
export const defaultSeats = (game) =>
  times(game.defaultSeats, (i) => (i === 0 ? { name: browser.get("name", "") } : { bot: game.defaultBot }));

/**
 * @param {Parlor.Game} game
 * @param {() => Parlor.Bot[]} bots each the same object at every call, even if it is renamed
 * @param {string} [opponent] a bot to seat in place of the game's default
 */
export function seatsEditor(game, bots, opponent = game.defaultBot) {
  const rows = defaultSeats({ ...game, defaultBot: opponent }).map(seatRow);
  const list = h("ol", "seat-rows");
  const add = button(
    [icon("plus"), "Add a seat"],
    () => {
      rows.push(seatRow({ bot: game.defaultBot }));
      list.append(rows[rows.length - 1].element);
      refresh();
    },
    { class: "button small" },
  );

  /** @param {Parlor.SeatRequest} seat */
  function seatRow(seat) {
    const picked = { bot: bots().find((bot) => bot.name === seat.bot) };
    const onchange = () => {
      picked.bot = bots().find((bot) => `bot:${bot.name}` === who.value);
      refresh();
    };
    /** @type {HTMLSelectElement} */
    const who = h("select", { required: true, onchange }, ...options([["here", ""]]));
    const name = h("input", { value: seat.name, autocomplete: "nickname" });
    const note = h("span", "muted");
    const remove = button(
      icon("close"),
      () => {
        rows
          .splice(
            rows.findIndex((row) => row.who === who),
            1,
          )[0]
          .element.remove();
        refresh();
        add.focus();
      },
      { class: "button quiet square" },
    );
    const token = h("span", { class: "token", "aria-hidden": "true" });
    return { element: h("li", {}, token, who, name, note, remove), token, who, name, note, remove, picked };
  }

  function refresh() {
    /** @type {Choices} */
    const choices = [
      ["here", "Person at this screen"],
      ["open", "Person you invite"],
    ];
    for (const bot of bots()) choices.push([`bot:${bot.name}`, `Bot: ${bot.name}`]);
    rows.forEach(({ element, token, who, name, note, remove, picked }, i) => {
      // A seat follows its bot through a new name. If the bot is removed, the player must choose again.
      const { bot } = picked;
      const chosen = !bot ? who.value : bots().includes(bot) ? `bot:${bot.name}` : "";
      fill(who, ...options(chosen ? choices : [["", "Choose a player"], ...choices], chosen));
      say(token, `${i + 1}`);
      set(element, { "data-seat": i + 1 });
      set(who, { name: `seat${i + 1}`, "aria-label": `Seat ${i + 1}` });
      set(name, {
        name: `name${i + 1}`,
        "aria-label": `Name in seat ${i + 1}`,
        placeholder: `Player ${i + 1}`,
        hidden: chosen !== "here",
      });
      set(remove, { "aria-label": `Remove seat ${i + 1}`, hidden: rows.length <= game.minSeats });
      note.hidden = chosen === "here" || !chosen;
      say(note, bot?.description ?? "You get a link to send.");
    });
    add.hidden = rows.length >= game.maxSeats;
  }

  /** @returns {Parlor.SeatRequest[]} */
  const read = () =>
    rows.map(({ who, name }) => {
      if (who.value === "here") return { name: name.value.trim() };
      return who.value === "open" ? { open: true } : { bot: who.value.slice("bot:".length) };
    });

  list.append(...rows.map((row) => row.element));
  refresh();
  return { element: h("div", "stack", list, add), read, refresh };
}
