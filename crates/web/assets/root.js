// A signed-in browser has its pages under a secret path, the root. This leads a plain address, such
// as a bookmark, there. Unlike a cookie, local storage belongs to this port alone.
{
  const root = location.pathname.match(/^\/~[^/]+/)?.[0];
  const known = localStorage.getItem("root");
  if (!document.currentScript?.hasAttribute("data-signed-out")) {
    if (root) localStorage.setItem("root", root);
  } else if (known && !root) {
    location.replace(known + location.pathname + location.search + location.hash);
  }
}
