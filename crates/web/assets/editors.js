// Correcting a day: one line where it stands, or all of it as markdown. The editor is no live part,
// so no update touches it.

import { fixedOf, OFFLINE, post } from "./api.js";
import { refresh } from "./live.js";
import { byId, showToast } from "./notices.js";
import { load, ROOT, store } from "./stored.js";

/**
 * @typedef {object} Editing
 * @property {string} api the address of the day
 * @property {string} opener the id of the button that opened it
 * @property {string} key with it, a save that is repeated after a reload changes nothing more
 * @property {string} [from] the page's path before it was held on this day
 * @property {string} base the text that it started from
 * @property {string} [project] the part of the day that the line stood in
 * @property {import("./api.js").Body} [line] which line it is, unless it is the whole day
 */

const form = /** @type {HTMLFormElement} */ (byId("editor"));
const field = /** @type {HTMLTextAreaElement} */ (byId("editor-text"));
/** @type {Editing | undefined} */
let editing;

function dayApi() {
  return byId("day").dataset.api ?? "";
}

function handles() {
  return /** @type {HTMLElement[]} */ ([...byId("day").querySelectorAll(".handle")]);
}

/**
 * The button of the line that is being edited. Of equal lines, only one in the same spot is it.
 * @param {Editing} editing
 */
function handleOf({ line }) {
  if (!line) return undefined;
  return handles().find((handle) => {
    const { old, among, spot } = fixedOf(handle);
    return old === line.old && (spot === line.spot || (among === 1 && line.among === 1));
  });
}

/** @param {string} path */
function showAt(path) {
  history.replaceState(history.state, "", ROOT + path + location.search + location.hash);
}

function storeEditing() {
  if (!editing) return;
  const isChanged = field.value !== editing.base;
  store(`editor ${editing.api}`, isChanged ? { editing, text: field.value } : null);
}

/** A line's editor lies over the line, and follows it. */
function place() {
  if (!editing) return;
  const handle = handleOf(editing);
  if (!form.ariaBusy) form.classList.toggle("gone", editing.line !== undefined && !handle);
  // The lines around it may change one by one.
  if (handle) editing.line = fixedOf(handle);
  const top = handle?.getBoundingClientRect().top;
  const sheet = form.parentElement?.getBoundingClientRect().top ?? 0;
  if (top !== undefined) form.style.top = `${top - sheet}px`;
}

/**
 * @param {Editing} what
 * @param {string} text
 */
function open(what, text) {
  const from = editing?.from;
  editing = what;
  // Today's page would go on to the next day, while the editor saves to this one.
  editing.from ??= from ?? location.pathname.slice(ROOT.length);
  showAt(`/day/${what.api.split("/").pop()}`);
  form.hidden = false;
  form.className = what.line ? "row of-line" : "row of-day";
  field.ariaLabel = what.line ? "The line" : "The day as markdown";
  field.toggleAttribute("data-long", !what.line);
  field.value = text;
  place();
  field.focus();
}

/** Gives the id of its opener, if the focus is now to go back there. */
function close() {
  if (!editing) return;
  const { api, opener, from } = editing;
  const hadFocus = form.contains(document.activeElement);
  store(`editor ${api}`, null);
  editing = undefined;
  if (from) showAt(from);
  refresh();
  form.hidden = true;
  form.className = "";
  return hadFocus ? opener : undefined;
}

function cancel() {
  document.getElementById(close() ?? "")?.focus();
}

/** @param {HTMLElement} opener */
async function start(opener) {
  const [api, key] = [dayApi(), crypto.randomUUID()];
  if (editing && field.value !== editing.base) {
    showToast("warned", "Save or cancel the edit that is open first.");
    field.focus();
  } else if (opener.dataset.fixed) {
    const line = fixedOf(opener);
    const [base, { project }] = [String(line.old), opener.dataset];
    open({ api, key, opener: opener.id, base, line, project }, base);
  } else {
    const answer = await fetch(`${ROOT}${api}/text`).then(
      (response) => response.json(),
      () => ({ error: OFFLINE }),
    );
    if (answer.error) showToast("refused", answer.error);
    else open({ api, key, opener: opener.id, base: answer.content }, answer.content);
  }
}

/**
 * @param {Editing} editing
 * @param {string} content
 */
function request({ api, key, base, line, project }, content) {
  if (!line) return post(`${api}/edit`, { base, content, key });
  if (form.classList.contains("gone")) {
    return post(`${api}/append`, { content, project, key, undoable: true });
  }
  return post(`${api}/edit-line`, { ...line, content, key });
}

/** @param {string} content */
async function save(content) {
  if (!editing || form.ariaBusy) return;
  const what = editing;
  const index = handles().findIndex(({ id }) => id === what.opener);
  form.ariaBusy = "true";
  field.readOnly = true;
  const { isDone } = await request(what, content);
  if (isDone) store(`editor ${what.api}`, null);
  await refresh();
  form.ariaBusy = null;
  field.readOnly = false;
  if (editing !== what) return;
  if (!isDone) {
    place();
  } else if (close()) {
    const successor = document.getElementById(what.opener) ?? handles()[index] ?? byId("edit-day");
    successor.focus({ preventScroll: true });
  }
}

if (form) {
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.matches(".handle, #edit-day")) start(target);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(event.submitter?.id === "editor-remove" ? "" : field.value);
  });
  byId("editor-cancel").addEventListener("click", cancel);
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if (key !== "Escape" || isComposing) return;
    if (field.value === editing?.base) cancel();
    else showToast("warned", "Your changes are not saved. Cancel discards them.");
  });
  field.addEventListener("input", storeEditing);
  addEventListener("updated", place);
  addEventListener("resize", place);
  const stored = load(`editor ${dayApi()}`);
  if (stored) open(stored.editing, stored.text);
}
