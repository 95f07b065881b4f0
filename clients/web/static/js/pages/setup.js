// The form for a new session: who plays, the game's settings, and the table's.

import { createSession, listGames } from "../api.js";
import { button, fill, h, say, set, times } from "../dom.js";
import {
  checkField,
  durationField,
  fields,
  fieldset,
  form,
  options,
  refusalNote,
  selectField,
  textField,
} from "../form.js";
import { art, games } from "../games/index.js";
import { attempt } from "../http.js";
import { icon } from "../icons.js";
import { go, setTitle } from "../router.js";
import { browser, keepSeat } from "../storage.js";
import { notFoundPage, undrawablePage, withApiKey } from "./problems.js";

/** @import { Choices } from "../form.js" */

/** @type {import("../router.js").Page} */
export async function setupPage(signal, id) {
  const game = (await listGames(signal)).find((candidate) => candidate.id === id);
  const module = games.get(id);
  if (!game) return notFoundPage();
  if (!module) return undrawablePage(game.title);
  setTitle(game.title);

  const settings = module.settings(game.defaultConfig[module.key], signal);
  const seats = seatsEditor(game, () => [...game.bots, ...(settings.bots?.() ?? [])]);
  settings.element.addEventListener("change", seats.refresh);
  const turnLimit = durationField("turnLimit", "Seconds a move", undefined, { placeholder: "No clock" });
  const onTimeout = selectField("onTimeout", "Out of time", [
    ["FORFEIT", "Lose the game"],
    ["AUTOPLAY", "Move at random"],
  ]);
  const hints = selectField("hints", "Hints", [
    ["", "If playing alone"],
    ["ALLOWED", "Allowed"],
    ["FORBIDDEN", "Forbidden"],
  ]);
  const seed = textField("seed", "Seed", "", { placeholder: "Random" });
  const listed = checkField("listed", "List this game in the lobby", false);
  const refusal = refusalNote();

  const start = () => {
    const table = seats.read();
    const name = table.find((seat) => "name" in seat)?.name;
    if (name !== undefined) browser.set("name", name);
    const request = {
      config: { [module.key]: settings.read() },
      seats: table,
      turnLimit: turnLimit.read(),
      onTimeout: turnLimit.read() && onTimeout.read(),
      hints: hints.read() || undefined,
      seed: seed.read() || undefined,
      listed: listed.read() || undefined,
    };
    return startGame(request, refusal, signal);
  };

  return h(
    "div",
    "setup",
    h("section", "about", art(id), h("h1", {}, game.title), h("p", "muted", game.rules)),
    form(
      "panel",
      start,
      fieldset("Players", seats.element),
      fieldset("Game", settings.element),
      fieldset("Table", fields(turnLimit, onTimeout, hints, seed), listed.element),
      h("div", "submit", refusal, h("button", "button primary large", "Start the game")),
    ),
  );
}

/**
 * Creates a session and goes to its table.
 * @param {Parlor.CreateSessionRequest} request
 * @param {HTMLElement} refusal where to show why not
 * @param {AbortSignal} signal
 */
export function startGame(request, refusal, signal) {
  const create = async () => {
    say(refusal, "");
    const { session, tokens } = await withApiKey((key) => createSession(request, key, signal));
    for (const { seat, token } of tokens) keepSeat(session.id, seat, token);
    go(`/sessions/${session.id}`);
  };
  return attempt(create, ({ message }) => say(refusal, message));
}

/**
 * @param {Parlor.Game} game
 * @returns {Parlor.SeatRequest[]}
 */
export const defaultSeats = (game) =>
  times(game.defaultSeats, (i) => (i === 0 ? { name: browser.get("name", "") } : { bot: game.defaultBot }));

/**
 * @param {Parlor.Game} game
 * @param {() => Parlor.Bot[]} bots
 */
function seatsEditor(game, bots) {
  const rows = defaultSeats(game).map(seatRow);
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
    const who = h("select", { onchange: () => refresh() }, ...options([[seat.bot ? `bot:${seat.bot}` : "here", ""]]));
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
    return { element: h("li", {}, token, who, name, note, remove), token, who, name, note, remove };
  }

  function refresh() {
    /** @type {Choices} */
    const choices = [
      ["here", "Person at this screen"],
      ["open", "Person you invite"],
    ];
    for (const bot of bots()) choices.push([`bot:${bot.name}`, `Bot: ${bot.name}`]);
    rows.forEach(({ element, token, who, name, note, remove }, i) => {
      const chosen = choices.some(([value]) => value === who.value) ? who.value : `bot:${game.defaultBot}`;
      fill(who, ...options(choices, chosen));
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
      note.hidden = chosen === "here";
      say(note, bots().find((bot) => `bot:${bot.name}` === chosen)?.description ?? "You get a link to send.");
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
