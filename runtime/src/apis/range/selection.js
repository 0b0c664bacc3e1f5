// https://w3c.github.io/selection-api/#selection-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException, is, lengthOf } = api;
  const { between, checked, compare, over } = api.ranges;

  /** The one that script has for the document's selection. @type {RangeState} */
  let known;

  /** @param {Node} node */
  const isOurs = (node) => node.getRootNode({ composed: true }) === api.document;

  /** @param {RangeState} range */
  function adopt(range) {
    range.onMove = () => {
      if (!api.isSelected(range.boundaries[0])) return;
      if (isOurs(range._points()[0][0])) api.noteSelectionMoved();
      else api.setSelection();
    };
    return (known = range);
  }

  function current() {
    const selected = api.selectedEnds();
    if (!selected) return undefined;
    const range = known && api.isSelected(known.boundaries[0]) ? known : adopt(over(selected.ends));
    const [start, end] = range._points();
    const [anchor, focus] = selected.isBackward ? [end, start] : [start, end];
    return { range, start, end, anchor, focus, isBackward: selected.isBackward, isCaret: !compare(start, end) };
  }

  /** @param {RangeState} range */
  const selectRange = (range, isBackward = false) =>
    api.setSelection(...adopt(range).boundaries.slice(0, 1), range.boundaries[1], isBackward);

  /** @param {TreePoint} anchor */
  function select(anchor, focus = anchor) {
    if (anchor[0].getRootNode() !== focus[0].getRootNode()) anchor = focus;
    const isBackward = compare(anchor, focus) > 0;
    selectRange(isBackward ? between(focus, anchor) : between(anchor, focus), isBackward);
  }

  /** @param {string} problem */
  function required(problem) {
    if (!current()) throw new DOMException(problem, 'InvalidStateError');
    return current();
  }

  /** @param {unknown} node @param {number} place */
  function nodeFrom(node, place) {
    if (!is(node, 'Node')) throw new TypeError(`Parameter ${place} is not of type 'Node'.`);
    return node;
  }

  /**
   * Takes a point out of the shadow trees that hold none of these roots.
   * @param {TreePoint} point @param {Node[]} roots
   */
  function seenFrom(point, roots, side = 0) {
    /** @param {Node} root @param {Node} node @returns {boolean} */
    const holds = (root, node) => root === node || (is(node, 'ShadowRoot') && holds(root, node.host.getRootNode()));
    for (let root; is((root = point[0].getRootNode()), 'ShadowRoot') && !roots.some((it) => holds(root, it));) {
      point = [root.host.parentNode, api.indexOf(root.host) + side];
    }
    return point;
  }

  class Selection {
    #roots;

    /** @param {Node} root The document, or a shadow root that it is seen from. */
    constructor(root) {
      this.#roots = [root];
    }

    /** @param {'anchor' | 'focus'} name @returns {TreePoint} */
    #point(name) {
      const point = current()?.[name];
      return point ? seenFrom(point, this.#roots) : [null, 0];
    }

    get anchorNode() {
      return this.#point('anchor')[0];
    }
    get anchorOffset() {
      return this.#point('anchor')[1];
    }
    get focusNode() {
      return this.#point('focus')[0];
    }
    get focusOffset() {
      return this.#point('focus')[1];
    }
    get baseNode() {
      return this.anchorNode;
    }
    get baseOffset() {
      return this.anchorOffset;
    }
    get extentNode() {
      return this.focusNode;
    }
    get extentOffset() {
      return this.focusOffset;
    }
    get isCollapsed() {
      return current()?.isCaret ?? true;
    }
    get rangeCount() {
      return current() ? 1 : 0;
    }

    get type() {
      if (!current()) return 'None';
      // A text field may have a range, where the document has a caret.
      return this.isCollapsed && !api.selectedText() ? 'Caret' : 'Range';
    }

    get direction() {
      if (this.isCollapsed) return 'none';
      return current().isBackward ? 'backward' : 'forward';
    }

    /** @param {number} index */
    getRangeAt(index) {
      if (index >>> 0 >= this.rangeCount)
        throw new DOMException(`${index >>> 0} is not a valid index.`, 'IndexSizeError');
      const { range, start } = current();
      const seen = seenFrom(start, this.#roots);
      return seen === start ? range : between(seen);
    }

    /** @param {unknown} options */
    getComposedRanges(options = undefined) {
      const roots = Array.from(api.dictionary(options).shadowRoots ?? []);
      if (!current()) return [];
      const [start, end] = [seenFrom(current().start, roots), seenFrom(current().end, roots, 1)];
      return [
        new api.StaticRange({
          startContainer: start[0],
          startOffset: start[1],
          endContainer: end[0],
          endOffset: end[1],
        }),
      ];
    }

    /** @param {RangeState} range */
    addRange(range) {
      if (isOurs(range._points()[0][0]) && !current()) selectRange(range);
    }

    /** @param {RangeState} range */
    removeRange(range) {
      if (range !== current()?.range) throw new DOMException('Range not found.', 'NotFoundError');
      api.setSelection();
    }

    removeAllRanges() {
      api.setSelection();
    }

    empty() {
      api.setSelection();
    }

    /** @param {Node} node */
    collapse(node, offset = 0) {
      if (node === null || node === undefined) return api.setSelection();
      const point = checked(nodeFrom(node, 1), offset);
      return isOurs(node) ? select(point) : undefined;
    }

    /** @param {Node} node */
    setPosition(node, offset = 0) {
      this.collapse(node, offset);
    }

    collapseToStart() {
      select(required('there is no selection.').start);
    }

    collapseToEnd() {
      select(required('there is no selection.').end);
    }

    /** @param {Node} node */
    extend(node, offset = 0) {
      if (isOurs(node))
        select(required("This Selection object doesn't have any Ranges.").anchor, checked(node, offset));
    }

    /** @param {Node} anchorNode @param {number} anchorOffset @param {Node} focusNode @param {number} focusOffset */
    setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset) {
      const [anchor, focus] = [
        checked(nodeFrom(anchorNode, 1), anchorOffset),
        checked(nodeFrom(focusNode, 3), focusOffset),
      ];
      if (isOurs(anchorNode) && isOurs(focusNode)) select(anchor, focus);
    }

    /** @param {Node} node */
    selectAllChildren(node) {
      const start = checked(node, 0);
      if (isOurs(node)) select(start, [node, node.childNodes.length]);
    }

    modify(alter = '', direction = '', granularity = '') {
      const [how, way, step] = [alter, direction, granularity].map((it) => `${it}`.toLowerCase());
      if (!['extend', 'move'].includes(how) || !['backward', 'forward', 'left', 'right'].includes(way)) return;
      api.modifySelection(how === 'extend', way === 'forward' || way === 'right', step);
    }

    deleteFromDocument() {
      current()?.range.deleteContents();
    }

    /** @param {Node} node */
    containsNode(node, allowsPart = false) {
      const { start, end } = current() ?? {};
      if (!start || node.getRootNode() !== start[0].getRootNode()) return false;
      const [first, last] = /** @type {TreePoint[]} */ ([0, lengthOf(node)].map((offset) => [node, offset]));
      return compare(start, allowsPart ? last : first) <= 0 && compare(end, allowsPart ? first : last) >= 0;
    }

    toString() {
      return api.selectedText();
    }
  }
  api.define(Selection, {
    takes: { Node: ['containsNode', 'extend', 'selectAllChildren'], Range: ['addRange', 'removeRange'] },
  });

  /** @type {WeakMap<Node, Selection>} */
  const selections = new WeakMap();

  /** @param {Node} root */
  function getSelection(root = api.document) {
    if ((root.ownerDocument ?? root) !== api.document) return null;
    if (!selections.has(root)) selections.set(root, new Selection(root));
    return selections.get(root);
  }

  /** https://drafts.csswg.org/cssom-view/#caretposition */
  class CaretPosition {
    /** @param {TreePoint} point */
    constructor(point) {
      this.offsetNode = point[0];
      this.offset = point[1];
    }

    getClientRect() {
      const [start, end] = between([this.offsetNode, this.offset]).boundaries;
      return api.rectsBetween(start, end)[0] ?? null;
    }
  }
  api.define(CaretPosition, { readonly: ['offsetNode', 'offset'] });

  /** @template T @param {(point: TreePoint) => T} make */
  const fromPoint =
    (make) =>
    (/** @type {Document} */ document, x = 0, y = 0) => {
      const { width, height } = api.viewport();
      const place = document === api.document && x >= 0 && y >= 0 && x < width && y < height && api.placeAt(x, y);
      return place ? make(seenFrom(place, [])) : null;
    };

  return {
    CaretPosition,
    Selection,
    caretPositionFromPoint: fromPoint((point) => new CaretPosition(point)),
    caretRangeFromPoint: fromPoint(between),
    getSelection,
  };
};
