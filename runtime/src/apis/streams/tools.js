// What every kind of stream needs: promises, errors, the conversion of arguments, and a queue.

/** @param {Api} api */
(api) => {
  'use strict';
  const isNode = api.isNode();
  const EMPTY = Object.freeze(Object.create(null));
  const nothing = () => {};
  const resolved = () => Promise.resolve();

  /** @template T */
  class Deferred {
    /** @type {PromiseWithResolvers<T>} */
    #resolvers = Promise.withResolvers();
    promise = this.#resolvers.promise;
    isPending = true;

    /** @param {T | Promise<T>} [value] */
    resolve(value) {
      this.isPending = false;
      this.#resolvers.resolve(value);
    }

    /** @param {unknown} reason */
    reject(reason) {
      this.isPending = false;
      this.#resolvers.reject(reason);
    }

    /** @param {unknown} reason */
    rejectAsHandled(reason) {
      promiseThen(this.promise, undefined, nothing);
      this.reject(reason);
    }
  }

  /** @typedef {{value: unknown, size: number, after: Entry | null}} Entry */

  /** https://streams.spec.whatwg.org/#queue-with-sizes */
  class SizedQueue {
    /** @type {Entry | null} */
    #first = null;
    /** @type {Entry | null} */
    #last = null;
    totalSize = 0;

    get isEmpty() {
      return this.#first === null;
    }

    /** @param {unknown} value @param {number} size */
    enqueue(value, size) {
      if (!(size >= 0 && size < Infinity)) {
        throw new RangeError(
          "The return value of a queuing strategy's size function must be a finite, non-NaN, non-negative number",
        );
      }
      /** @type {Entry} */
      const entry = { value, size, after: null };
      if (this.#last) this.#last.after = entry;
      else this.#first = entry;
      this.#last = entry;
      this.totalSize += size;
    }

    dequeue() {
      const { value, size, after } = this.#first;
      this.#first = after;
      if (!after) this.#last = null;
      // Rounding could take it below zero.
      this.totalSize = Math.max(0, this.totalSize - size);
      return value;
    }

    peek() {
      return this.#first.value;
    }

    /** @param {number} size */
    shrinkFirst(size) {
      this.#first.size -= size;
      this.totalSize -= size;
    }

    reset() {
      this.#first = this.#last = null;
      this.totalSize = 0;
    }
  }

  /**
   * Deviation: Chromium uses a returned promise as it is. Node wraps it in another, which takes two microtasks more.
   * @type {StreamTools['promiseOf']}
   */
  const promiseOf = (result) => (isNode ? new Promise((resolve) => resolve(result)) : Promise.resolve(result));

  /** @type {StreamTools['attempt']} */
  function attempt(steps) {
    try {
      return promiseOf(steps());
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** @type {StreamTools['refusal']} */
  function refusal(place, problem, kind = TypeError) {
    if (isNode || !place) return new kind(problem);
    const parts = place.split('.');
    const deed = parts.length > 1 ? `execute '${parts[1]}' on` : 'construct';
    return new kind(`Failed to ${deed} '${parts[0]}': ${problem}`);
  }

  /** @type {StreamTools['wrongState']} */
  function wrongState(place, problem) {
    if (!isNode) return refusal(place, problem);
    return Object.assign(new TypeError(`Invalid state: ${problem}`), { code: 'ERR_INVALID_STATE' });
  }

  const isObject = (/** @type {unknown} */ value) => Object(value) === value;

  /** https://webidl.spec.whatwg.org/#js-dictionary @type {StreamTools['dictionary']} */
  function dictionary(place, value) {
    if (value === undefined || value === null) return EMPTY;
    if (!isObject(value)) throw refusal(place, 'The provided value is not an object.');
    return value;
  }

  /** @type {StreamTools['callback']} */
  function callback(place, holder, name) {
    const method = holder[name];
    if (method === undefined) return undefined;
    if (typeof method !== 'function') throw refusal(place, `${name} must be a function or undefined`);
    return (...args) => Reflect.apply(method, holder, args);
  }

  /** https://webidl.spec.whatwg.org/#EnforceRange @type {StreamTools['enforceRange']} */
  function enforceRange(place, value) {
    const whole = Math.trunc(/** @type {number} */ (value));
    if (whole >= 0 && whole <= Number.MAX_SAFE_INTEGER) return whole + 0;
    throw refusal(place, "Value is outside the 'unsigned long long' value range.");
  }

  /** @type {StreamTools['convertStrategy']} */
  function convertStrategy(place, value) {
    const given = dictionary(place, value);
    const mark = given.highWaterMark;
    const highWaterMark = mark === undefined ? undefined : +mark;
    const { size } = given;
    if (size !== undefined && typeof size !== 'function') {
      throw refusal(place, "A queuing strategy's size property must be a function");
    }
    return { highWaterMark, size };
  }

  /** @type {StreamTools['countTo']} */
  const countTo = (highWaterMark) => ({ highWaterMark, size: () => 1 });

  /** https://streams.spec.whatwg.org/#qs-abstract-ops @type {StreamTools['extractStrategy']} */
  function extractStrategy(place, given, usualMark) {
    const { highWaterMark = usualMark, size } = given;
    if (!(highWaterMark >= 0)) {
      const problem = "A queuing strategy's highWaterMark property must be a nonnegative, non-NaN number";
      throw refusal(place, problem, RangeError);
    }
    return size ? { highWaterMark, size: (chunk) => +size(chunk) } : countTo(highWaterMark);
  }

  /** @type {StreamTools} */
  const streamTools = {
    Deferred,
    SizedQueue,
    attempt,
    callback,
    convertStrategy,
    countTo,
    dictionary,
    enforceRange,
    extractStrategy,
    inMicrotask: (steps) => void promiseThen(resolved(), steps),
    isNode,
    isObject,
    nothing,
    promiseOf,
    refusal,
    resolved,
    wrongState,
  };
  return { streamTools };
};
