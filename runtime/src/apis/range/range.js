// https://dom.spec.whatwg.org/#ranges

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {[Node, number]} Point */
  const { DOMException, Node, indexOf, is, lengthOf, withReactions } = api;

  /** @param {Node} node @param {number} offset @returns {Point} */
  function checked(node, offset) {
    const length = lengthOf(node);
    if (is(node, 'DocumentType'))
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

  /**
   * https://dom.spec.whatwg.org/#concept-range-bp-position
   * @param {Point} first @param {Point} second @returns {number}
   */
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

  /** @param {Range} range @param {0 | 1} side @param {Point} point */
  function setEnd(range, side, point) {
    const other = range._points()[1 - side];
    const collapses = other[0].getRootNode() !== point[0].getRootNode() || compare(point, other) === (side ? -1 : 1);
    for (const it of collapses ? range.boundaries : [range.boundaries[side]]) api.moveBoundary(it, ...point);
    range.onMove?.();
  }

  /** @param {Range} range @param {Point} start */
  function select(range, start, end = start) {
    [start, end].forEach((it, side) => api.moveBoundary(range.boundaries[side], ...it));
    range.onMove?.();
  }

  /**
   * https://dom.spec.whatwg.org/#concept-range-extract
   * @param {Point} start @param {Point} end @param {'clone' | 'extract' | 'delete'} action
   * @param {Node} [into] Takes the contents.
   */
  function take([first, from], [last, to], action, into) {
    if (first === last && is(first, 'CharacterData')) {
      if (into)
        /** @type {CharacterData} */ (into.appendChild(first.cloneNode())).data = first.substringData(from, to - from);
      if (action !== 'clone') first.deleteData(from, to - from);
      return;
    }
    const ancestor = commonAncestor(first, last);
    const [head, tail] = [first, last].map((it) => (it === ancestor ? null : childTowards(ancestor, it)));
    const whole = [...ancestor.childNodes].slice(head ? indexOf(head) + 1 : from, tail ? indexOf(tail) : to);
    if (into && whole.some((it) => is(it, 'DocumentType')))
      throw new DOMException('The range holds a doctype.', 'HierarchyRequestError');
    const shell = (/** @type {Node} */ node) =>
      is(node, 'CharacterData') ? into : into?.appendChild(node.cloneNode());
    if (head) take([first, from], [head, lengthOf(head)], action, shell(head));
    for (const node of whole) {
      if (into) into.appendChild(action === 'clone' ? node.cloneNode(true) : node);
      else node.remove();
    }
    if (tail) take([tail, 0], [last, to], action, shell(tail));
  }

  /** @param {Range} range @param {'clone' | 'extract' | 'delete'} action */
  function takeContents(range, action) {
    const [start, end] = range._points();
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
    /** @param {() => Point[]} points Gives the start and the end. */
    constructor(points) {
      this._points = points;
    }

    get startContainer() {
      return this._points()[0][0];
    }
    get startOffset() {
      return this._points()[0][1];
    }
    get endContainer() {
      return this._points()[1][0];
    }
    get endOffset() {
      return this._points()[1][1];
    }
    get collapsed() {
      return this.startContainer === this.endContainer && this.startOffset === this.endOffset;
    }
  }
  api.define(AbstractRange);

  class StaticRange extends AbstractRange {
    /** @param {StaticRangeInit} init */
    constructor({ startContainer, startOffset, endContainer, endOffset }) {
      const nodes = [startContainer, endContainer];
      if (!nodes.every((it) => is(it, 'Node')) || startOffset === undefined || endOffset === undefined)
        throw new TypeError('A StaticRange takes two nodes and two offsets.');
      if (nodes.some((it) => is(it, 'DocumentType') || is(it, 'Attr')))
        throw new DOMException('A range cannot begin or end there.', 'InvalidNodeTypeError');
      /** @type {Point[]} */
      const points = [
        [startContainer, startOffset >>> 0],
        [endContainer, endOffset >>> 0],
      ];
      super(() => points);
    }
  }
  api.define(StaticRange, { isConstructible: true });

  /** For each way of comparing two ranges, the side of each: 0 is the start, and 1 is the end. */
  const SIDES = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];

  class Range extends AbstractRange {
    /** @type {RangeState['onMove']} */
    onMove;

    constructor() {
      super(() => this.boundaries.map(api.pointOf));
      this.boundaries = [api.createBoundary(api.document), api.createBoundary(api.document)];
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
      select(this, this._points()[toStart ? 0 : 1]);
    }
    selectNode(/** @type {Node} */ node) {
      select(this, beside(node, 0), beside(node, 1));
    }
    selectNodeContents(/** @type {Node} */ node) {
      select(this, checked(node, 0), [node, lengthOf(node)]);
    }
    cloneContents() {
      return withReactions(() => takeContents(this, 'clone'));
    }
    extractContents() {
      return withReactions(() => api.holdingFocusEvents(() => takeContents(this, 'extract')));
    }
    deleteContents() {
      withReactions(() => api.holdingFocusEvents(() => takeContents(this, 'delete')));
    }
    /** The standard has it do nothing. */
    detach() {}

    /** @param {number} how @param {unknown} source */
    compareBoundaryPoints(how, source) {
      /** @type {Range} */
      const other = api.unwrap(source, 'Range');
      if (!other) throw new TypeError("Parameter 2 is not of type 'Range'.");
      const [ours, theirs, sides] = [this._points(), other._points(), SIDES[how & 0xffff]];
      if (!sides) throw new DOMException(`${how} is not a way to compare ranges.`, 'NotSupportedError');
      if (ours[0][0].getRootNode() !== theirs[0][0].getRootNode())
        throw new DOMException('The ranges are in different trees.', 'WrongDocumentError');
      return compare(ours[sides[0]], theirs[sides[1]]);
    }

    /** @param {Node} node @param {number} offset */
    comparePoint(node, offset) {
      const [start, end] = this._points();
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
      const [start, end] = this._points();
      if (node.getRootNode() !== start[0].getRootNode()) return false;
      return !node.parentNode || (compare(beside(node, 0), end) < 0 && compare(beside(node, 1), start) > 0);
    }

    /** @param {Node} node */
    insertNode(node) {
      withReactions(() => this._insert(node));
    }

    /** https://dom.spec.whatwg.org/#concept-range-insert @param {Node} node */
    _insert(node) {
      const [[start, offset]] = this._points();
      const parent = is(start, 'Text') ? start.parentNode : start;
      const isChild =
        is(node, 'CharacterData') ||
        is(node, 'Element') ||
        is(node, 'DocumentFragment') ||
        (is(node, 'DocumentType') && is(parent, 'Document'));
      if (node.contains(start) || !isChild || !parent || is(parent, 'CharacterData'))
        throw new DOMException('The node cannot go there.', 'HierarchyRequestError');
      const next = is(start, 'Text') ? start.splitText(offset) : (start.childNodes[offset] ?? null);
      const reference = next === node ? node.nextSibling : next;
      parent.insertBefore(node, reference);
      if (this.collapsed) setEnd(this, 1, [parent, reference ? indexOf(reference) : lengthOf(parent)]);
    }

    /** @param {Node} parent */
    surroundContents(parent) {
      const [first, last] = this._points().map(([it]) => (is(it, 'Text') ? it.parentNode : it));
      if (first !== last) throw new DOMException('The range holds only part of a node.', 'InvalidStateError');
      if (is(parent, 'Document') || is(parent, 'DocumentType') || is(parent, 'DocumentFragment'))
        throw new DOMException('That node cannot surround a range.', 'InvalidNodeTypeError');
      withReactions(() => {
        const contents = takeContents(this, 'extract');
        if (parent.firstChild) parent.textContent = '';
        this._insert(parent);
        parent.appendChild(contents);
        this.selectNode(parent);
      });
    }

    cloneRange() {
      const [start, end] = this._points();
      return between(start, end);
    }

    getClientRects() {
      return api.rectList(api.rectsBetween(this.boundaries[0], this.boundaries[1]));
    }

    /** https://drafts.csswg.org/cssom-view/#dom-range-getboundingclientrect */
    getBoundingClientRect() {
      const all = api.rectsBetween(this.boundaries[0], this.boundaries[1]);
      const filled = all.filter((it) => it.width && it.height);
      if (!filled.length) return all[0] ?? new api.DOMRect();
      const [left, top] = [Math.min(...filled.map((it) => it.left)), Math.min(...filled.map((it) => it.top))];
      const [right, bottom] = [Math.max(...filled.map((it) => it.right)), Math.max(...filled.map((it) => it.bottom))];
      return new api.DOMRect(left, top, right - left, bottom - top);
    }

    /**
     * https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dom-range-createcontextualfragment
     * @param {string} markup
     */
    createContextualFragment(markup) {
      const text = `${markup}`;
      return withReactions(() => this._parse(text));
    }

    /** @param {string} markup */
    _parse(markup) {
      const start = this.startContainer;
      const [context, document] = [
        is(start, 'Element') ? start : start.parentElement,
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
      const [start, end] = this._points();
      const walker = api.document.createTreeWalker(this.commonAncestorContainer);
      let text = '';
      for (let node = walker.root; node; node = walker.nextNode()) {
        if (!is(node, 'Text') || compare([node, node.length], start) < 0 || compare([node, 0], end) > 0) continue;
        text += node.data.slice(node === start[0] ? start[1] : 0, node === end[0] ? end[1] : undefined);
      }
      return text;
    }
  }
  api.define(Range, {
    isConstructible: true,
    constants: { START_TO_START: 0, START_TO_END: 1, END_TO_END: 2, END_TO_START: 3 },
    takes: {
      Node: [
        'setStart',
        'setEnd',
        'setStartBefore',
        'setStartAfter',
        'setEndBefore',
        'setEndAfter',
        'selectNode',
        'selectNodeContents',
        'comparePoint',
        'isPointInRange',
        'intersectsNode',
        'insertNode',
        'surroundContents',
      ],
    },
  });

  /** @param {Point} start */
  function between(start, end = start) {
    const range = new Range();
    select(range, start, end);
    return range;
  }

  /** @param {object[]} boundaries */
  const over = (boundaries) => Object.assign(new Range(), { boundaries });
  const createRange = (/** @type {Document} */ document) => between([document, 0]);

  return { AbstractRange, Range, StaticRange, createRange, ranges: { between, checked, compare, over } };
};
