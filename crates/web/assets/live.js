// Keeps the parts marked `data-live` as the server would show them now.

const POLL_MS = 1000;

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/** Each part as the server last gave it, which opening a `details` does not change. */
const known = new Map(partsOf(document).map((part) => [part.id, part.outerHTML]));
let latest = 0;
let isPressing = false;

/** @param {Document} page */
function partsOf(page) {
  return [...page.querySelectorAll("[data-live]")];
}

/**
 * The fields that the person has typed in.
 * @param {Element} part
 * @returns {Field[]}
 */
function draftsIn(part) {
  const typed = [...part.querySelectorAll("input"), ...part.querySelectorAll("textarea")].filter(
    (field) => field.type !== "checkbox" && field.value !== field.defaultValue,
  );
  const chosen = [...part.querySelectorAll("select")].filter(
    (select) => !select.selectedOptions[0]?.defaultSelected,
  );
  return [...typed, ...chosen];
}

/**
 * A form with a draft keeps the revision that the draft was made from, so that saving it is refused if
 * the note has changed meanwhile.
 * @param {Element} part
 */
function isInUse(part) {
  if (part.getAttribute("data-live") === "even in use") return false;
  const selection = getSelection();
  const isSelected = selection?.isCollapsed === false && selection.containsNode(part, true);
  return isPressing || isSelected || draftsIn(part).length > 0;
}

/**
 * @param {Element} part
 * @param {Element} fresh
 */
function replace(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...part.querySelectorAll("details[open]")].map((details) => details.id);
  const drafts = draftsIn(part);
  const scrolled = part.querySelector(".heat")?.scrollLeft;
  known.set(fresh.id, fresh.outerHTML);
  part.replaceWith(fresh);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, value } of drafts) Object.assign(document.getElementById(id) ?? {}, { value });
  if (scrolled !== undefined) fresh.querySelector(".heat")?.scrollTo({ left: scrolled });
  const refocused = focused?.id ? document.getElementById(focused.id) : null;
  refocused?.focus({ preventScroll: true });
  if (focused instanceof HTMLTextAreaElement && refocused instanceof HTMLTextAreaElement) {
    refocused.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** @param {string} problem */
function showProblem(problem) {
  const notice = document.getElementById("offline");
  if (notice) Object.assign(notice, { hidden: !problem, textContent: problem });
}

/** @param {{ evenInUse?: boolean }} options */
export async function refresh({ evenInUse = false } = {}) {
  if (known.size === 0) return;
  const turn = ++latest;
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn !== latest) return;
    const cause = page.querySelector("main [role=alert]")?.textContent;
    showProblem(response.ok ? "" : `This page is out of date: ${cause}`);
    if (response.ok) document.title = page.title;
    for (const fresh of partsOf(page)) {
      const part = document.getElementById(fresh.id);
      const isChanged = known.get(fresh.id) !== fresh.outerHTML;
      if (part && isChanged && (evenInUse || !isInUse(part))) replace(part, fresh);
    }
  } catch {
    showProblem("This page is out of date: scratchpad serve does not answer.");
  }
}

async function poll() {
  const start = performance.now();
  if (!document.hidden && !document.querySelector("[aria-busy]")) await refresh();
  // A huge day is asked for less often.
  setTimeout(poll, Math.max(POLL_MS, 10 * (performance.now() - start)));
}

// A box that is replaced between press and release would lose its click.
for (const name of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(name, () => {
    isPressing = name === "pointerdown";
  });
}
setTimeout(poll, POLL_MS);
