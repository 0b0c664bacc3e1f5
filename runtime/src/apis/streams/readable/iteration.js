// https://streams.spec.whatwg.org/#rs-asynciterator

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, isNode, nothing, resolved } = api.streamTools;
  const TAG = 'ReadableStream AsyncIterator';
  const END = Symbol('end of iteration');

  /** @typedef {{value: unknown, done: boolean}} Result */

  /** https://webidl.spec.whatwg.org/#js-asynchronous-iterator-prototype-object */
  class Iteration {
    reader;
    preventCancel;
    isFinished = false;
    /** @type {Promise<any> | undefined} */
    ongoing;

    /** @param {ReadableState} stream @param {boolean} preventCancel */
    constructor(stream, preventCancel) {
      this.reader = api.acquireReader(stream, 'ReadableStream.values');
      this.preventCancel = preventCancel;
    }

    /** Runs the steps once the calls before have settled. @param {() => Promise<any>} steps */
    inTurn(steps) {
      this.ongoing = this.ongoing ? promiseThen(this.ongoing, steps, steps) : steps();
      return this.ongoing;
    }

    advance() {
      return this.inTurn(() => (this.isFinished ? Promise.resolve({ done: true, value: undefined }) : this.read()));
    }

    /** @returns {Promise<Result>} */
    read() {
      const chunk = /** @type {Deferred<unknown>} */ (new Deferred());
      this.reader._read({
        chunkSteps: (value) => chunk.resolve(value),
        closeSteps: () => {
          this.reader._release();
          chunk.resolve(END);
        },
        errorSteps: (error) => {
          this.reader._release();
          chunk.reject(error);
        },
      });
      /** @param {unknown} value */
      const fulfill = (value) => {
        this.ongoing = undefined;
        this.isFinished ||= value === END;
        return value === END ? { done: true, value: undefined } : { done: false, value };
      };
      return promiseThen(chunk.promise, fulfill, (error) => {
        this.ongoing = undefined;
        this.isFinished = true;
        throw error;
      });
    }

    /** Returns the promise of the cancelling, if there is any. @param {unknown} reason */
    finish(reason) {
      if (this.isFinished) return undefined;
      this.isFinished = true;
      const { stream } = this.reader;
      if (!stream) return undefined;
      const cancelling = this.preventCancel ? undefined : stream._cancel(reason);
      if (this.reader.stream) this.reader._release();
      return cancelling;
    }

    /** @param {unknown} value */
    stop(value) {
      const finished = this.inTurn(() => {
        const cancelling = this.finish(value);
        // Deviation: Chromium takes this microtask more than the standard.
        return cancelling ? promiseThen(cancelling, nothing) : resolved();
      });
      return promiseThen(finished, () => ({ done: true, value }));
    }
  }

  /** Node's first read waits for a microtask, and its results take one fewer. */
  class NodeIteration extends Iteration {
    isStarted = false;

    advance() {
      if (!this.isStarted) this.ongoing = resolved();
      this.isStarted = true;
      return super.advance();
    }

    read() {
      const result = /** @type {Deferred<Result>} */ (new Deferred());
      const end = () => {
        this.ongoing = undefined;
        this.isFinished = true;
        this.reader._release();
      };
      this.reader._read({
        chunkSteps: (value) => {
          this.ongoing = undefined;
          result.resolve({ value, done: false });
        },
        closeSteps: () => {
          end();
          result.resolve({ done: true, value: undefined });
        },
        errorSteps: (error) => {
          end();
          result.reject(error);
        },
      });
      return result.promise;
    }

    /** @param {unknown} value */
    stop(value) {
      this.isStarted = true;
      return this.inTurn(() => {
        const cancelling = this.finish(value);
        const result = { done: true, value };
        return cancelling ? promiseThen(cancelling, () => result) : Promise.resolve(result);
      });
    }
  }

  /** @type {WeakMap<object, Iteration>} */
  const iterations = new WeakMap();
  const refuse = () => Promise.reject(new TypeError('Illegal invocation'));
  const asyncGenerators = Object.getPrototypeOf(async function* () {}).prototype;
  const prototype = {
    __proto__: Object.getPrototypeOf(asyncGenerators),
    next() {
      return iterations.get(this)?.advance() ?? refuse();
    },
    /** @param {unknown} [value] */
    return(value = undefined) {
      return iterations.get(this)?.stop(value) ?? refuse();
    },
  };
  Object.defineProperty(prototype, Symbol.toStringTag, { value: TAG, configurable: true });

  /** @type {Api['iterateStream']} */
  function iterateStream(stream, preventCancel) {
    const iterator = Object.create(prototype);
    iterations.set(iterator, new (isNode ? NodeIteration : Iteration)(stream, preventCancel));
    return iterator;
  }

  return { iterateStream };
};
