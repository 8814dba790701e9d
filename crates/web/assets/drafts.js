// What the person has typed or chosen and not yet saved: it outlasts updates and reloads.

import { load, store } from "./stored.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio], [type=hidden])";

/**
 * Forms whose draft is of a value that someone else has changed since. They keep their old
 * `data-fixed`, so that the server refuses them once and nothing unseen is overwritten.
 * @type {WeakSet<HTMLFormElement>}
 */
export const outdated = new WeakSet();

/** @param {ParentNode} root */
export function fieldsIn(root) {
  return /** @type {Field[]} */ ([...root.querySelectorAll(FIELDS)]);
}

/** @param {Field} field */
export function defaultOf(field) {
  if (!(field instanceof HTMLSelectElement)) return field.defaultValue;
  return ([...field.options].find((it) => it.defaultSelected) ?? field.options[0])?.value ?? "";
}

/** @param {Field} field */
export function isDraft(field) {
  return field.value !== defaultOf(field);
}

/** @param {Field} field */
export function isTyped(field) {
  return isDraft(field) && !(field instanceof HTMLSelectElement);
}

/**
 * A choice that is no longer offered must not turn into another one unseen.
 * @param {HTMLSelectElement} select
 * @param {string} value
 * @param {string} label
 */
function keepChoice(select, value, label) {
  if (select.value !== value) select.value = value;
  const isGone = select.selectedIndex < 0;
  if (isGone) select.add(new Option(label.replace(/( \(gone\))?$/, " (gone)"), value, false, true));
  select.setCustomValidity(isGone ? "This is no longer there. Choose again." : "");
}

/**
 * Call it before `part` is updated, and what it gives afterwards.
 * @param {Element} part
 */
export function spareDrafts(part) {
  const before = fieldsIn(part).map((field) => ({
    field,
    value: field.value,
    from: defaultOf(field),
    label: field instanceof HTMLSelectElement ? (field.selectedOptions[0]?.text ?? "") : "",
    fixed: field.form?.dataset.fixed,
  }));
  return () => {
    for (const { field, value, from, label, fixed } of before) {
      const { form } = field;
      if (value === from) {
        if (isDraft(field)) field.value = defaultOf(field);
        continue;
      }
      if (field instanceof HTMLSelectElement) keepChoice(field, value, label);
      if (!form || !isDraft(field)) continue;
      // While a form is busy, the change is its own.
      if (defaultOf(field) !== from && !form.ariaBusy) outdated.add(form);
      if (fixed && outdated.has(form)) form.dataset.fixed = fixed;
    }
  };
}

/**
 * A line that is still to be added follows the person from day to day, within its project.
 * @param {HTMLFormElement} form
 */
export function keyOf(form) {
  const first = form.querySelector("[data-adds]")?.id;
  if (first) return `draft ${first} ${JSON.parse(form.dataset.fixed ?? "{}").project ?? ""}`;
  return `draft ${form.getAttribute("action")} ${fieldsIn(form)[0]?.name}`;
}

/** @param {HTMLFormElement} form */
export function storeDraft(form) {
  const drafts = fieldsIn(form).filter(isDraft);
  const isWorthKeeping = form.querySelector("[data-adds]") ? drafts.some(isTyped) : drafts[0];
  const fields = drafts.map((it) => ({ name: it.name, value: it.value, from: defaultOf(it) }));
  const draft = { fields, fixed: form.dataset.fixed, isOutdated: outdated.has(form) };
  store(keyOf(form), isWorthKeeping ? draft : null);
}

/** @param {HTMLFormElement} form */
function restoreDraft(form) {
  const draft = load(keyOf(form));
  for (const { name, value, from } of draft?.fields ?? []) {
    const field = fieldsIn(form).find((field) => field.name === name);
    if (!field) continue;
    if (field instanceof HTMLSelectElement) keepChoice(field, value, value);
    else field.value = value;
    if (isDraft(field) && (draft.isOutdated || defaultOf(field) !== from)) {
      outdated.add(form);
      form.dataset.fixed = draft.fixed;
    }
  }
}

addEventListener("input", ({ target }) => {
  if (target instanceof HTMLSelectElement) target.setCustomValidity("");
  const form = target instanceof Element ? target.closest("form") : null;
  if (form?.method === "post") storeDraft(form);
});

for (const form of document.forms) {
  if (form.method === "post") restoreDraft(form);
}
