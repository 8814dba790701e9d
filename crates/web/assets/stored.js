// What outlives a reload. It is kept for this tab and this pad: another may be served on the same port later.

export const PAD = document.body.dataset.pad ?? "";
/** What goes before each address while the browser is signed in: see root.js. */
export const ROOT = location.pathname.match(/^\/~[^/]+/)?.[0] ?? "";

/** @param {string} key */
export function load(key) {
  return JSON.parse(sessionStorage.getItem(PAD + key) ?? "null");
}

/**
 * @param {string} key
 * @param {unknown} value null to keep nothing
 */
export function store(key, value) {
  try {
    if (value === null) sessionStorage.removeItem(PAD + key);
    else sessionStorage.setItem(PAD + key, JSON.stringify(value));
  } catch {
    // The storage is full, and an older draft must not come back in this one's place.
    sessionStorage.removeItem(PAD + key);
  }
}
