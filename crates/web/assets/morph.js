// Makes a part of the page look like a newer one, in place. What stays is the same node as before,
// so it keeps the focus, the selection, a word that is being composed and how far it is scrolled.

/** Set by the person or by our scripts, and never by the server. */
const OWN_ATTRIBUTES = ["open", "aria-busy"];

/** @typedef {{ mustStay: (node: Node) => boolean, mustNotMove: (node: Node) => boolean }} Care */

/**
 * Ways to tell that two nodes are the same thing, the surest first.
 * @type {((node: Node) => string | undefined)[]}
 */
const LIKENESSES = [
  (node) => (node instanceof Element && node.id) || ` ${node.textContent}`,
  (node) => (node instanceof Element && !node.id ? node.querySelector("[id]")?.id : undefined),
  (node) => (node instanceof Element && node.id ? undefined : ""),
];

/**
 * For each fresh node, the old one that is to stand for it.
 * @param {Node[]} old
 * @param {Node[]} fresh
 */
function pair(old, fresh) {
  /** @type {Map<Node, Node>} */
  const pairs = new Map();
  const unpaired = new Set(old);
  for (const likeness of LIKENESSES) {
    const keyOf = (/** @type {Node} */ node) => {
      const key = likeness(node);
      return key === undefined ? undefined : `${node.nodeName} ${key}`;
    };
    const candidates = Map.groupBy([...unpaired].reverse(), keyOf);
    candidates.delete(undefined);
    for (const node of fresh.filter((node) => !pairs.has(node))) {
      const twin = candidates.get(keyOf(node))?.pop();
      if (!twin) continue;
      pairs.set(node, twin);
      unpaired.delete(twin);
    }
  }
  return { pairs, unpaired };
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OWN_ATTRIBUTES.includes(name) || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/**
 * Takes `fresh` apart.
 * @param {Node} old
 * @param {Node} fresh
 * @param {Care} care
 */
export function morph(old, fresh, care) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  copyAttributes(old, fresh);
  const wanted = [...fresh.childNodes];
  const { pairs, unpaired } = pair([...old.childNodes], wanted);
  for (const node of unpaired) {
    if (!care.mustStay(node)) old.removeChild(node);
  }
  let next = /** @type {Node | null} */ (old.firstChild);
  for (const node of wanted) {
    while (next && unpaired.has(next)) next = next.nextSibling;
    const twin = pairs.get(node);
    // Those that are stepped over are moved when their turn comes.
    if (twin && (twin === next || care.mustNotMove(twin))) next = twin.nextSibling;
    else old.insertBefore(twin ?? node, next);
    if (twin) morph(twin, node, care);
  }
}
