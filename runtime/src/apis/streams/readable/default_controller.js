// https://streams.spec.whatwg.org/#rs-default-controller-class

/** @param {Api} api */
(api) => {
  'use strict';
  const { SizedQueue, promiseOf, wrongState } = api.streamTools;

  /** The steps that are the same for a stream of bytes. */
  class ReadableController {
    stream;
    queue = new SizedQueue();
    isOfBytes = false;
    isCloseRequested = false;
    #algorithms;
    #highWaterMark;
    #isStarted = false;
    #isPulling = false;
    #pullsAgain = false;

    /** @param {ReadableState} stream @param {SourceAlgorithms<any>} algorithms @param {number} highWaterMark */
    constructor(stream, algorithms, highWaterMark) {
      this.stream = stream;
      this.#algorithms = algorithms;
      this.#highWaterMark = highWaterMark;
      stream.controller = this;
    }

    get desiredSize() {
      if (this.stream.state === 'errored') return null;
      return this.stream.state === 'closed' ? 0 : this.#highWaterMark - this.queue.totalSize;
    }

    /** @param {unknown} [reason] */
    error(reason = undefined) {
      this._error(reason);
    }

    get _canCloseOrEnqueue() {
      return !this.isCloseRequested && this.stream.state === 'readable';
    }

    /** @param {'close' | 'enqueue'} member */
    _requireOpen(member) {
      if (this._canCloseOrEnqueue) return;
      const place = `${this.isOfBytes ? 'ReadableByteStreamController' : 'ReadableStreamDefaultController'}.${member}`;
      const deed = member === 'close' ? 'Cannot close' : 'Cannot enqueue a chunk into';
      if (this.stream.state === 'errored') throw wrongState(place, `${deed} an errored readable stream`);
      const how = member === 'close' ? 'has already' : 'is closed or has';
      throw wrongState(place, `${deed} a readable stream that ${how} been requested to be closed`);
    }

    _start() {
      const begin = () => {
        this.#isStarted = true;
        this._pullIfNeeded();
      };
      if (!this.#algorithms.start) begin();
      else promiseThen(promiseOf(this.#algorithms.start(this)), begin, (reason) => this._error(reason));
    }

    /** https://streams.spec.whatwg.org/#readable-stream-default-controller-should-call-pull */
    get _shouldPull() {
      return this._canCloseOrEnqueue && this.#isStarted && (this.stream._reads > 0 || this.desiredSize > 0);
    }

    /** https://streams.spec.whatwg.org/#readable-stream-default-controller-call-pull-if-needed */
    _pullIfNeeded() {
      if (!this._shouldPull) return;
      if (this.#isPulling) {
        this.#pullsAgain = true;
        return;
      }
      this.#isPulling = true;
      const goOn = () => {
        this.#isPulling = false;
        if (!this.#pullsAgain) return;
        this.#pullsAgain = false;
        this._pullIfNeeded();
      };
      promiseThen(this.#algorithms.pull(this), goOn, (reason) => this._error(reason));
    }

    _closeStream() {
      this.#algorithms = undefined;
      this.stream._close();
    }

    _reset() {
      this.queue.reset();
    }

    /** https://streams.spec.whatwg.org/#readable-stream-default-controller-error @param {unknown} error */
    _error(error) {
      if (this.stream.state !== 'readable') return;
      this._reset();
      this.#algorithms = undefined;
      this.stream._error(error);
    }

    /** https://streams.spec.whatwg.org/#rs-default-controller-private-cancel @param {unknown} reason */
    _cancelSteps(reason) {
      const algorithms = this.#algorithms;
      this._reset();
      this.#algorithms = undefined;
      return algorithms.cancel(reason);
    }

    /** Only a stream of bytes has any. */
    _releaseSteps() {}
  }

  class ReadableStreamDefaultController extends ReadableController {
    #strategy;

    /** @param {ReadableState} stream @param {SourceAlgorithms<any>} algorithms @param {Strategy} strategy */
    constructor(stream, algorithms, strategy) {
      super(stream, algorithms, strategy.highWaterMark);
      this.#strategy = strategy;
    }

    close() {
      this._requireOpen('close');
      this._close();
    }

    /** @param {unknown} [chunk] */
    enqueue(chunk = undefined) {
      this._requireOpen('enqueue');
      this._enqueue(chunk);
    }

    /** https://streams.spec.whatwg.org/#readable-stream-default-controller-close */
    _close() {
      if (!this._canCloseOrEnqueue) return;
      this.isCloseRequested = true;
      if (this.queue.isEmpty) this._closeStream();
    }

    /** https://streams.spec.whatwg.org/#readable-stream-default-controller-enqueue @param {unknown} chunk */
    _enqueue(chunk) {
      if (!this._canCloseOrEnqueue) return;
      if (this.stream._reads > 0) this.stream.reader.requests.shift().chunkSteps(chunk);
      else this.#store(chunk);
      this._pullIfNeeded();
    }

    /** @param {unknown} chunk */
    #store(chunk) {
      try {
        this.queue.enqueue(chunk, this.#strategy.size(chunk));
      } catch (error) {
        this._error(error);
        throw error;
      }
    }

    /** https://streams.spec.whatwg.org/#rs-default-controller-private-pull @param {ReadRequest} request */
    _pullSteps(request) {
      if (this.queue.isEmpty) {
        this.stream.reader.requests.push(request);
        this._pullIfNeeded();
        return;
      }
      const chunk = this.queue.dequeue();
      if (this.isCloseRequested && this.queue.isEmpty) this._closeStream();
      else this._pullIfNeeded();
      request.chunkSteps(chunk);
    }
  }
  api.define(ReadableStreamDefaultController);

  /** @type {Api['setUpDefaultController']} */
  function setUpDefaultController(stream, algorithms, strategy) {
    new ReadableStreamDefaultController(stream, algorithms, strategy)._start();
  }

  return { ReadableController, ReadableStreamDefaultController, setUpDefaultController };
};
