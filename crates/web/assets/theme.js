// Not a module, so that it runs before the first paint.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  root.dataset.theme = localStorage.getItem("theme") ?? "";

  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || target.id !== "theme") return;
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
    const chosen = isDark ? "light" : "dark";
    // Choosing the system's own theme goes back to following it.
    root.dataset.theme = system.matches === !isDark ? "" : chosen;
    localStorage.setItem("theme", root.dataset.theme);
  });
}
