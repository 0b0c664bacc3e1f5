// The standard's operations on iterators, for edited code that does without Boa's.

'use strict';

/** @param {Helper} helper */
({ call, goesOnAfterRejection, hurry, isLikeNode }) => {
  /** @typedef {{ iterator: any, next: any }} IteratorRecord */

  const MOST_ITEMS = 2 ** 53 - 1;

  /** @param {unknown} value */
  const isObject = (value) => (typeof value === 'object' ? value !== null : typeof value === 'function');

  /** @param {any} result */
  function checked(result) {
    if (isObject(result)) return result;
    throw new TypeError(`Iterator result ${typeof result === 'symbol' ? result.toString() : result} is not an object`);
  }

  /** https://tc39.es/ecma262/#sec-getmethod @param {any} value @param {PropertyKey} key */
  function getMethod(value, key) {
    const method = value[key] ?? undefined;
    if (method === undefined || typeof method === 'function') return method;
    throw new TypeError(`The iterator's ${key.toString()} is not a function`);
  }

  /**
   * https://tc39.es/ecma262/#sec-getiterator
   * @param {any} iterable @param {boolean} isAsync @returns {IteratorRecord}
   */
  function getIterator(iterable, isAsync) {
    const isMissing = iterable === null || iterable === undefined;
    const method = isMissing ? undefined : getMethod(iterable, isAsync ? Symbol.asyncIterator : Symbol.iterator);
    if (!method && isAsync) return asyncFromSync(getIterator(iterable, false));
    if (!method) throw new TypeError(`${isMissing ? iterable : typeof iterable} is not iterable`);
    return open(iterable, method);
  }

  /**
   * https://tc39.es/ecma262/#sec-getiteratorfrommethod
   * @param {unknown} iterable @param {Function} method @returns {IteratorRecord}
   */
  function open(iterable, method) {
    const iterator = call(iterable, method);
    if (!isObject(iterator)) throw new TypeError('Result of the Symbol.iterator method is not an object');
    return { iterator, next: iterator.next };
  }

  /** @param {any} iterator */
  function close(iterator) {
    const method = getMethod(iterator, 'return');
    if (method) checked(call(iterator, method));
  }

  /** https://tc39.es/ecma262/#sec-createasyncfromsynciterator @param {IteratorRecord} record */
  function asyncFromSync({ iterator, next }) {
    /** @param {'next' | 'return' | 'throw'} name @param {unknown[]} args */
    async function resume(name, args) {
      const method = name === 'next' ? next : getMethod(iterator, name);
      if (!method && name === 'return') return { value: args[0], done: true };
      if (!method && name === 'throw') {
        // Node 20 follows an older standard.
        if (isLikeNode()) throw args[0];
        close(iterator);
        throw new TypeError("The iterator does not provide a 'throw' method");
      }
      const result = checked(args.length ? call(iterator, method, args[0]) : call(iterator, method));
      const done = !!result.done;
      const { value } = result;
      try {
        // Observable: the standard awaits.
        return { value: await value, done };
      } catch (error) {
        try {
          if (!done && name !== 'return') close(iterator);
        } catch {
          // The first error is the one that counts.
        }
        throw error;
      }
    }
    /** @param {'next' | 'return' | 'throw'} name @returns {(...args: unknown[]) => unknown} */
    const method =
      (name) =>
      (...args) =>
        resume(name, args);
    return { iterator: { return: method('return'), throw: method('throw') }, next: method('next') };
  }

  /** The state of a rewritten loop. Each step has two halves, so that the loop can await between them. */
  class Iteration {
    /** @param {IteratorRecord} record */
    constructor(record) {
      this.record = record;
      /** Whether leaving the loop now must close the iterator. */
      this.isOpen = false;
      this.value = undefined;
      this.result = undefined;
    }

    next() {
      this.isOpen = false;
      return call(this.record.iterator, this.record.next);
    }

    /** @param {any} result */
    take(result) {
      if (checked(result).done) return false;
      this.value = result.value;
      this.isOpen = true;
      return true;
    }

    beginClosing() {
      if (!this.isOpen) return false;
      this.isOpen = false;
      const method = getMethod(this.record.iterator, 'return');
      if (method) this.result = call(this.record.iterator, method);
      return method !== undefined;
    }

    /** @param {unknown} result */
    finishClosing(result) {
      checked(result);
    }
  }

  /** @param {object} object */
  function* keysOf(object) {
    // Observable: this stands for the page's own loop.
    for (const key in object) yield key;
  }

  /** @typedef {{ returned?: { value: unknown } }} Outcome */

  /**
   * Stands for a result of an iterator's `return`, and notes the value if it is the last.
   * @param {any} result @param {Outcome} outcome @param {(value: unknown) => unknown} giveLast
   */
  function noteReturn(result, outcome, giveLast) {
    const { done } = checked(result);
    return {
      get value() {
        const { value } = result;
        if (done && outcome) outcome.returned = { value };
        return done ? giveLast(value) : value;
      },
      done,
    };
  }

  /**
   * Takes the place of the `await` that `yield*` has for an iterator's `return`. The `await` that Boa
   * has for that, and the one that it adds for a final value, then take no time.
   * @param {unknown} promise @param {Outcome} outcome
   */
  async function awaitReturn(promise, outcome) {
    try {
      // Observable: the standard awaits.
      return noteReturn(await promise, outcome, hurry);
    } finally {
      hurry();
    }
  }

  /** @param {any} value */
  function isConstructor(value) {
    try {
      return !!new new Proxy(value, { construct: () => ({}) })();
    } catch {
      return false;
    }
  }

  /** @param {object} array @param {number} index @param {unknown} value */
  function createItem(array, index, value) {
    Object.defineProperty(
      array,
      index,
      /** @type {object} */ ({ __proto__: null, value, writable: true, enumerable: true, configurable: true }),
    );
  }

  return {
    // Observable: the standard awaits each item.
    /**
     * https://tc39.es/ecma262/#sec-array.fromasync
     * @this {any} @param {any} items @param {Function} [map] @param {unknown} [self]
     */
    async fromAsync(items, map, self) {
      if (map !== undefined && typeof map !== 'function') throw new TypeError('The map function is not a function');
      const Class = isConstructor(this) ? this : Array;
      const asyncMethod = getMethod(items, Symbol.asyncIterator);
      const method = asyncMethod ?? getMethod(items, Symbol.iterator);
      let index = 0;
      if (!method) {
        const length = +items.length;
        const count = length > MOST_ITEMS ? MOST_ITEMS : length > 0 ? length - (length % 1) : 0;
        const array = new Class(count);
        for (; index < count; index++) {
          const value = await items[index];
          createItem(array, index, map ? await call(self, map, value, index) : value);
        }
        array.length = count;
        return array;
      }
      const array = new Class();
      const record = open(items, method);
      const { iterator, next } = asyncMethod ? record : asyncFromSync(record);
      try {
        for (let result; !(result = checked(await call(iterator, next))).done; index++) {
          createItem(array, index, map ? await call(self, map, result.value, index) : result.value);
        }
      } catch (error) {
        // Deviation: as in Chromium, the iterator is closed after an error of its own too.
        try {
          const close = getMethod(iterator, 'return');
          if (close) await call(iterator, close);
        } catch {
          // The first error is the one that counts.
        }
        throw error;
      }
      array.length = index;
      return array;
    },

    /** @param {unknown} iterable @param {boolean} isAsync */
    iterate: (iterable, isAsync) => new Iteration(getIterator(iterable, isAsync)),

    /** @param {object} object */
    iterateKeys(object) {
      const keys = keysOf(object);
      return new Iteration({ iterator: {}, next: () => generatorNext(keys) });
    },

    /**
     * Stands between `yield*` and its iterator.
     * @param {unknown} iterable @param {boolean} isAsync @param {Outcome} [outcome]
     */
    delegate(iterable, isAsync, outcome) {
      const { iterator, next } = getIterator(iterable, isAsync);
      let isClosing = false;
      /** @type {any} */
      const between = {
        next: (/** @type {unknown} */ value) => call(iterator, next, value),
        get throw() {
          // Deviation: as in Chromium, a rejected promise that was given to `return` goes to `next`.
          if (isAsync && goesOnAfterRejection()) return between.next;
          const method = getMethod(iterator, 'throw');
          isClosing = !method;
          return method && ((/** @type {unknown} */ error) => call(iterator, method, error));
        },
        get return() {
          const method = getMethod(iterator, 'return');
          if (isClosing) return method && (() => call(iterator, method));
          if (!method && !outcome) return undefined;
          return (/** @type {unknown} */ value) => {
            const result = method ? call(iterator, method, value) : { value, done: true };
            if (isAsync) return awaitReturn(result, outcome);
            // A result that is not the last goes to the generator's caller as it is.
            return checked(result).done ? noteReturn(result, outcome, (last) => last) : result;
          };
        },
      };
      return { [isAsync ? Symbol.asyncIterator : Symbol.iterator]: () => between };
    },

    /** An iterable whose iterator is left alone once it is done. @param {unknown} iterable */
    fuse(iterable) {
      const { iterator, next } = getIterator(iterable, false);
      let done = false;
      const between = {
        next() {
          const result = done ? undefined : checked(call(iterator, next));
          done ||= result.done;
          return {
            done,
            get value() {
              return result.value;
            },
          };
        },
        return() {
          close(iterator);
          return {};
        },
      };
      return { [Symbol.iterator]: () => between };
    },
  };
};
