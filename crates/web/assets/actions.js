// Posts forms and boxes to the API, and says what came of it.

import { refresh } from "./live.js";

const TOAST_MS = 6000;

/** @typedef {{ message?: string, error?: string, version?: string }} Answer */

const toast = /** @type {HTMLElement} */ (document.getElementById("toast"));
const undo = /** @type {HTMLElement} */ (document.getElementById("toast-undo"));
/** @type {ReturnType<typeof setTimeout> | undefined} */
let fading;

/**
 * A refusal stays until it is closed.
 * @param {boolean} isDone
 * @param {Answer} answer
 */
function tell(isDone, { message, error, version }) {
  clearTimeout(fading);
  toast.hidden = false;
  toast.classList.toggle("refused", !isDone);
  toast.firstElementChild?.replaceChildren(message ?? error ?? "");
  undo.hidden = !version;
  undo.dataset.fixed = JSON.stringify({ version });
  if (isDone) fading = setTimeout(close, TOAST_MS);
}

function close() {
  toast.hidden = true;
}

/**
 * @param {HTMLElement} source has the part of the body that is not typed, as `data-fixed`
 * @param {string} url
 * @param {Record<string, unknown>} fields
 * @param {(isDone: boolean) => void} settle is called before the page is brought up to date
 */
async function post(source, url, fields, settle) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  let isDone = false;
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ ...JSON.parse(source.dataset.fixed ?? "{}"), ...fields }),
    });
    isDone = response.ok;
    tell(isDone, await response.json());
  } catch {
    tell(false, { error: "scratchpad serve does not answer. Is it still running?" });
  }
  settle(isDone);
  await refresh({ evenInUse: true });
  source.ariaBusy = null;
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  const typed = Object.fromEntries(new FormData(form));
  const prefix = event.submitter?.dataset.prefix;
  const fields = prefix ? { ...typed, content: prefix + typed.content } : typed;
  post(form, form.action, fields, (isDone) => {
    // What was typed while the request was under way is the next line, and stays.
    const isUntouched = [...new FormData(form)].every(([name, value]) => typed[name] === value);
    if (isDone && isUntouched) form.reset();
  });
});

addEventListener("click", (event) => {
  const { target } = event;
  if (target === undo) {
    post(undo, "/api/v1/facts/undo", {}, () => {});
  } else if (target === document.getElementById("toast-close")) {
    close();
  } else if (target instanceof HTMLInputElement && target.dataset.post) {
    if (target.ariaBusy) event.preventDefault();
    post(target, target.dataset.post, { [target.name]: target.checked }, (isDone) => {
      if (!isDone) target.checked = target.defaultChecked;
    });
  }
});

// A filter takes effect at once.
addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "source") target.form?.requestSubmit();
});
