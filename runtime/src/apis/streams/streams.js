// Readable streams with a default reader: enough for bodies and for a page's own sources.
// https://streams.spec.whatwg.org/#rs

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {PromiseWithResolvers<{value: unknown, done: boolean}>} Read */
  const lack = (/** @type {string} */ what) => new api.DOMException(`jsloop lacks ${what}.`, 'NotSupportedError');
  const locked = () => new TypeError('The stream is locked.');
  const released = () => new TypeError('The reader has been released.');

  class ReadableStreamDefaultController {
    #stream;

    /** @param {ReadableStream} stream */
    constructor(stream) {
      this.#stream = stream;
    }

    get desiredSize() {
      return this.#stream._desiredSize;
    }

    /** @param {unknown} [chunk] */
    enqueue(chunk = undefined) {
      this.#stream._enqueue(chunk);
    }

    close() {
      this.#stream._close();
    }

    /** @param {unknown} [reason] */
    error(reason = undefined) {
      this.#stream._fail(reason);
    }
  }
  api.define(ReadableStreamDefaultController);

  class ReadableStreamDefaultReader {
    /** Null once it has been released. */
    #stream;

    /** @param {ReadableStream} stream @param {Promise<void>} closed */
    constructor(stream, closed) {
      this.#stream = stream;
      this.closed = closed;
    }

    read() {
      return this.#stream?._read() ?? Promise.reject(released());
    }

    /** @param {unknown} [reason] */
    cancel(reason = undefined) {
      return this.#stream?._cancel(reason) ?? Promise.reject(released());
    }

    releaseLock() {
      this.#stream?._unlock();
      this.#stream = null;
    }
  }
  api.define(ReadableStreamDefaultReader, { readonly: ['closed'], promises: ['closed', 'read', 'cancel'] });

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
    #sizeOf;
    #controller = new ReadableStreamDefaultController(this);

    /** @param {any} [source] @param {QueuingStrategy} [strategy] */
    constructor(source = {}, strategy = {}) {
      const isOfBytes = source.type === 'bytes';
      if (source.type !== undefined && !isOfBytes) throw new TypeError(`'${source.type}' is not a type of stream.`);
      if (isOfBytes && source.autoAllocateChunkSize) throw lack('autoAllocateChunkSize');
      const { highWaterMark = isOfBytes ? 0 : 1 } = strategy;
      this.#sizeOf = strategy.size ?? ((chunk) => (isOfBytes ? chunk.byteLength : 1));
      if (!(highWaterMark >= 0)) throw new RangeError('The high water mark is negative, or is no number.');
      [this.#source, this.#limit] = [source, highWaterMark];
      promiseThen(this.#closed.promise, undefined, () => {});
      this.#wantsAnotherPull = true;
      if (source.start || highWaterMark) this.#after(source.start?.(api.wrap(this.#controller)));
      else this.#isBusy = false;
    }

    get locked() {
      return this.#isLocked;
    }

    /** @param {unknown} [reason] */
    cancel(reason = undefined) {
      return this.#isLocked ? Promise.reject(locked()) : this._cancel(reason);
    }

    /** @param {ReadableStreamGetReaderOptions} [options] */
    getReader(options = undefined) {
      if (options?.mode === 'byob') throw lack("a reader of mode 'byob'");
      if (this.#isLocked) throw locked();
      this.#isLocked = true;
      return new ReadableStreamDefaultReader(this, this.#closed.promise);
    }

    tee() {
      return this._tee().map(api.wrap);
    }

    /** @param {{preventCancel?: boolean}} [options] */
    values(options = undefined) {
      const reader = this.getReader();
      const end = () => (reader.releaseLock(), { value: /** @type {unknown} */ (undefined), done: true });
      const iterator = {
        next: () => promiseThen(reader.read(), (result) => (result.done ? end() : result)),
        /** @param {unknown} reason */
        return: (reason) => promiseThen(options?.preventCancel ? Promise.resolve() : reader.cancel(reason), end),
        [Symbol.asyncIterator]: () => iterator,
      };
      return iterator;
    }

    /** https://streams.spec.whatwg.org/#readable-stream-tee */
    _tee() {
      const reader = this.getReader();
      /** @type {Set<ReadableStream>} */
      const open = new Set();
      /** @param {Awaited<Read['promise']>} result */
      function share({ value, done }) {
        open.forEach((branch) => (done ? open.delete(branch) && branch._close() : branch._enqueue(value)));
      }
      const pull = () => promiseThen(reader.read(), share, (reason) => open.forEach((branch) => branch._fail(reason)));
      return [0, 1].map(() => {
        const cancel = (/** @type {unknown} */ reason) =>
          open.delete(branch) && open.size === 0 ? reader.cancel(reason) : undefined;
        /** @type {ReadableStream} */
        const branch = new ReadableStream({ pull, cancel });
        open.add(branch);
        return branch;
      });
    }

    /** https://streams.spec.whatwg.org/#read-loop @type {StreamState['_readAll']} */
    _readAll(succeed, fail) {
      const reader = this.getReader();
      /** @type {unknown[]} */
      const chunks = [];
      function readNext() {
        promiseThen(reader.read(), take, fail);
      }
      /** @param {Awaited<Read['promise']>} result */
      function take({ value, done }) {
        if (done) return succeed(chunks);
        chunks.push(value);
        return readNext();
      }
      readNext();
    }

    _read() {
      const read = /** @type {Read} */ (Promise.withResolvers());
      this.#reads.push(read);
      this.#flow();
      return read.promise;
    }

    _unlock() {
      this.#reads.splice(0).forEach((read) => read.reject(released()));
      this.#isLocked = false;
    }

    get _desiredSize() {
      if (this.#state === 'errored') return null;
      return this.#state === 'closed' ? 0 : this.#limit - this.#queuedSize;
    }

    /** @param {unknown} value */
    _enqueue(value) {
      this.#requireReadable();
      const sizeOf = this.#sizeOf;
      try {
        // A chunk that a read is waiting for never stands in the queue.
        const size = this.#reads.length ? 0 : Number(sizeOf(value));
        if (!(size >= 0 && size < Infinity)) throw new RangeError("A chunk's size is negative, or is not finite.");
        this.#queue.push({ value, size });
        this.#queuedSize += size;
      } catch (error) {
        this._fail(error);
        throw error;
      }
      this.#flow();
    }

    _close() {
      this.#requireReadable();
      this.#state = 'closing';
      this.#flow();
    }

    #requireReadable() {
      if (this.#state !== 'readable') throw new TypeError('The stream is closed.');
    }

    /** @param {unknown} reason */
    _fail(reason) {
      if (this.#state === 'closed' || this.#state === 'errored') return;
      [this.#state, this.#error, this.#queue] = ['errored', reason, []];
      this.#closed.reject(reason);
      this.#flow();
    }

    /** @param {unknown} reason @returns {Promise<void>} */
    _cancel(reason) {
      if (this.#state === 'errored') return Promise.reject(this.#error);
      if (this.#state === 'closed') return Promise.resolve();
      [this.#state, this.#queue] = ['closing', []];
      this.#flow();
      const cancelling = Promise.try(() => this.#source.cancel?.(reason));
      return promiseThen(cancelling, () => {});
    }

    /** @param {unknown} work What `start` or `pull` returned. */
    #after(work) {
      const goOn = () => {
        this.#isBusy = false;
        if (this.#wantsAnotherPull) this.#flow();
      };
      promiseThen(Promise.resolve(work), goOn, (reason) => this._fail(reason));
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
      this.#after(Promise.try(() => this.#source.pull(api.wrap(this.#controller))));
    }
  }
  api.define(ReadableStream, { isConstructible: true, promises: ['cancel'], asyncIterator: 'values' });

  /** The bytes come in one chunk: at the first read, or in a task after it. @type {Api['streamOfBytes']} */
  function streamOfBytes(take, isAtHand) {
    let isCancelled = false;
    /** @returns {Promise<void>} */
    const pull = () =>
      new Promise((resolve) => {
        const bytes = take();
        const finish = () => {
          if (!isCancelled && bytes.length) stream._enqueue(bytes);
          if (!isCancelled) stream._close();
          resolve();
        };
        if (isAtHand) finish();
        else api.queueTask('networking', 'stream read', finish);
      });
    const cancel = () => {
      isCancelled = true;
      take();
    };
    const stream = new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
    return stream;
  }

  return { ReadableStream, streamOfBytes };
};
