// What outlives a reload. It is kept for this tab only: another pad may be served on the same port later.

/** @param {string} key */
export function load(key) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null");
}

/**
 * @param {string} key
 * @param {unknown} value null to keep nothing
 */
export function store(key, value) {
  try {
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full, and an older draft must not come back in this one's place.
    sessionStorage.removeItem(key);
  }
}
