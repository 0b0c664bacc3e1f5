// https://nodejs.org/docs/latest-v20.x/api/timers.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const LONGEST_DELAY = 2 ** 31 - 1;
  /** What Node's `finally` takes, with the promise that it hands the outcome on to. */
  const TICKS_OF_FINALLY = 4;
  /** Those that have been turned into numbers. @type {Map<string, Timeout>} */
  const byNumber = new Map();
  let lastNumber = 0;

  /** What a timer and an immediate share. */
  class Handle {
    /** @type {number | undefined} */
    #id;
    #isReferenced = true;

    /** Takes the id of what is now scheduled, if anything is. @param {Handle} handle @param {number} [id] */
    static replace(handle, id) {
      if (handle.#id !== undefined) api.cancelCallback(handle.#id);
      handle.#id = id;
      if (!handle.#isReferenced) handle.unref();
    }

    /** @param {Handle} handle */
    static forget(handle) {
      handle.#id = undefined;
    }

    /** @param {boolean} isReferenced */
    #setReferenced(isReferenced) {
      this.#isReferenced = isReferenced;
      if (this.#id !== undefined) api.setReferenced(this.#id, isReferenced);
      return this;
    }

    ref() {
      return this.#setReferenced(true);
    }

    unref() {
      return this.#setReferenced(false);
    }

    hasRef() {
      return this.#isReferenced;
    }
  }

  class Timeout extends Handle {
    /** @type {(since?: number) => unknown} */
    #start;
    #isCleared = false;
    #number = ++lastNumber;

    /** @param {AnyFunction} callback @param {number} given @param {unknown[]} args @param {boolean} repeats */
    constructor(callback, given, args, repeats) {
      if (typeof callback !== 'function') throw api.nodeErrors.wrongType('callback', 'function', callback);
      super();
      const wanted = Number(given);
      if (wanted > LONGEST_DELAY)
        api.process.emitWarning(
          `${wanted} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`,
          'TimeoutOverflowWarning',
        );
      const delay = wanted >= 1 && wanted <= LONGEST_DELAY ? Math.trunc(wanted) : 1;
      const run = () => {
        const since = api.now();
        Handle.forget(this);
        try {
          Reflect.apply(callback, this, args);
        } finally {
          if (repeats) this.#start(since);
          else byNumber.delete(`${this.#number}`);
        }
      };
      const context = api.currentContext();
      this.#start = (since) =>
        this.#isCleared || Handle.replace(this, api.startTimer(run, delay, repeats, since, context));
      this.#start();
    }

    refresh() {
      this.#start();
      return this;
    }

    close() {
      this.#isCleared = true;
      byNumber.delete(`${this.#number}`);
      Handle.replace(this);
      return this;
    }

    [Symbol.toPrimitive]() {
      byNumber.set(`${this.#number}`, this);
      return this.#number;
    }
  }

  class Immediate extends Handle {
    /** @param {AnyFunction} callback @param {unknown[]} args */
    constructor(callback, args) {
      if (typeof callback !== 'function') throw api.nodeErrors.wrongType('callback', 'function', callback);
      super();
      Handle.replace(
        this,
        api.queueInPhase('check', '', () => {
          Handle.forget(this);
          this.unref();
          Reflect.apply(callback, this, args);
        }),
      );
    }
  }

  const setTimeout = (
    /** @type {AnyFunction} */ callback,
    /** @type {number} */ delay,
    /** @type {unknown[]} */ ...args
  ) => new Timeout(callback, delay, args, false);
  const setInterval = (
    /** @type {AnyFunction} */ callback,
    /** @type {number} */ delay,
    /** @type {unknown[]} */ ...args
  ) => new Timeout(callback, delay, args, true);
  const setImmediate = (/** @type {AnyFunction} */ callback, /** @type {unknown[]} */ ...args) =>
    new Immediate(callback, args);
  /** @type {(timer: unknown) => void} */
  const clearTimeout = (timer) =>
    void (timer instanceof Timeout ? timer : byNumber.get(typeof timer === 'object' ? '' : String(timer)))?.close();
  const clearImmediate = (/** @type {unknown} */ immediate) => {
    if (immediate instanceof Immediate) Handle.replace(immediate.unref());
  };

  /** @typedef {{signal?: AbortSignal, ref?: boolean}} Options */
  /** @param {unknown} delay @param {Options} options */
  function check(delay, options = {}) {
    const { requireSignal, requireType } = api.nodeErrors;
    if (delay !== undefined) requireType('delay', 'number', delay);
    requireType('options', 'object', options);
    const { signal, ref = true } = options;
    requireSignal('options.signal', signal);
    requireType('options.ref', 'boolean', ref);
    return { signal, ref };
  }

  /** @param {(settle: () => void) => Handle} start @param {unknown} value @param {Options} [options] */
  function promised(start, value, options, /** @type {unknown} */ delay = undefined) {
    try {
      return settledBy(start, value, check(delay, options));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /**
   * Settles as the promise does.
   * @param {Promise<unknown>} promise @param {number} ticks @returns {Promise<unknown>}
   */
  const later = (promise, ticks) => (ticks ? later(promiseThen(promise), ticks - 1) : promise);

  /** @param {(settle: () => void) => Handle} start @param {unknown} value @param {Options} options */
  function settledBy(start, value, { signal, ref }) {
    if (signal?.aborted) return Promise.reject(api.nodeErrors.aborted(signal));
    const { promise, resolve, reject } = Promise.withResolvers();
    const handle = start(() => resolve(value));
    if (!ref) handle.unref();
    if (!signal) return promise;
    const abort = () => {
      Handle.replace(handle);
      reject(api.nodeErrors.aborted(signal));
    };
    const stopListening = api.listenForAbort(signal, abort, { once: false });
    const adopted = later(promise, 1);
    promiseThen(adopted, stopListening, stopListening);
    return later(adopted, TICKS_OF_FINALLY);
  }

  /** @param {number} delay @param {unknown} value @param {Options} options */
  const sleep = (delay, value, options) => promised((settle) => setTimeout(settle, delay), value, options, delay);

  const promises = {
    setTimeout: sleep,
    setImmediate: (/** @type {unknown} */ value, /** @type {Options} */ options) =>
      promised(setImmediate, value, options),
    /** @param {number} delay @param {unknown} value @param {Options} options */
    async *setInterval(delay, value, options) {
      const { signal, ref } = check(delay, options);
      if (signal?.aborted) throw api.nodeErrors.aborted(signal);
      let [owed, wake] = [0, /** @type {AnyFunction} */ (() => {})];
      const interval = setInterval(() => wake(void owed++), delay);
      const abort = () => wake(void interval.close());
      if (!ref) interval.unref();
      const stopListening = signal && api.listenForAbort(signal, abort);
      try {
        while (!signal?.aborted) {
          // Observable: Node awaits too.
          if (!owed) await new Promise((resolve) => (wake = resolve));
          for (; owed > 0; owed--) yield value;
        }
        throw api.nodeErrors.aborted(signal);
      } finally {
        interval.close();
        stopListening?.();
      }
    },
    scheduler: {
      wait: (/** @type {number} */ delay, /** @type {Options} */ options) => sleep(delay, undefined, options),
      yield: () => promised(setImmediate, undefined),
    },
  };
  Object.defineProperty(setTimeout, Symbol.for('nodejs.util.promisify.custom'), { value: promises.setTimeout });
  Object.defineProperty(setImmediate, Symbol.for('nodejs.util.promisify.custom'), { value: promises.setImmediate });

  /** `AbortSignal.timeout`. @param {number} delay */
  function timeoutSignal(delay) {
    api.nodeErrors.requireInteger('delay', delay, 0, 2 ** 32 - 1);
    const controller = new api.AbortController();
    const abort = () =>
      controller.abort(new api.DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    setTimeout(abort, delay).unref();
    return controller.signal;
  }

  return {
    timeoutSignal,
    nodeTimers: {
      setTimeout,
      setInterval,
      setImmediate,
      clearTimeout,
      clearInterval: clearTimeout,
      clearImmediate,
      promises,
    },
  };
};
