// Lists of SVG's lengths, points and transforms.
// https://svgwg.org/svg2-draft/types.html#ListInterfaces

/** @param {Api} api */
(api) => {
  'use strict';
  const { cellOf, create, holding, setCell } = api.svgValues;
  /** @typedef {{object: object, value: unknown}} Item */

  /** Keeps a list's items in step with its attribute. */
  class Items {
    /** @type {Item[]} */
    #items = [];
    /** The values that the items stand for. @type {unknown[]} */
    #seen;
    #cell;
    #Kind;

    /** @param {Function} Kind @param {Cell<unknown[]>} cell */
    constructor(Kind, cell) {
      this.#Kind = Kind;
      this.#cell = cell;
    }

    /** Deviation: as in Chromium, a new value of the attribute detaches the old items. */
    get all() {
      if (this.#seen !== this.#cell.get()) {
        this.#seen = this.#cell.get();
        this.#replace(this.#seen.map((value) => ({ object: create(this.#Kind, holding(value)), value })));
      }
      return this.#items;
    }

    /** @param {Item[]} items */
    #replace(items) {
      for (const { object, value } of this.#items) setCell(object, holding(value));
      this.#items = items;
      for (const item of items) {
        const set = (/** @type {unknown} */ value) => {
          if (!this.all.includes(item)) return cellOf(item.object, this.#Kind).set(value);
          return this.#commit(this.all.map((other) => (other === item ? { ...item, value } : other)));
        };
        setCell(item.object, { get: () => item.value, set, place: this.#cell.place });
      }
    }

    /** @param {Item[]} items */
    #commit(items, keepsText = false) {
      const values = items.map(({ value }) => value);
      this.#cell.set(values, keepsText);
      this.#seen = values;
      this.#replace(items);
    }

    /** Returns the new item, or else the old. @param {number} start @param {number} count @param {object[]} given */
    splice(start, count, ...given) {
      const added = given.map((object) => {
        const cell = cellOf(object, this.#Kind);
        // One that belongs to an attribute already is copied.
        return { object: cell.place ? create(this.#Kind, cell) : object, value: cell.get() };
      });
      const old = this.all[start];
      this.#commit(this.all.toSpliced(start, count, ...added));
      return (added[0] ?? old)?.object;
    }

    /** @param {object} object */
    condense(object) {
      this.#commit([{ object, value: cellOf(object, this.#Kind).get() }], true);
    }

    /** @param {number} given */
    checked(given) {
      if (given >>> 0 < this.all.length) return given >>> 0;
      throw new api.DOMException(`The index ${given} is out of range.`, 'IndexSizeError');
    }
  }

  /** @type {WeakMap<object, Items>} */
  const contents = new WeakMap();

  class List {
    get length() {
      return contents.get(this).all.length;
    }
    get numberOfItems() {
      return this.length;
    }
    clear() {
      contents.get(this).splice(0, Infinity);
    }
    initialize(/** @type {object} */ item) {
      return contents.get(this).splice(0, Infinity, item);
    }
    appendItem(/** @type {object} */ item) {
      return contents.get(this).splice(Infinity, 0, item);
    }
    getItem(/** @type {number} */ index) {
      return contents.get(this).all[contents.get(this).checked(index)].object;
    }
    removeItem(/** @type {number} */ index) {
      return contents.get(this).splice(contents.get(this).checked(index), 1);
    }

    /** @param {object} item @param {number} index */
    insertItemBefore(item, index) {
      return contents.get(this).splice(index >>> 0, 0, item);
    }

    /** @param {object} item @param {number} index */
    replaceItem(item, index) {
      return contents.get(this).splice(contents.get(this).checked(index), 1, item);
    }

    [Symbol.iterator]() {
      return contents
        .get(this)
        .all.map(({ object }) => object)
        .values();
    }
  }

  const isIndex = (/** @type {string | symbol} */ key) => /^\d+$/.test(String(key));
  /** @type {ProxyHandler<object>} */
  const INDEXED = {
    get: (list, key) => (isIndex(key) ? contents.get(list).all[Number(key)]?.object : Reflect.get(list, key)),
    has: (list, key) => (isIndex(key) ? Number(key) < contents.get(list).all.length : key in list),
    set: (list, key, item, self) => (isIndex(key) ? self.replaceItem(item, key) : Reflect.set(list, key, item)),
  };

  /** @type {Map<SvgListType, object>} */
  const prototypes = new Map();

  /** @type {Internal['svgLists']['createList']} */
  function createList(type, cell) {
    if (!prototypes.has(type)) {
      prototypes.set(type, Object.create(List.prototype, { [Symbol.toStringTag]: { value: type.name } }));
      type.addMembers?.(prototypes.get(type), (list, item) => contents.get(list).condense(item));
    }
    const [target, items] = [Object.create(prototypes.get(type)), new Items(type.Kind, cell)];
    const list = new Proxy(target, INDEXED);
    contents.set(target, items).set(list, items);
    return list;
  }

  return { svgLists: { createList } };
};
