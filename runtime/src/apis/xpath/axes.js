// https://www.w3.org/TR/xpath-10/#axes

/** @param {Api} api */
(api) => {
  'use strict';
  const XMLNS = 'http://www.w3.org/2000/xmlns/';

  /** @param {Node} node */
  const parentOf = (node) => (api.is(node, 'Attr') ? node.ownerElement : node.parentNode);

  /** @param {Node} node @param {(node: Node) => Node} next */
  function chain(node, next) {
    const nodes = [];
    for (; node; node = next(node)) nodes.push(node);
    return nodes;
  }

  /** @param {Node} root */
  function subtree(root) {
    return chain(root, (node) => {
      if (node.firstChild) return node.firstChild;
      while (node !== root && !node.nextSibling) node = node.parentNode;
      return node === root ? null : node.nextSibling;
    });
  }

  /** @param {Node} node */
  const after = (node) => chain(node.nextSibling, (it) => it.nextSibling);
  /** @param {Node} node */
  const before = (node) => chain(node.previousSibling, (it) => it.previousSibling);
  /** @param {Node} node */
  const lineage = (node) => chain(node, parentOf);
  /** @param {Node} node */
  const children = (node) => chain(node.firstChild, (it) => it.nextSibling);

  /** @param {Node} node */
  function following(node) {
    const within = api.is(node, 'Attr') && node.ownerElement ? children(node.ownerElement) : [];
    return [...within, ...lineage(node).flatMap(after)].flatMap(subtree);
  }

  /** @param {Node} node */
  const preceding = (node) =>
    lineage(node)
      .flatMap(before)
      .flatMap((it) => subtree(it).reverse());

  /** @param {Node} node */
  function attributes(node) {
    const all = api.is(node, 'Element') && node.hasAttributes() ? [...node.attributes] : [];
    return all.filter((it) => it.namespaceURI !== XMLNS);
  }

  /** @type {Api['xpathAxes']['AXES']} */
  const AXES = new Map([
    ['ancestor', (node) => lineage(node).slice(1)],
    ['ancestor-or-self', lineage],
    ['attribute', attributes],
    ['child', children],
    ['descendant', (node) => subtree(node).slice(1)],
    ['descendant-or-self', subtree],
    ['following', following],
    ['following-sibling', after],
    // The DOM has no nodes for namespaces.
    ['namespace', () => []],
    ['parent', (node) => (parentOf(node) ? [parentOf(node)] : [])],
    ['preceding', preceding],
    ['preceding-sibling', before],
    ['self', (node) => [node]],
  ]);

  /** It walks only the branches that lead to the nodes. @param {Node[]} nodes */
  function inDocumentOrder(nodes) {
    const wanted = new Set(nodes);
    if (wanted.size < 2) return [...wanted];
    /** For each node on the way, those of its children and attributes that are too. @type {Map<Node, Set<Node>>} */
    const branches = new Map([[null, new Set()]]);
    for (let node of wanted) {
      for (let isKnown = false; !isKnown; node = parentOf(node)) {
        const parent = parentOf(node);
        isKnown = branches.has(parent);
        branches.set(parent, (branches.get(parent) ?? new Set()).add(node));
      }
    }
    const [ordered, waiting] = [/** @type {Node[]} */ ([]), [...branches.get(null)].reverse()];
    while (waiting.length) {
      const node = waiting.pop();
      if (wanted.has(node)) ordered.push(node);
      const below = branches.get(node) ?? new Set();
      const sorted =
        below.size < 2 ? [...below] : [...attributes(node), ...children(node)].filter((it) => below.has(it));
      sorted.reverse().forEach((it) => waiting.push(it));
    }
    return ordered;
  }

  return { xpathAxes: { AXES, inDocumentOrder, parentOf } };
};
