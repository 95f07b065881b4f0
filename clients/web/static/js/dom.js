// Small tools for building pages. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] its class, or what set() takes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  set(element, typeof attributes === "string" ? { class: attributes } : attributes);
  fill(element, ...children);
  return element;
}

/**
 * Sets attributes. "onclick" adds a listener and "--size" sets a CSS variable;
 * false and undefined remove the attribute.
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

/**
 * Sets an element's text unless it is there already, so that a live region does not repeat itself.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes) {
  return h("button", { type: "button", class: "button", onclick, ...attributes }, ...[label].flat());
}

/**
 * A button that copies the text of an element.
 * @param {string} label
 * @param {HTMLElement} source
 * @param {string} [className]
 */
export function copyButton(label, source, className = "button small") {
  const copy = async () => {
    getSelection()?.selectAllChildren(source);
    // navigator.clipboard is missing on plain HTTP, which is how a classroom reaches the server.
    element.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    await sleep(1500);
    element.textContent = label;
  };
  const element = button(label, copy, { class: className, "aria-live": "polite" });
  return element;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} yes
 * @param {AbortSignal} signal withdraws the question
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes, signal) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question" },
    h("h2", { id: "question" }, question),
    h(
      "div",
      "row",
      button("Cancel", () => dialog.close()),
      button(yes, () => dialog.close("yes"), { class: "button danger" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close());
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * @param {() => Promise<unknown>} task
 * @returns {() => Promise<void>} the same, but doing nothing while an earlier call is under way
 */
export function oneAtATime(task) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    await task().finally(() => (busy = false));
  };
}

/**
 * Waits for a time, or until the signal aborts.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} make
 */
export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
