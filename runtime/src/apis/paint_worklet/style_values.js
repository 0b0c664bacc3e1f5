// As much of https://drafts.css-houdini.org/css-typed-om/ as a painter needs to read its properties.

/** @param {Api} api */
(api) => {
  'use strict';

  class CSSStyleValue {
    #text;

    /** @param {string} text */
    constructor(text) {
      this.#text = text;
    }

    toString() {
      return this.#text;
    }
  }
  api.define(CSSStyleValue);

  class CSSKeywordValue extends CSSStyleValue {
    get value() {
      return this.toString();
    }
  }
  api.define(CSSKeywordValue);

  class CSSUnitValue extends CSSStyleValue {
    /** @type {number} */
    #value;
    /** @type {string} */
    #unit;

    /** @param {string} text @param {number} value @param {string} unit */
    constructor(text, value, unit) {
      super(text);
      [this.#value, this.#unit] = [value, unit];
    }

    get value() {
      return this.#value;
    }

    get unit() {
      return this.#unit;
    }
  }
  api.define(CSSUnitValue);

  /** A computed value has no `var()` left, so it is one piece or none. */
  class CSSUnparsedValue extends CSSStyleValue {
    #pieces;

    /** @param {string} text */
    constructor(text) {
      super(text);
      this.#pieces = text === '' ? [] : [text];
      if (text !== '') Object.defineProperty(api.wrap(this), 0, { value: text, enumerable: true });
    }

    get length() {
      return this.#pieces.length;
    }

    values() {
      return this.#pieces.values();
    }
  }
  api.define(CSSUnparsedValue, { iterator: 'values' });

  /** https://drafts.css-houdini.org/css-typed-om/#reify-stylevalue @param {string} text @param {boolean} isTyped */
  function reify(text, isTyped) {
    if (!isTyped) return new CSSUnparsedValue(text);
    const [, number, unit] = /^(-?[\d.]+(?:e[-+]?\d+)?)([a-z]*|%)$/.exec(text) ?? [];
    if (number) return new CSSUnitValue(text, Number(number), unit === '%' ? 'percent' : unit || 'number');
    return /^[a-z-]+$/i.test(text) ? new CSSKeywordValue(text) : new CSSStyleValue(text);
  }

  class StylePropertyMapReadOnly {
    /** @type {Map<string, CSSStyleValue>} */
    #values = new Map();

    /** @param {PropertyValue[]} values */
    constructor(values) {
      for (const [name, text, isTyped] of values) this.#values.set(name, api.wrap(reify(text, isTyped)));
    }

    /** @param {string} property */
    get(property) {
      const name = `${property}`;
      if (name.startsWith('--')) return this.#values.get(name);
      if (!api.isValidStyle(name, 'initial')) throw new TypeError(`Invalid propertyName: ${name}`);
      return this.#values.get(name.toLowerCase());
    }

    /** @param {string} property */
    getAll(property) {
      return [this.get(property)].filter(Boolean);
    }

    /** @param {string} property */
    has(property) {
      return this.get(property) !== undefined;
    }

    get size() {
      return this.#values.size;
    }

    entries() {
      return Array.from(this.#values, ([name, value]) => /** @type {const} */ ([name, [value]])).values();
    }

    keys() {
      return Array.from(this.#values, ([name]) => name).values();
    }

    values() {
      return Array.from(this.#values, ([, value]) => [value]).values();
    }

    /** @param {(value: CSSStyleValue[], name: string, map: object) => void} callback @param {unknown} [self] */
    forEach(callback, self = undefined) {
      this.#values.forEach((value, name) => callback.call(self, [value], name, api.wrap(this)));
    }
  }
  api.define(StylePropertyMapReadOnly, { iterator: 'entries', takes: { Function: ['forEach'] } });

  const createStyleMap = (/** @type {PropertyValue[]} */ values) => new StylePropertyMapReadOnly(values);

  return { CSSKeywordValue, CSSStyleValue, CSSUnitValue, CSSUnparsedValue, StylePropertyMapReadOnly, createStyleMap };
};
