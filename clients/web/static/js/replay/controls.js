// The slider, buttons and keys that move through a replay.

import { button, h, say, set } from "../dom.js";
import { expectSecondClick, hasModifier } from "../presses.js";

/**
 * @param {object} replay
 * @param {() => number} replay.version the one that was last asked for
 * @param {(version: number) => void} replay.seek
 * @param {(direction: 1 | -1) => void} replay.seekFault
 * @param {() => void} replay.leave
 * @param {AbortSignal} signal
 */
export function controls({ version, seek, seekFault, leave }, signal) {
  const commands = [
    { name: "first", label: "First step", sign: "«", keys: "Home", run: () => seek(1) },
    { name: "previous-fault", label: "Previous mistake", sign: "‹?", keys: "Shift+ArrowLeft", run: () => seekFault(-1) },
    { name: "previous", label: "Previous step", sign: "‹", keys: "ArrowLeft", run: () => seek(version() - 1) },
    { name: "next", label: "Next step", sign: "›", keys: "ArrowRight", run: () => seek(version() + 1) },
    { name: "next-fault", label: "Next mistake", sign: "?›", keys: "Shift+ArrowRight", run: () => seekFault(1) },
    { name: "last", label: "Last step", sign: "»", keys: "End", run: () => seek(Infinity) },
  ];
  const buttons = commands.map(({ name, label, sign, keys, run }) => {
    const press = () => {
      expectSecondClick();
      run();
    };
    const title = `${label} (${keys.replace("ArrowLeft", "←").replace("ArrowRight", "→")})`;
    return button(sign, press, { name, title, "aria-label": label, "aria-keyshortcuts": keys });
  });
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", name: "step", min: 1, oninput: () => seek(slider.valueAsNumber) });
  const counter = h("span", "muted");

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    // A board that has the focus uses the arrows itself.
    if (hasModifier(event) || event.defaultPrevented) return;
    if (event.key === "Escape" && !event.repeat) return leave();
    const command = commands.find(({ keys }) => keys === (event.shiftKey ? "Shift+" : "") + event.key);
    if (!command) return;
    event.preventDefault();
    command.run();
  }
  addEventListener("keydown", onKey, { signal });

  return {
    element: h("div", "transport", h("div", "row", ...buttons, counter), slider),
    /** @param {number} last */
    draw(last) {
      const place = `${version().toLocaleString("en")} of ${last.toLocaleString("en")}`;
      set(slider, { max: last, "aria-label": "Step", "aria-valuetext": place });
      slider.valueAsNumber = version();
      say(counter, place);
    },
  };
}
