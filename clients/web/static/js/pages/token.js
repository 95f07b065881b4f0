// Where a player who was handed a token, such as a student, enters it.

import { listSessions } from "../api.js";
import { button, h, say } from "../dom.js";
import { form, refusalNote, textField } from "../form.js";
import { forgetPlayer, isGuest, savedGuest, savePlayer, withGuest } from "../guest.js";
import { attempt } from "../http.js";
import { standingsUrl, urlOf } from "../paths.js";
import { explain } from "../refusals.js";
import { reload, setTitle } from "../router.js";

/** @type {import("../router.js").Page} */
export async function tokenPage(signal) {
  setTitle("Your token");
  const { sessions } = await withGuest((guest) => listSessions({ playerId: guest?.playerId ?? "", pageSize: "1000" }, signal, guest?.token), signal);
  const player = savedGuest();
  return h("section", "problem panel", ...(player && !isGuest(player) ? welcome(player, sessions) : question(signal)));
}

/** @param {AbortSignal} signal */
function question(signal) {
  const field = textField("token", "Token", "", { type: "password", required: true });
  const refusal = refusalNote();
  async function submit() {
    const player = readToken(field.read());
    if (!player) return say(refusal, "That is not a player’s token. Copy all of it; it starts with eyJ.");
    await listSessions({ pageSize: "1" }, signal, player.token); // Only the server can tell whether it is good.
    savePlayer(player);
    await reload();
  }
  const send = () => attempt(submit, (problem) => say(refusal, explain(problem)));
  return [
    h("h1", {}, "Enter your token"),
    h("p", {}, "If you were given a token for a tournament, enter it to see your games and the standings. This browser keeps it."),
    form("row", send, field.element, h("button", "button primary", "Continue")),
    refusal,
  ];
}

/**
 * @param {Parlor.PlayerToken} player
 * @param {Parlor.Session[]} sessions
 */
function welcome(player, sessions) {
  const tournaments = new Map(sessions.filter(({ labels }) => labels.tournament).map(({ labels, game }) => [labels.tournament, game]));
  const links = [...tournaments].map(([name, game]) =>
    h("a", { class: "button primary", href: standingsUrl(game, `tournament:${name}`) }, h("span", {}, "Standings of ", h("bdi", {}, name))),
  );
  const forget = () => {
    forgetPlayer();
    return reload();
  };
  return [
    h("h1", {}, "You are ", h("bdi", {}, player.playerId)),
    ...links,
    h("div", "row", h("a", { class: "button", href: urlOf("/") }, "Your games"), button("Forget the token", forget)),
  ];
}

/**
 * Reads the claims of a token, which may be pasted with the rest of its line in a spreadsheet.
 * @param {string} text
 * @returns {Parlor.PlayerToken | undefined}
 */
function readToken(text) {
  const [token = "", claims = ""] = /eyJ[\w-]*\.([\w-]+)\.[\w-]+/.exec(text) ?? [];
  try {
    const { sub, exp } = JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/")));
    return { playerId: String(sub), token, expireTime: new Date(1000 * exp).toISOString() };
  } catch {
    return undefined;
  }
}
