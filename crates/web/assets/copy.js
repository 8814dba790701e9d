// A button with `data-copies` puts the text of that element on the clipboard.

const SHOWN_MS = 2000;

/**
 * Where the browser refuses, the text is selected, for the person to copy.
 * @param {HTMLElement} source
 */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    return "Copied";
  } catch {
    source.closest("details")?.setAttribute("open", "");
    getSelection()?.selectAllChildren(source);
    return "Selected below";
  }
}

addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const source = document.getElementById(target.dataset.copies ?? "");
  if (!source) return;
  target.textContent = await copy(source);
  setTimeout(() => target.replaceChildren("Copy"), SHOWN_MS);
});

export {};
