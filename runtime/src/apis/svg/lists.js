// Lists of SVG's lengths, points and transforms.
// https://svgwg.org/svg2-draft/types.html#ListInterfaces

/** @param {Api} api */
(api) => {
  'use strict';
  const { LENGTH, Point, format, holding, numbersIn } = api.svgValues;
  /** @typedef {{object: SvgValue, value: unknown}} Item */

  /** It keeps its items in step with its attribute. */
  class List {
    /** @type {Item[]} */
    #items = [];
    /** The values that the items stand for. @type {unknown[]} */
    #seen;
    #cell;
    #Kind;

    /** @param {SvgType['Kind']} Kind @param {Cell<unknown[]>} cell */
    constructor(Kind, cell) {
      this.#Kind = Kind;
      this.#cell = cell;
    }

    /** Deviation: as in Chromium, a new value of the attribute detaches the old items. */
    get #all() {
      if (this.#seen !== this.#cell.get()) {
        this.#seen = this.#cell.get();
        this.#replace(this.#seen.map((value) => ({ object: new this.#Kind(holding(value)), value })));
      }
      return this.#items;
    }

    /** @param {Item[]} items */
    #replace(items) {
      for (const { object, value } of this.#items) object.cell = holding(value);
      this.#items = items;
      for (const item of items) {
        const set = (/** @type {unknown} */ value) => {
          if (!this.#all.includes(item)) return item.object.cell.set(value);
          return this.#commit(this.#all.map((other) => (other === item ? { ...item, value } : other)));
        };
        item.object.cell = { get: () => item.value, set, place: this.#cell.place };
      }
    }

    /** @param {Item[]} items */
    #commit(items, keepsText = false) {
      const values = items.map(({ value }) => value);
      this.#cell.set(values, keepsText);
      this.#seen = values;
      this.#replace(items);
    }

    /** Returns the new item, or else the old. @param {number} start @param {number} count @param {SvgValue[]} given */
    #splice(start, count, ...given) {
      const added = given.map((object) => {
        const { cell } = object;
        // One that belongs to an attribute already is copied.
        return { object: cell.place ? new this.#Kind(cell) : object, value: cell.get() };
      });
      const old = this.#all[start];
      this.#commit(this.#all.toSpliced(start, count, ...added));
      return (added[0] ?? old)?.object;
    }

    /** @param {number} given */
    #checked(given) {
      if (given >>> 0 < this.length) return given >>> 0;
      throw new api.DOMException(`The index ${given} is out of range.`, 'IndexSizeError');
    }

    get length() {
      return this.#all.length;
    }
    get numberOfItems() {
      return this.length;
    }
    clear() {
      this.#splice(0, Infinity);
    }
    initialize(/** @type {SvgValue} */ item) {
      return this.#splice(0, Infinity, item);
    }
    appendItem(/** @type {SvgValue} */ item) {
      return this.#splice(Infinity, 0, item);
    }
    getItem(/** @type {number} */ index) {
      return this._item(this.#checked(index));
    }
    removeItem(/** @type {number} */ index) {
      return this.#splice(this.#checked(index), 1);
    }

    /** @param {SvgValue} item @param {number} index */
    insertItemBefore(item, index) {
      return this.#splice(index >>> 0, 0, item);
    }

    /** @param {SvgValue} item @param {number} index */
    replaceItem(item, index) {
      return this.#splice(this.#checked(index), 1, item);
    }

    /** @param {number} index */
    _item(index) {
      return this.#all[index]?.object;
    }

    /** @param {number} index @param {unknown} given */
    _setItem(index, given) {
      const { name } = this.#Kind;
      const item = api.unwrap(given, /** @type {Kind} */ (name));
      if (!item) throw new TypeError(`The value is not an ${name}.`);
      this.replaceItem(item, index);
    }

    /** @param {SvgValue} object */
    _condense(object) {
      this.#commit([{ object, value: object.cell.get() }], true);
    }
  }

  /** @type {Api['svgLists']['defineList']} */
  function defineList(Kind, itemName) {
    api.define(Kind, { takes: { [itemName]: ['initialize', 'appendItem', 'insertItemBefore', 'replaceItem'] } });
  }

  class SVGLengthList extends List {
    /** @param {Cell} cell */
    constructor(cell) {
      super(LENGTH.Kind, cell);
    }
  }
  defineList(SVGLengthList, 'SVGLength');

  class SVGPointList extends List {
    /** @param {Cell} cell */
    constructor(cell) {
      super(Point, cell);
    }
  }
  defineList(SVGPointList, 'SVGPoint');

  /** @type {Internal['svgLists']} */
  const svgLists = {
    List,
    defineList,
    LENGTHS: {
      Kind: SVGLengthList,
      parse(text) {
        const lengths = (text.match(/[^\s,]+/g) ?? []).map(LENGTH.parse);
        return lengths.includes(undefined) ? [] : lengths;
      },
      serialize: (lengths) => lengths.map(LENGTH.serialize).join(' '),
    },
    POINTS: {
      Kind: SVGPointList,
      parse: (text) => numbersIn(text).flatMap((y, index, all) => (index % 2 ? [{ x: all[index - 1], y }] : [])),
      serialize: (points) => points.map(({ x, y }) => format(x, y)).join(' '),
    },
  };

  return { svgLists };
};
