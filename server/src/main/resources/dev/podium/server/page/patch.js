// @ts-check
// Makes what is on show equal to a newly built tree, and touches only what differs. So hover, focus, a selection and
// a scroll position outlast each read.

/**
 * A child is matched by its `data-key`, or else by its order among those of its kind.
 * @param {Element} parent @param {import('./dom.js').Child[]} children
 */
export function patch(parent, children) {
  // Asked once, since after any change the browser lays the page out to answer.
  const selection = getSelection();
  reconcile(parent, children, selection?.isCollapsed === false ? selection.anchorNode : document.activeElement);
}

/** @param {Element} parent @param {import('./dom.js').Child[]} children @param {Node | null} inUse what has the selection or the focus */
function reconcile(parent, children, inUse) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const wanted = children.filter((child) => child !== false).map((child) => {
    const fresh = typeof child === 'string' ? new Text(child) : child;
    const old = spare.get(identity(fresh))?.shift();
    if (old && !old.isEqualNode(fresh)) update(old, fresh, inUse);
    return old ?? fresh;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  arrange(parent, wanted, inUse);
}

/** @param {Node} node */
const identity = (node) =>
  node instanceof Element ? `${node.nodeName} ${node.getAttribute('data-key') ?? ''}` : node.nodeName;

/** @param {Node} old @param {Node} fresh @param {Node | null} inUse */
function update(old, fresh, inUse) {
  if (!(old instanceof HTMLElement || old instanceof SVGElement) || !(fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    // The page's security policy refuses a style that is set as an attribute.
    else if (name === 'style') old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  reconcile(old, [...fresh.childNodes], inUse);
}

/**
 * Moving a node ends its focus and selection, so the others move around one that has them.
 * @param {Element} parent @param {Node[]} nodes @param {Node | null} inUse
 */
function arrange(parent, nodes, inUse) {
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || node.contains(inUse)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
