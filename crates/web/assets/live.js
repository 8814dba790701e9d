// Keeps the parts marked `data-live` as the server would show them now.

const POLL_MS = 1000;
/** A click follows the release a little later, and someone who has just selected text may copy it. */
const CLICK_MS = 100;
const SELECTION_MS = 5000;

/** Each part as the server last gave it, which opening a `details` does not change. */
const known = new Map(partsOf(document).map((part) => [part.id, part.outerHTML]));
/** Answers may overtake each other, and an older one must not undo a newer. */
let latest = 0;
let shownTurn = 0;
let selectedAt = 0;
/** @type {{ target: Node | null, until: number }} */
const press = { target: null, until: 0 };

/** @param {Document} page */
function partsOf(page) {
  return [...page.querySelectorAll("[data-live]")];
}

/**
 * The fields that the person has typed or chosen in.
 * @param {Element} part
 */
function draftsIn(part) {
  const typed = [...part.querySelectorAll("input"), ...part.querySelectorAll("textarea")].filter(
    (field) => field.type !== "checkbox" && field.value !== field.defaultValue,
  );
  const chosen = [...part.querySelectorAll("select")].filter(
    (select) => !select.selectedOptions[0]?.defaultSelected,
  );
  return { typed, chosen };
}

/**
 * A tick that is undone before its part was replaced leaves the server's text as it was.
 * @param {Element} part
 */
function hasClickedBox(part) {
  return [...part.querySelectorAll("input")].some(
    (box) => box.dataset.post && box.checked !== box.defaultChecked,
  );
}

/**
 * @param {Element} part
 * @param {Element} fresh
 * @param {Element | undefined} answered the form or box whose request has just ended
 */
function mustWait(part, fresh, answered) {
  const now = performance.now();
  const isPressed = part.contains(press.target) && now < press.until;
  const isBusy = [...part.querySelectorAll("[aria-busy]")].some((busy) => busy !== answered);
  const { typed, chosen } = draftsIn(part);
  const wouldLoseText = typed.some(({ id }) => !fresh.querySelector(`#${id}`));
  if (isPressed || isBusy || wouldLoseText) return true;
  if (part.contains(answered ?? null) || part.getAttribute("data-live") === "under drafts") {
    return false;
  }
  const selection = getSelection();
  const isSelected = selection?.isCollapsed === false && selection.containsNode(part, true);
  // A draft keeps the revision that it was made from, so that it cannot overwrite an unseen change.
  return typed.length + chosen.length > 0 || (isSelected && now < selectedAt + SELECTION_MS);
}

/**
 * What stands for `focused` in the new part: its twin, or else the part itself.
 * @param {Element} focused
 * @param {HTMLElement} fresh
 * @returns {HTMLElement}
 */
function successor(focused, fresh) {
  const holder = focused.closest("[id]") ?? focused;
  const twin = document.getElementById(holder.id);
  const isSame = (/** @type {Element} */ other) => other.outerHTML === focused.outerHTML;
  const inside = [...(twin?.querySelectorAll(focused.localName) ?? [])].find(isSame);
  const found = holder === focused ? twin : inside;
  return found instanceof HTMLElement ? found : Object.assign(fresh, { tabIndex: -1 });
}

/**
 * @param {Element} part
 * @param {HTMLElement} fresh
 */
function replace(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...part.querySelectorAll("details[open]")].map((details) => details.id);
  const { typed, chosen } = draftsIn(part);
  const scrolled = part.querySelector(".heat")?.scrollLeft;
  known.set(fresh.id, fresh.outerHTML);
  part.replaceWith(fresh);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, value } of [...typed, ...chosen]) {
    const field = Object.assign(document.getElementById(id) ?? {}, { value });
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
  }
  if (scrolled !== undefined) fresh.querySelector(".heat")?.scrollTo({ left: scrolled });
  const refocused = focused && successor(focused, fresh);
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

/** @param {Element} [answered] the form or box whose request has just ended */
export async function refresh(answered) {
  if (known.size === 0) return;
  const turn = ++latest;
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn < shownTurn) return;
    shownTurn = turn;
    const cause = page.querySelector("main [role=alert]")?.textContent;
    showProblem(response.ok ? "" : `This page is out of date: ${cause}`);
    if (response.ok) document.title = page.title;
    for (const fresh of partsOf(page)) {
      const part = document.getElementById(fresh.id);
      const isChanged = part && (known.get(fresh.id) !== fresh.outerHTML || hasClickedBox(part));
      if (isChanged && fresh instanceof HTMLElement && !mustWait(part, fresh, answered)) {
        replace(part, fresh);
      }
    }
  } catch {
    showProblem("This page is out of date: scratchpad serve does not answer.");
  }
}

async function poll() {
  const start = performance.now();
  if (!document.hidden) await refresh();
  // A huge day is asked for less often.
  setTimeout(poll, Math.max(POLL_MS, 10 * (performance.now() - start)));
}

// A box that is replaced between press and click would lose the click.
addEventListener("pointerdown", ({ target }) => {
  Object.assign(press, { target, until: Number.POSITIVE_INFINITY });
});
for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(name, () => Object.assign(press, { until: performance.now() + CLICK_MS }));
}
document.addEventListener("selectionchange", () => {
  selectedAt = performance.now();
});

// On a narrow screen the day that is shown may lie outside the visible weeks.
const shown = document.querySelector(".heat [aria-current]")?.getBoundingClientRect();
if (shown && shown.left < 0) {
  document.querySelector(".heat")?.scrollBy({ left: shown.left - innerWidth / 2 });
}
setTimeout(poll, POLL_MS);
