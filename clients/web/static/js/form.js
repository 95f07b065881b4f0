// Form controls. None of them knows a limit: the server judges, and its refusal is shown.

import { h, oneAtATime } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * @template T
 * @typedef {{element: HTMLElement, read(): T}} Field
 */

/** @typedef {[value: string, label: string][]} Choices */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const labelled = (label, control) => h("label", "field", h("span", {}, label), control);

/** @param {...(Field<unknown> | HTMLElement)} members */
export const fields = (...members) =>
  h("div", "fields", ...members.map((member) => (member instanceof HTMLElement ? member : member.element)));

/**
 * @param {string} legend
 * @param {...Child} children
 */
export const fieldset = (legend, ...children) => h("fieldset", {}, h("legend", {}, legend), ...children);

/**
 * @param {string} name
 * @param {string} label
 * @param {string} value
 * @param {Attributes} [attributes]
 * @returns {Field<string>}
 */
export function textField(name, label, value, attributes) {
  const input = h("input", { name, value, autocomplete: "off", ...attributes });
  return { element: labelled(label, input), read: () => input.value.trim() };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {number | undefined} value
 * @param {Attributes} [attributes]
 * @returns {Field<number | undefined>} undefined when left empty, which asks for the default
 */
export function numberField(name, label, value, attributes) {
  const input = h("input", { type: "number", name, value, ...attributes });
  return { element: labelled(label, input), read: () => (input.value === "" ? undefined : input.valueAsNumber) };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {number | undefined} value in seconds
 * @param {Attributes} [attributes]
 * @returns {Field<string | undefined>}
 */
export function durationField(name, label, value, attributes) {
  const { element, read } = numberField(name, label, value, { step: "any", ...attributes });
  return {
    element,
    read: () =>
      read()
        ?.toFixed(3)
        .replace(/\.?0*$/, "s"),
  };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {boolean} checked
 * @returns {Field<boolean>}
 */
export function checkField(name, label, checked) {
  const input = h("input", { type: "checkbox", name, checked });
  return { element: h("label", "check", input, label), read: () => input.checked };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Choices} choices
 * @param {string} [chosen] the first by default
 * @returns {Field<string>}
 */
export function selectField(name, label, choices, chosen) {
  const select = h("select", { name }, ...options(choices, chosen));
  return { element: labelled(label, select), read: () => select.value };
}

/**
 * @param {Choices} choices
 * @param {string} [chosen]
 */
export const options = (choices, chosen) =>
  choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));

/**
 * A few choices side by side.
 * @param {string} name
 * @param {string} label
 * @param {Choices} choices
 * @param {string} chosen
 * @returns {Field<string>}
 */
export function segmentedField(name, label, choices, chosen) {
  const radios = choices.map(([value]) => h("input", { type: "radio", name, value, checked: value === chosen }));
  const labels = choices.map(([, text], i) => h("label", {}, radios[i], text));
  return {
    element: h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, ...labels),
    read: () => radios.find((radio) => radio.checked)?.value ?? chosen,
  };
}

/**
 * Reads each field into a property of the same name.
 * @param {Record<string, Field<unknown>>} named
 */
export const readAll = (named) => Object.fromEntries(Object.entries(named).map(([name, f]) => [name, f.read()]));

/**
 * A form that takes one submission at a time. Only the fields in view must be valid: a hidden one is
 * not sent, and the browser's own check would stop at it without a word.
 * @param {string} className
 * @param {() => Promise<unknown>} submit
 * @param {...Child} children
 */
export function form(className, submit, ...children) {
  const send = oneAtATime(submit);
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const controls = /** @type {NodeListOf<HTMLInputElement>} */ (element.querySelectorAll("input, select"));
    return [...controls].every((control) => !control.checkVisibility() || control.reportValidity()) && send();
  };
  /** @type {HTMLFormElement} */
  const element = h("form", { class: className, novalidate: true, onsubmit }, ...children);
  return element;
}

/** A place for the server's refusal. It takes no room while empty. */
export const refusalNote = () => h("p", { class: "refusal", role: "alert" });
