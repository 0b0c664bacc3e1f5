// https://dom.spec.whatwg.org/#ranges

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {[Node, number]} Point */
  const { Attr, CharacterData, DocumentType, DOMException, Node, Text, indexOf, lengthOf } = api;
  /** Each range's start and end: points, or the host's boundaries if it is live. @type {WeakMap<object, object[]>} */
  const ends = new WeakMap();

  /** @param {object} range */
  const pointsOf = (range) =>
    /** @type {Point[]} */ (ends.get(range).map((it) => (Array.isArray(it) ? it : api.pointOf(it))));

  /** @param {Node} node @param {number} offset @returns {Point} */
  function checked(node, offset) {
    const length = lengthOf(node);
    if (node instanceof DocumentType)
      throw new DOMException('A range cannot begin or end in a doctype.', 'InvalidNodeTypeError');
    if (offset >>> 0 > length)
      throw new DOMException(`The offset ${offset >>> 0} is past the length, ${length}.`, 'IndexSizeError');
    return [node, offset >>> 0];
  }

  /** @param {Node} node @param {0 | 1} side @returns {Point} */
  function beside(node, side) {
    const index = indexOf(node);
    if (!node.parentNode) throw new DOMException('The node has no parent.', 'InvalidNodeTypeError');
    return [node.parentNode, index + side];
  }

  /** @param {Node} ancestor @param {Node} node */
  function childTowards(ancestor, node) {
    while (node.parentNode !== ancestor) node = node.parentNode;
    return node;
  }

  /** https://dom.spec.whatwg.org/#concept-range-bp-position @param {Point} first @param {Point} second @returns {number} */
  function compare(first, second) {
    const [[a, offset], [b]] = [first, second];
    if (a === b) return Math.sign(offset - second[1]);
    if (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_PRECEDING) return -compare(second, first);
    return a.contains(b) && indexOf(childTowards(a, b)) < offset ? 1 : -1;
  }

  /** @param {Node} a @param {Node} b */
  function commonAncestor(a, b) {
    while (!a.contains(b)) a = a.parentNode;
    return a;
  }

  /** @param {object} range @param {0 | 1} side @param {Point} point */
  function setEnd(range, side, point) {
    const other = pointsOf(range)[1 - side];
    const collapses = other[0].getRootNode() !== point[0].getRootNode() || compare(point, other) === (side ? -1 : 1);
    for (const it of collapses ? ends.get(range) : [ends.get(range)[side]]) api.moveBoundary(it, ...point);
  }

  /** @param {object} range @param {Point} start */
  const select = (range, start, end = start) =>
    [start, end].forEach((it, side) => api.moveBoundary(ends.get(range)[side], ...it));

  /**
   * https://dom.spec.whatwg.org/#concept-range-extract
   * @param {Point} start @param {Point} end @param {'clone' | 'extract' | 'delete'} action @param {Node} [into] Takes the contents.
   */
  function take([first, from], [last, to], action, into) {
    if (first === last && first instanceof CharacterData) {
      if (into)
        /** @type {CharacterData} */ (into.appendChild(first.cloneNode())).data = first.substringData(from, to - from);
      if (action !== 'clone') first.deleteData(from, to - from);
      return;
    }
    const ancestor = commonAncestor(first, last);
    const [head, tail] = [first, last].map((it) => (it === ancestor ? null : childTowards(ancestor, it)));
    const whole = [...ancestor.childNodes].slice(head ? indexOf(head) + 1 : from, tail ? indexOf(tail) : to);
    if (into && whole.some((it) => it instanceof DocumentType))
      throw new DOMException('The range holds a doctype.', 'HierarchyRequestError');
    const shell = (/** @type {Node} */ node) =>
      node instanceof CharacterData ? into : into?.appendChild(node.cloneNode());
    if (head) take([first, from], [head, lengthOf(head)], action, shell(head));
    for (const node of whole) {
      if (into) into.appendChild(action === 'clone' ? node.cloneNode(true) : node);
      else node.remove();
    }
    if (tail) take([tail, 0], [last, to], action, shell(tail));
  }

  /** @param {object} range @param {'clone' | 'extract' | 'delete'} action */
  function takeContents(range, action) {
    const [start, end] = pointsOf(range);
    const fragment =
      action === 'delete'
        ? undefined
        : (start[0].ownerDocument ?? /** @type {Document} */ (start[0])).createDocumentFragment();
    const gap = start[0].contains(end[0]) ? start : beside(childTowards(commonAncestor(start[0], end[0]), start[0]), 1);
    if (compare(start, end)) take(start, end, action, fragment);
    if (action !== 'clone') select(range, gap);
    return fragment;
  }

  class AbstractRange {
    constructor() {
      if (new.target === AbstractRange) throw new TypeError('Illegal constructor');
    }

    get startContainer() {
      return pointsOf(this)[0][0];
    }
    get startOffset() {
      return pointsOf(this)[0][1];
    }
    get endContainer() {
      return pointsOf(this)[1][0];
    }
    get endOffset() {
      return pointsOf(this)[1][1];
    }
    get collapsed() {
      return this.startContainer === this.endContainer && this.startOffset === this.endOffset;
    }
  }

  class StaticRange extends AbstractRange {
    /** @param {StaticRangeInit} init */
    constructor({ startContainer, startOffset, endContainer, endOffset }) {
      super();
      const nodes = [startContainer, endContainer];
      if (!nodes.every((it) => it instanceof Node) || startOffset === undefined || endOffset === undefined)
        throw new TypeError('A StaticRange takes two nodes and two offsets.');
      if (nodes.some((it) => it instanceof DocumentType || it instanceof Attr))
        throw new DOMException('A range cannot begin or end there.', 'InvalidNodeTypeError');
      ends.set(this, [
        [startContainer, startOffset >>> 0],
        [endContainer, endOffset >>> 0],
      ]);
    }
  }

  class Range extends AbstractRange {
    constructor() {
      super();
      ends.set(this, [api.createBoundary(api.document), api.createBoundary(api.document)]);
    }

    get commonAncestorContainer() {
      return commonAncestor(this.startContainer, this.endContainer);
    }
    setStart(/** @type {Node} */ node, /** @type {number} */ offset) {
      setEnd(this, 0, checked(node, offset));
    }
    setEnd(/** @type {Node} */ node, /** @type {number} */ offset) {
      setEnd(this, 1, checked(node, offset));
    }
    setStartBefore(/** @type {Node} */ node) {
      setEnd(this, 0, beside(node, 0));
    }
    setStartAfter(/** @type {Node} */ node) {
      setEnd(this, 0, beside(node, 1));
    }
    setEndBefore(/** @type {Node} */ node) {
      setEnd(this, 1, beside(node, 0));
    }
    setEndAfter(/** @type {Node} */ node) {
      setEnd(this, 1, beside(node, 1));
    }
    collapse(toStart = false) {
      select(this, pointsOf(this)[toStart ? 0 : 1]);
    }
    selectNode(/** @type {Node} */ node) {
      select(this, beside(node, 0), beside(node, 1));
    }
    selectNodeContents(/** @type {Node} */ node) {
      select(this, checked(node, 0), [node, lengthOf(node)]);
    }
    cloneContents() {
      return takeContents(this, 'clone');
    }
    extractContents() {
      return takeContents(this, 'extract');
    }
    deleteContents() {
      takeContents(this, 'delete');
    }
    /** The standard has it do nothing. */
    detach() {}

    /** @param {number} how @param {Range} source */
    compareBoundaryPoints(how, source) {
      const [ours, theirs, sides] = [
        pointsOf(this),
        pointsOf(source),
        [
          [0, 0],
          [1, 0],
          [1, 1],
          [0, 1],
        ][how & 0xffff],
      ];
      if (!sides) throw new DOMException(`${how} is not a way to compare ranges.`, 'NotSupportedError');
      if (ours[0][0].getRootNode() !== theirs[0][0].getRootNode())
        throw new DOMException('The ranges are in different trees.', 'WrongDocumentError');
      return compare(ours[sides[0]], theirs[sides[1]]);
    }

    /** @param {Node} node @param {number} offset */
    comparePoint(node, offset) {
      const [start, end] = pointsOf(this);
      if (node.getRootNode() !== start[0].getRootNode())
        throw new DOMException('The node is in another tree.', 'WrongDocumentError');
      const point = checked(node, offset);
      return compare(point, start) < 0 ? -1 : Number(compare(point, end) > 0);
    }

    /** @param {Node} node @param {number} offset */
    isPointInRange(node, offset) {
      return node.getRootNode() === this.startContainer.getRootNode() && this.comparePoint(node, offset) === 0;
    }

    /** @param {Node} node */
    intersectsNode(node) {
      const [start, end] = pointsOf(this);
      if (node.getRootNode() !== start[0].getRootNode()) return false;
      return !node.parentNode || (compare(beside(node, 0), end) < 0 && compare(beside(node, 1), start) > 0);
    }

    /** https://dom.spec.whatwg.org/#concept-range-insert @param {Node} node */
    insertNode(node) {
      const [[start, offset]] = pointsOf(this);
      const parent = start instanceof Text ? start.parentNode : start;
      const isChild =
        node instanceof CharacterData ||
        node instanceof api.Element ||
        node instanceof api.DocumentFragment ||
        node instanceof DocumentType;
      if (node.contains(start) || !isChild || !parent || parent instanceof CharacterData)
        throw new DOMException('The node cannot go there.', 'HierarchyRequestError');
      const next = start instanceof Text ? start.splitText(offset) : (start.childNodes[offset] ?? null);
      const reference = next === node ? node.nextSibling : next;
      node.parentNode?.removeChild(node);
      parent.insertBefore(node, reference);
      if (this.collapsed) setEnd(this, 1, [parent, reference ? indexOf(reference) : lengthOf(parent)]);
    }

    /** @param {Node} parent */
    surroundContents(parent) {
      const [first, last] = pointsOf(this).map(([it]) => (it instanceof Text ? it.parentNode : it));
      if (first !== last) throw new DOMException('The range holds only part of a node.', 'InvalidStateError');
      if ([api.Document, DocumentType, api.DocumentFragment].some((it) => parent instanceof it))
        throw new DOMException('That node cannot surround a range.', 'InvalidNodeTypeError');
      const contents = takeContents(this, 'extract');
      if (parent.firstChild) parent.textContent = '';
      this.insertNode(parent);
      parent.appendChild(contents);
      this.selectNode(parent);
    }

    cloneRange() {
      const [copy, [start, end]] = [new Range(), pointsOf(this)];
      select(copy, start, end);
      return copy;
    }

    /** https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dom-range-createcontextualfragment @param {string} markup */
    createContextualFragment(markup) {
      const start = this.startContainer;
      const [context, document] = [
        start instanceof api.Element ? start : start.parentElement,
        start.ownerDocument ?? /** @type {Document} */ (start),
      ];
      const isPlain = !context || /^(html|template)$|-/.test(context.localName);
      const holder = isPlain
        ? document.createElement('div')
        : document.createElementNS(context.namespaceURI, context.localName);
      holder.innerHTML = markup;
      // Unlike those of `innerHTML`, these scripts are to run.
      for (const script of holder.querySelectorAll('script')) {
        const fresh = document.createElementNS(script.namespaceURI, 'script');
        for (const attribute of script.attributes) fresh.setAttributeNode(/** @type {Attr} */ (attribute.cloneNode()));
        fresh.textContent = script.textContent;
        script.replaceWith(fresh);
      }
      const fragment = document.createDocumentFragment();
      fragment.append(...holder.childNodes);
      return fragment;
    }

    toString() {
      const [start, end] = pointsOf(this);
      const walker = api.document.createTreeWalker(this.commonAncestorContainer);
      let text = '';
      for (let node = walker.root; node; node = walker.nextNode()) {
        if (!(node instanceof Text) || compare([node, node.length], start) < 0 || compare([node, 0], end) > 0) continue;
        text += node.data.slice(node === start[0] ? start[1] : 0, node === end[0] ? end[1] : undefined);
      }
      return text;
    }
  }
  ['START_TO_START', 'START_TO_END', 'END_TO_END', 'END_TO_START'].forEach((name, value) => {
    for (const holder of [Range, Range.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
  });

  /** @param {Document} document */
  function createRange(document) {
    const range = new Range();
    select(range, [document, 0]);
    return range;
  }

  return { AbstractRange, Range, StaticRange, createRange };
};
