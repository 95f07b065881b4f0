// Pages for when something stands between a visitor and a game.

import { fill, h } from "../dom.js";
import { form, refusalNote, textField } from "../form.js";
import { Refusal } from "../http.js";
import { urlOf } from "../paths.js";
import { explain } from "../refusals.js";
import { main, setTitle } from "../router.js";
import { tab } from "../storage.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {string} title
 * @param {...Child} children
 */
function problem(title, ...children) {
  setTitle(title);
  const mark = h("img", { src: urlOf("/img/icon.svg"), alt: "", width: 56, height: 56 });
  return h("section", "problem panel", mark, h("h1", {}, title), ...children);
}

const homeLink = () => h("a", { class: "button primary", href: urlOf("/") }, "Choose a game");

export const notFoundPage = () =>
  problem("This link leads nowhere", h("p", {}, "There is no page at this address. Was all of it copied?"), homeLink());

/** @param {Refusal} refusal */
export function refusalPage(refusal) {
  if (refusal.reason !== "SESSION_NOT_FOUND")
    return problem("That did not work", h("p", {}, explain(refusal)), homeLink());
  return problem("There is no such game", h("p", {}, "The link is cut short, or its game was deleted."), homeLink());
}

const keyIsFor = "Its operator has a key for starting games and drawing diagrams. Joining and watching need none.";

/**
 * Makes a call that the operator may have put behind an API key, and asks for the key if so.
 * @template T
 * @param {(apiKey: string) => Promise<T>} call
 * @param {Child} [why] what the key is for
 */
export async function withApiKey(call, why = keyIsFor) {
  for (;;) {
    const key = tab.get("apiKey", "");
    try {
      return await call(key);
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "API_KEY_INVALID")) throw error;
      tab.set("apiKey", await askForKey(why, key && explain(error)));
    }
  }
}

/**
 * Stands in for the present page, which comes back as it was left.
 * @param {Child} why
 * @param {string} complaint about the last key
 * @returns {Promise<string>}
 */
function askForKey(why, complaint) {
  const page = [...main.children];
  const title = document.title;
  const key = textField("apiKey", "API key", "", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    title: "A key has only ASCII letters, digits and signs.",
  });
  const refusal = refusalNote();
  refusal.textContent = complaint;
  return new Promise((resolve) => {
    const submit = async () => {
      fill(main, ...page);
      document.title = title;
      resolve(key.read());
    };
    fill(
      main,
      problem(
        "This server needs an API key",
        h("p", {}, why),
        form("row", submit, key.element, h("button", "button primary", "Continue")),
        refusal,
        h("a", { href: urlOf("/") }, "Back to the lobby"),
      ),
    );
    main.inert = false; // The call may be one that a page waits for.
    main.querySelector("input")?.focus();
  });
}
