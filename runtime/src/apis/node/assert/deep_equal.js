// https://nodejs.org/docs/latest-v20.x/api/assert.html#comparison-details
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { kindOf } = api;
  const isObject = (/** @type {unknown} */ value) => typeof value === 'object' && value !== null;
  const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value);
  const BOXED = ['BigInt', 'Boolean', 'Number', 'String', 'Symbol'];

  class Comparison {
    #isStrict;
    /** The objects that are being compared, on each side, with their depths. */
    #open = [new Map(), new Map()];

    /** @param {boolean} isStrict */
    constructor(isStrict) {
      this.#isStrict = isStrict;
    }

    /** @param {any} a @param {any} b @returns {boolean} */
    equal(a, b) {
      if (!isObject(a) || !isObject(b)) {
        // oxlint-disable-next-line eqeqeq -- The loose comparison is that operator's.
        return Object.is(a, b) || (!this.#isStrict && !isObject(a) && !isObject(b) && a == b);
      }
      if (a === b) return true;
      if (this.#isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
      if (tagOf(a) !== tagOf(b)) return false;
      const [left, right] = this.#open;
      if (left.has(a) && right.has(b)) return left.get(a) === right.get(b);
      left.set(a, left.size);
      right.set(b, left.get(a));
      const isEqual = this.#haveEqualContents(a, b) && this.#haveEqualProperties(a, b);
      left.delete(a);
      right.delete(b);
      return isEqual;
    }

    /** @param {any} a @param {any} b */
    #haveEqualContents(a, b) {
      const kind = Array.isArray(a) ? 'Array' : kindOf(a);
      const same = (/** @type {string[]} */ ...names) => names.every((name) => this.equal(a[name], b[name]));
      if (kind !== 'Array' && kind !== 'Proxy' && kindOf(b) !== 'Proxy' && kind !== kindOf(b)) return false;
      if (ArrayBuffer.isView(a) || kind?.endsWith('ArrayBuffer')) return this.#haveEqualBytes(a, b);
      if (BOXED.includes(tagOf(a).slice(8, -1)) || kind === 'Date') return Object.is(a.valueOf(), b.valueOf());
      if (kind === 'Error') return same('message', 'name', 'cause', 'errors');
      if (kind === 'RegExp') return same('source', 'flags', 'lastIndex');
      if (kind === 'Map' || kind === 'Set') return a.size === b.size && this.#haveEqualEntries(a, b);
      return a instanceof api.URL ? same('href') : kind !== 'Array' || a.length === b.length;
    }

    /** @param {any} a @param {any} b */
    #haveEqualBytes(a, b) {
      if (a.byteLength !== b.byteLength) return false;
      if (!this.#isStrict && kindOf(a).startsWith('Float'))
        return a.every((/** @type {number} */ it, /** @type {number} */ at) => it === b[at]);
      const [left, right] = [a, b].map((it) => new Uint8Array(it.buffer ?? it, it.byteOffset, it.byteLength));
      return left.every((byte, at) => byte === right[at]);
    }

    /** Their order does not count. @param {Map<unknown, unknown> | Set<unknown>} a @param {any} b */
    #haveEqualEntries(a, b) {
      const unmatched = new Map(b.entries());
      const strays = [...a.entries()].filter(
        ([key, value]) => !(unmatched.has(key) && this.equal(value, unmatched.get(key)) && unmatched.delete(key)),
      );
      return strays.every(([key, value]) => {
        const match = [...unmatched].find((other) => this.equal(key, other[0]) && this.equal(value, other[1]));
        return match && unmatched.delete(match[0]);
      });
    }

    /** @param {any} object */
    #keysOf(object) {
      const keys = Object.keys(object).slice(ArrayBuffer.isView(object) ? (Reflect.get(object, 'length') ?? 0) : 0);
      const isShown = (/** @type {symbol} */ key) => Object.prototype.propertyIsEnumerable.call(object, key);
      return [...keys, ...(this.#isStrict ? Object.getOwnPropertySymbols(object).filter(isShown) : [])];
    }

    /** @param {any} a @param {any} b */
    #haveEqualProperties(a, b) {
      const keys = this.#keysOf(a);
      const isShared = (/** @type {string | symbol} */ key) => Object.prototype.propertyIsEnumerable.call(b, key);
      return keys.length === this.#keysOf(b).length && keys.every((key) => isShared(key) && this.equal(a[key], b[key]));
    }
  }

  /** @type {NodeInternal['isDeepEqual']} */
  const isDeepEqual = (a, b, isStrict) => new Comparison(isStrict).equal(a, b);
  return { isDeepEqual };
};
