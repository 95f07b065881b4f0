// The form for a new session: who plays, the game's settings, and the table's.

import { createSession, listGames } from "../api.js";
import { h, say } from "../dom.js";
import { checkField, durationField, fields, fieldset, form, refusalNote, selectField, textField } from "../form.js";
import { art, botPauseOf, moduleOf } from "../games/index.js";
import { asGuest } from "../guest.js";
import { attempt } from "../http.js";
import { explain } from "../refusals.js";
import { go, setTitle } from "../router.js";
import { seatsEditor } from "../seats-editor.js";
import { browser, keep } from "../storage.js";
import { seconds } from "../words.js";
import { notFoundPage, withApiKey } from "./problems.js";

/** @type {import("../router.js").Page} */
export async function setupPage(signal, id) {
  const game = (await listGames(signal)).find((candidate) => candidate.id === id);
  const module = moduleOf(id);
  if (!game) return notFoundPage();
  setTitle(game.title);

  const settings = module.settings(game.defaultConfig[module.key], signal);
  const seats = seatsEditor(game, () => [...game.bots, ...(settings.bots?.() ?? [])], settings.opponent);
  settings.element.addEventListener("change", seats.refresh);
  const turnLimit = durationField("turnLimit", "Seconds a move", undefined, { placeholder: "No limit" });
  const timeBank = durationField("timeBank", "Time bank, s", undefined, { placeholder: "No limit" });
  const increment = durationField("increment", "Increment, s", undefined, { placeholder: "None" });
  const botPause = durationField("botPause", "Bots wait, s", seconds(botPauseOf(game)) || undefined, { placeholder: "No pause" });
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
    const request = {
      config: { [module.key]: settings.read() },
      seats: seats.read(),
      turnLimit: turnLimit.read(),
      timeBank: timeBank.read(),
      increment: increment.read(),
      onTimeout: (turnLimit.read() ?? timeBank.read()) && onTimeout.read(),
      botPause: botPause.read(),
      hints: hints.read() || undefined,
      seed: seed.read() || undefined,
      listed: listed.read() || undefined,
    };
    return showingRefusal(refusal, () => startGame(request, signal));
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
      fieldset("Clock", fields(turnLimit, timeBank, increment, onTimeout)),
      fieldset("Table", fields(botPause, hints, seed), listed.element),
      h("div", "submit", refusal, h("button", "button primary large", "Start the game")),
    ),
  );
}

/**
 * Creates a session and goes to its table.
 * @param {Parlor.CreateSessionRequest} request
 * @param {AbortSignal} signal
 */
export async function startGame(request, signal) {
  const people = request.seats?.filter((seat) => !seat.bot) ?? [];
  const presence = people.some((seat) => seat.open) || undefined;
  const body = { ...request, presence, rotateSeats: people.length > 1 || undefined };
  /** @param {import("../guest.js").Guest} [guest] */
  const create = (guest) => withApiKey((apiKey) => createSession(body, { apiKey, token: guest?.token, signal }));
  // The guest is one person. Several at one screen each get a seat's own token.
  const alone = people.filter((seat) => !seat.open).length === 1;
  const { session, tokens } = await (alone ? asGuest(create, signal) : create());
  const player = session.seats[session.you - 1]?.playerId;
  if (player) keep(session.id, { player });
  for (const { seat, token } of tokens) keep(session.id, { tokens: { [seat]: token } });
  const name = request.seats?.find((seat) => "name" in seat)?.name;
  // With several people at the screen, the first seat may be a friend's.
  if (name !== undefined && (alone || !browser.get("name", ""))) browser.set("name", name);
  go(`/sessions/${session.id}`);
}

/**
 * Runs a form's task, and shows its refusal by the labels of that form.
 * @param {HTMLElement} note
 * @param {() => Promise<unknown>} task
 */
export function showingRefusal(note, task) {
  say(note, "");
  return attempt(task, (refusal) => say(note, explain(refusal, { form: note.closest("form") ?? undefined })));
}
