// https://dom.spec.whatwg.org/#traversal

/** @param {Api} api */
(api) => {
  'use strict';
  const [ACCEPT, REJECT, SKIP] = [1, 2, 3];
  const SHOW_ALL = 0xffffffff;
  /** In the order of their bits. */
  const SHOWN = `ELEMENT ATTRIBUTE TEXT CDATA_SECTION ENTITY_REFERENCE ENTITY PROCESSING_INSTRUCTION COMMENT
    DOCUMENT DOCUMENT_TYPE DOCUMENT_FRAGMENT NOTATION`.split(/\s+/);

  class NodeFilter {}
  api.define(NodeFilter, {
    constants: {
      FILTER_ACCEPT: ACCEPT,
      FILTER_REJECT: REJECT,
      FILTER_SKIP: SKIP,
      SHOW_ALL,
      ...Object.fromEntries(SHOWN.map((name, bit) => [`SHOW_${name}`, 1 << bit])),
    },
  });

  /** @typedef {{child: 'firstChild' | 'lastChild', sibling: 'nextSibling' | 'previousSibling'}} Direction */
  /** @type {Direction[]} */
  const [FORWARD, BACKWARD] = [
    { child: 'firstChild', sibling: 'nextSibling' },
    { child: 'lastChild', sibling: 'previousSibling' },
  ];

  class Traverser {
    /** @param {Node} root @param {number} [whatToShow] @param {any} [filter] */
    constructor(root, whatToShow = SHOW_ALL, filter = null) {
      if (!api.is(root, 'Node')) throw new TypeError("Parameter 1 is not of type 'Node'.");
      this.root = root;
      this.whatToShow = whatToShow >>> 0;
      this.filter = filter;
    }
  }

  /** @param {Traverser} traverser @param {Node} node */
  function judge({ whatToShow, filter }, node) {
    if (!((whatToShow >>> (node.nodeType - 1)) & 1)) return SKIP;
    return filter ? Number(typeof filter === 'function' ? filter(node) : filter.acceptNode(node)) : ACCEPT;
  }

  /**
   * The next node that is not within `node`, without leaving `root`.
   * @type {(node: Node, root: Node, way?: Direction) => Node}
   */
  function beyond(node, root, { sibling } = FORWARD) {
    while (node && node !== root && !node[sibling]) node = node.parentNode;
    return node && node !== root ? node[sibling] : null;
  }

  class TreeWalker extends Traverser {
    #current = this.root;

    get currentNode() {
      return this.#current;
    }

    set currentNode(node) {
      if (!api.is(node, 'Node')) throw new TypeError("The value is not of type 'Node'.");
      this.#current = node;
    }

    /**
     * The first accepted node from `node` on, looking into those that are skipped.
     * @param {Node} node @param {Node} within @param {Direction} way
     */
    #find(node, within, way) {
      while (node) {
        const verdict = judge(this, node);
        if (verdict === ACCEPT) return (this.#current = node);
        node = (verdict === SKIP && node[way.child]) || beyond(node, within, way);
      }
      return null;
    }

    /** @param {Direction} way */
    #sibling(way) {
      for (let node = this.#current; node !== this.root && node.parentNode; node = node.parentNode) {
        const found = this.#find(node[way.sibling], node.parentNode, way);
        if (found || judge(this, node.parentNode) === ACCEPT) return found;
      }
      return null;
    }

    parentNode() {
      for (let node = this.#current; node !== this.root && (node = node.parentNode);) {
        if (judge(this, node) === ACCEPT) return (this.#current = node);
      }
      return null;
    }

    firstChild() {
      return this.#find(this.#current.firstChild, this.#current, FORWARD);
    }

    lastChild() {
      return this.#find(this.#current.lastChild, this.#current, BACKWARD);
    }

    nextSibling() {
      return this.#sibling(FORWARD);
    }

    previousSibling() {
      return this.#sibling(BACKWARD);
    }

    nextNode() {
      return this.#find(this.#current.firstChild ?? beyond(this.#current, this.root), this.root, FORWARD);
    }

    previousNode() {
      for (let node = this.#current; node && node !== this.root;) {
        const descends = Boolean(node.previousSibling);
        node = node.previousSibling ?? node.parentNode;
        let verdict = node && judge(this, node);
        while (descends && verdict !== REJECT && node.lastChild) verdict = judge(this, (node = node.lastChild));
        if (verdict === ACCEPT) return (this.#current = node);
      }
      return null;
    }
  }
  api.define(TreeWalker, { readonly: ['root', 'whatToShow', 'filter'] });

  class NodeIterator extends Traverser {
    referenceNode = this.root;
    pointerBeforeReferenceNode = true;
    /** What came before the reference, which takes its place if it is removed. @type {Node} */
    #fallback = null;

    /** @param {Node} node @returns {Node} */
    #before(node) {
      if (node === this.root || !node.previousSibling) return node === this.root ? null : node.parentNode;
      for (node = node.previousSibling; node.lastChild;) node = node.lastChild;
      return node;
    }

    /** @param {boolean} isForward */
    #traverse(isForward) {
      if (!this.root.contains(this.referenceNode)) {
        [this.referenceNode, this.pointerBeforeReferenceNode] = [
          this.root.contains(this.#fallback) ? this.#fallback : this.root,
          false,
        ];
      }
      const step = (/** @type {Node} */ node) =>
        isForward ? (node.firstChild ?? beyond(node, this.root)) : this.#before(node);
      let node = this.pointerBeforeReferenceNode === isForward ? this.referenceNode : step(this.referenceNode);
      while (node && judge(this, node) !== ACCEPT) node = step(node);
      if (node)
        [this.referenceNode, this.pointerBeforeReferenceNode, this.#fallback] = [node, !isForward, this.#before(node)];
      return node;
    }

    nextNode() {
      return this.#traverse(true);
    }

    previousNode() {
      return this.#traverse(false);
    }
  }
  api.define(NodeIterator, {
    readonly: ['root', 'whatToShow', 'filter', 'referenceNode', 'pointerBeforeReferenceNode'],
  });

  /** @typedef {ConstructorParameters<typeof Traverser>} Arguments */
  return {
    NodeFilter,
    NodeIterator,
    TreeWalker,
    createTreeWalker: (/** @type {Document} */ _, /** @type {Arguments} */ ...args) => new TreeWalker(...args),
    createNodeIterator: (/** @type {Document} */ _, /** @type {Arguments} */ ...args) => new NodeIterator(...args),
  };
};
