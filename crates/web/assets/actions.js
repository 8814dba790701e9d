// Posts forms and boxes to the API, and says what came of it.

import { refresh } from "./live.js";

const TOAST_MS = 10_000;

/** @typedef {Record<string, unknown>} Body */
/** @typedef {{ message?: string, error?: string, version?: string, revision?: string }} Answer */

const toast = /** @type {HTMLElement} */ (document.getElementById("toast"));
const undo = /** @type {HTMLElement} */ (document.getElementById("toast-undo"));
/** @type {ReturnType<typeof setTimeout> | undefined} */
let fading;
/** Additions go out one by one, so that they keep their order. */
let additions = Promise.resolve();

/**
 * Gives whether it was done. A refusal is shown until it is closed.
 * @param {string} url
 * @param {Body} body
 */
async function post(url, body) {
  /** @type {Answer} */
  let answer = { error: "scratchpad serve does not answer. Is it still running?" };
  let isDone = false;
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    [answer, isDone] = [await response.json(), response.ok];
  } catch {}
  const { message, error, version, revision } = answer;
  const [post, fixed] = revision
    ? [url, { ...body, revision, done: !body.done }]
    : ["/api/v1/facts/undo", { version }];
  Object.assign(undo.dataset, { post, fixed: JSON.stringify(fixed) });
  undo.hidden = !version && !revision;
  toast.className = isDone ? "done" : "refused";
  toast.firstElementChild?.replaceChildren(message ?? error ?? "");
  clearTimeout(fading);
  if (isDone) fading = setTimeout(close, TOAST_MS);
  return isDone;
}

function close() {
  toast.className = "";
  toast.firstElementChild?.replaceChildren();
}

/**
 * One request at a time for each form or box.
 * @param {HTMLElement} source has the part of the body that is not typed, as `data-fixed`
 * @param {string} url
 * @param {Body} fields
 * @param {(isDone: boolean) => void} [settle] is called before the page is brought up to date
 */
async function change(source, url, fields, settle) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  const isDone = await post(url, { ...JSON.parse(source.dataset.fixed ?? "{}"), ...fields });
  settle?.(isDone);
  await refresh(source);
  source.ariaBusy = null;
}

/**
 * The field is emptied at once, for the next line, and gets its text back if that is refused.
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} field
 * @param {boolean} isTask
 */
function add(form, field, isTask) {
  const typed = field.value;
  const text = isTask
    ? typed.replace(/^([ \t]*)(?:[-*+] (?:\[.\] )?)?(?=\S)/gm, "$1- [ ] ")
    : typed;
  const body = { ...Object.fromEntries(new FormData(form)), [field.name]: text };
  field.value = "";
  additions = additions.then(async () => {
    const isDone = await post(form.action, body);
    const current = document.getElementById(field.id);
    if (!isDone && current instanceof HTMLTextAreaElement) {
      current.value = [typed, current.value].filter(Boolean).join("\n");
    }
    refresh();
  });
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  const field = form.querySelector("[data-adds]");
  if (field instanceof HTMLTextAreaElement)
    return add(form, field, event.submitter?.id === "add-task");
  const typed = Object.fromEntries(new FormData(form));
  change(form, form.action, typed, (isDone) => {
    const isUntouched = [...new FormData(form)].every(([name, value]) => typed[name] === value);
    if (isDone && isUntouched) form.reset();
  });
});

addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof HTMLElement)) return;
  // By the second click of a double click, another item has moved under the pointer.
  const isRepeat = event.detail > 1 && target.closest("[data-post], [method=post] button, label");
  if (isRepeat || target.ariaBusy) {
    event.preventDefault();
  } else if (target.id === "toast-close") {
    close();
  } else if (target instanceof HTMLInputElement && target.dataset.post) {
    change(target, target.dataset.post, { [target.name]: target.checked }, (isDone) => {
      if (!isDone) target.checked = target.defaultChecked;
    });
  } else if (target.dataset.post) {
    change(target, target.dataset.post, {});
  }
});

// A filter takes effect at once, and the fragment gives it the focus again.
addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.name !== "source" || !target.form) return;
  target.form.action = `/search#${target.id}`;
  target.form.requestSubmit();
});
