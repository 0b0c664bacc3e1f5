// Readable streams with a default reader: enough for bodies and for a page's own sources.
// https://streams.spec.whatwg.org/#rs

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {PromiseWithResolvers<{value: unknown, done: boolean}>} Read */
  const lack = (/** @type {string} */ what) => new api.DOMException(`jsloop lacks ${what}.`, 'NotSupportedError');

  class ReadableStream {
    /** @type {{value: unknown, size: number}[]} */
    #queue = [];
    #queuedSize = 0;
    /** @type {Read[]} */
    #reads = [];
    /** @type {PromiseWithResolvers<void>} */
    #closed = Promise.withResolvers();
    /** @type {'readable' | 'closing' | 'closed' | 'errored'} */
    #state = 'readable';
    /** @type {unknown} */
    #error;
    #isLocked = false;
    /** While `start` or `pull` is at work. */
    #isBusy = true;
    #wantsAnotherPull = false;
    /** @type {any} */
    #source;
    /** @type {number} */
    #limit;
    #controller;

    /** @param {any} [source] @param {QueuingStrategy} [strategy] */
    constructor(source = {}, strategy = {}) {
      const isOfBytes = source.type === 'bytes';
      if (source.type !== undefined && !isOfBytes) throw new TypeError(`'${source.type}' is not a type of stream.`);
      if (isOfBytes && source.autoAllocateChunkSize) throw lack('autoAllocateChunkSize');
      const { highWaterMark = isOfBytes ? 0 : 1 } = strategy;
      const sizeOf = strategy.size ?? ((chunk) => (isOfBytes ? chunk.byteLength : 1));
      if (!(highWaterMark >= 0)) throw new RangeError('The high water mark is negative, or is no number.');
      [this.#source, this.#limit] = [source, highWaterMark];
      const room = () => (this.#state === 'closed' ? 0 : this.#limit - this.#queuedSize);
      const size = () => (this.#state === 'errored' ? null : room());
      this.#controller = {
        get desiredSize() {
          return size();
        },
        enqueue: (/** @type {unknown} */ chunk) => this.#change(() => this.#enqueue(chunk, sizeOf)),
        close: () => this.#change(() => (this.#state = 'closing')),
        error: (/** @type {unknown} */ reason) => this.#fail(reason),
      };
      this.#closed.promise.catch(() => {});
      this.#wantsAnotherPull = true;
      if (source.start || highWaterMark) this.#after(source.start?.(this.#controller));
      else this.#isBusy = false;
    }

    get locked() {
      return this.#isLocked;
    }

    /** @param {unknown} [reason] */
    cancel(reason) {
      return this.#isLocked ? Promise.reject(new TypeError('The stream is locked.')) : this.#cancel(reason);
    }

    /** @param {ReadableStreamGetReaderOptions} [options] */
    getReader(options) {
      if (options?.mode === 'byob') throw lack("a reader of mode 'byob'");
      if (this.#isLocked) throw new TypeError('The stream is locked.');
      let isHeld = (this.#isLocked = true);
      const released = () => Promise.reject(new TypeError('The reader has been released.'));
      return {
        closed: this.#closed.promise,
        cancel: (/** @type {unknown} */ reason) => (isHeld ? this.#cancel(reason) : released()),
        read: () => {
          if (!isHeld) return released();
          const read = /** @type {Read} */ (Promise.withResolvers());
          this.#reads.push(read);
          this.#flow();
          return read.promise;
        },
        releaseLock: () => {
          if (isHeld) this.#reads.splice(0).forEach((it) => it.reject(new TypeError('The reader has been released.')));
          this.#isLocked &&= !isHeld;
          isHeld = false;
        },
      };
    }

    tee() {
      const reader = this.getReader();
      /** @type {Set<ReadableStreamDefaultController>} */
      const open = new Set();
      const pull = () =>
        reader.read().then(
          ({ value, done }) => open.forEach((it) => (done ? open.delete(it) && it.close() : it.enqueue(value))),
          (reason) => open.forEach((it) => it.error(reason)),
        );
      return [0, 1].map(() => {
        /** @type {ReadableStreamDefaultController} */
        let own;
        const cancel = (/** @type {unknown} */ reason) =>
          open.delete(own) && open.size === 0 ? reader.cancel(reason) : undefined;
        return new ReadableStream({ start: (/** @type {typeof own} */ it) => open.add((own = it)), pull, cancel });
      });
    }

    /** @param {{preventCancel?: boolean}} [options] */
    values(options) {
      const reader = this.getReader();
      const end = () => (reader.releaseLock(), { value: /** @type {unknown} */ (undefined), done: true });
      const iterator = {
        next: () => reader.read().then((it) => (it.done ? end() : it)),
        /** @param {unknown} reason */
        return: (reason) => (options?.preventCancel ? Promise.resolve() : reader.cancel(reason)).then(end),
        [Symbol.asyncIterator]: () => iterator,
      };
      return iterator;
    }

    [Symbol.asyncIterator]() {
      return this.values();
    }

    /** @param {unknown} value @param {QueuingStrategySize} sizeOf */
    #enqueue(value, sizeOf) {
      try {
        // A chunk that a read is waiting for never stands in the queue.
        const size = this.#reads.length ? 0 : Number(sizeOf(value));
        if (!(size >= 0 && size < Infinity)) throw new RangeError("A chunk's size is negative, or is not finite.");
        this.#queue.push({ value, size });
        this.#queuedSize += size;
      } catch (error) {
        this.#fail(error);
        throw error;
      }
    }

    /** @param {() => void} change */
    #change(change) {
      if (this.#state !== 'readable') throw new TypeError('The stream is closed.');
      change();
      this.#flow();
    }

    /** @param {unknown} reason */
    #fail(reason) {
      if (this.#state === 'closed' || this.#state === 'errored') return;
      [this.#state, this.#error, this.#queue] = ['errored', reason, []];
      this.#closed.reject(reason);
      this.#flow();
    }

    /** @param {unknown} reason @returns {Promise<void>} */
    #cancel(reason) {
      if (this.#state === 'errored') return Promise.reject(this.#error);
      if (this.#state === 'closed') return Promise.resolve();
      [this.#state, this.#queue] = ['closing', []];
      this.#flow();
      return Promise.try(() => this.#source.cancel?.(reason)).then(() => {});
    }

    /** @param {unknown} work What `start` or `pull` returned. */
    #after(work) {
      const goOn = () => {
        this.#isBusy = false;
        if (this.#wantsAnotherPull) this.#flow();
      };
      Promise.resolve(work).then(goOn, (reason) => this.#fail(reason));
    }

    /** Gives waiting reads what there is, and asks the source for more if there is room. */
    #flow() {
      while (this.#reads.length && this.#queue.length) {
        const { value, size } = this.#queue.shift();
        this.#queuedSize = this.#queue.length ? this.#queuedSize - size : 0;
        this.#reads.shift().resolve({ value, done: false });
      }
      if (this.#state === 'closing' && !this.#queue.length) {
        this.#state = 'closed';
        this.#closed.resolve();
      }
      if (this.#state === 'closed') this.#reads.splice(0).forEach((it) => it.resolve({ value: undefined, done: true }));
      if (this.#state === 'errored') this.#reads.splice(0).forEach((it) => it.reject(this.#error));
      const hasRoom = this.#state === 'readable' && (this.#reads.length > 0 || this.#queuedSize < this.#limit);
      this.#wantsAnotherPull = hasRoom && this.#isBusy;
      if (!hasRoom || this.#isBusy || !this.#source.pull) return;
      this.#isBusy = true;
      this.#after(Promise.try(() => this.#source.pull(this.#controller)));
    }
  }

  /** The bytes come in one chunk: at the first read, or in a task after it. @type {Api['streamOfBytes']} */
  function streamOfBytes(take, isAtHand) {
    let isCancelled = false;
    /** @param {ReadableStreamDefaultController} controller @returns {Promise<void>} */
    const pull = (controller) =>
      new Promise((resolve) => {
        const bytes = take();
        const finish = () => {
          if (!isCancelled && bytes.length) controller.enqueue(bytes);
          if (!isCancelled) controller.close();
          resolve();
        };
        if (isAtHand) finish();
        else api.queueTask('networking', 'stream read', finish);
      });
    const cancel = () => {
      isCancelled = true;
      take();
    };
    return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
  }

  return { ReadableStream, streamOfBytes };
};
