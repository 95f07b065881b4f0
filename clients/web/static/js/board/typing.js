// The box for typing a move, since a game need not list every move that it allows.

import { fill, h, say } from "../dom.js";
import { form } from "../form.js";
import { attempt } from "../http.js";
import { explain } from "../refusals.js";

/** @param {Web.Table<string>} table */
export function typing(table) {
  const input = h("input", {
    name: "move",
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    list: "listed-moves",
    "aria-label": "Move",
    "aria-describedby": "syntax",
  });
  const listed = h("datalist", { id: "listed-moves" });
  const send = h("button", "button gold", "Play");
  const syntax = h("p", { id: "syntax" });
  const summary = h("summary", {}, "Type a move");
  const element = h("details", { class: "typing", ontoggle }, summary, form("row", play, input, send), listed, syntax);
  let sent = "";

  function play() {
    sent = input.value;
    return table.act(sent, send);
  }

  function ontoggle() {
    if (!element.open) return;
    if (document.activeElement === summary) input.focus();
    if (syntax.firstChild) return;
    attempt(
      async () => say(syntax, await table.syntax()),
      (refusal) => table.refuse(explain(refusal)),
    );
  }

  return {
    element,
    /**
     * @param {Parlor.Move[]} suggestions moves that have no button
     * @param {boolean} needed the player has a move to make that the board does not offer
     */
    draw(suggestions, needed) {
      // A move that was typed for the last position is not offered for this one.
      if (input.value === sent) input.value = "";
      sent = "";
      fill(listed, ...suggestions.map(({ text }) => h("option", { value: text })));
      element.open ||= needed;
    },
  };
}
