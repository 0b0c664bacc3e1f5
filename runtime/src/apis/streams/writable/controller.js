// https://streams.spec.whatwg.org/#ws-default-controller-class

/** @param {Api} api */
(api) => {
  'use strict';
  const { SizedQueue, promiseOf } = api.streamTools;
  /** It stands in the queue after the last chunk. */
  const CLOSE = Symbol('close');

  class WritableStreamDefaultController {
    signal = api.newSignal();
    queue = new SizedQueue();
    isStarted = false;
    #stream;
    /** Undefined once the sink has been told of the end. */
    #algorithms;
    #strategy;

    /** @param {WritableState} stream @param {SinkAlgorithms} algorithms @param {Strategy} strategy */
    constructor(stream, algorithms, strategy) {
      this.#stream = stream;
      this.#algorithms = algorithms;
      this.#strategy = strategy;
    }

    /** @param {unknown} [reason] */
    error(reason = undefined) {
      this._errorIfNeeded(reason);
    }

    get _desiredSize() {
      return this.#strategy.highWaterMark - this.queue.totalSize;
    }

    _start() {
      const begin = () => {
        this.isStarted = true;
        this.#advanceQueue();
      };
      promiseThen(promiseOf(this.#algorithms.start(this)), begin, (reason) => {
        this.isStarted = true;
        this.#stream._dealWithRejection(reason);
      });
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-controller-get-chunk-size @param {unknown} chunk */
    _sizeOf(chunk) {
      try {
        return this.#algorithms ? this.#strategy.size(chunk) : 1;
      } catch (error) {
        this._errorIfNeeded(error);
        return 1;
      }
    }

    /**
     * https://streams.spec.whatwg.org/#writable-stream-default-controller-write
     * @param {unknown} chunk @param {number} size
     */
    _write(chunk, size) {
      try {
        this.queue.enqueue(chunk, size);
      } catch (error) {
        this._errorIfNeeded(error);
        return;
      }
      this.#stream._updateBackpressure();
      this.#advanceQueue();
    }

    _close() {
      this.queue.enqueue(CLOSE, 0);
      this.#advanceQueue();
    }

    /** @param {unknown} error */
    _errorIfNeeded(error) {
      if (this.#stream.state !== 'writable') return;
      this.#algorithms = undefined;
      this.#stream._startErroring(error);
    }

    /** https://streams.spec.whatwg.org/#ws-default-controller-private-abort @param {unknown} reason */
    _abortSteps(reason) {
      const aborting = this.#algorithms.abort(reason);
      this.#algorithms = undefined;
      return aborting;
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-controller-advance-queue-if-needed */
    #advanceQueue() {
      const stream = this.#stream;
      if (!this.isStarted || stream.inFlightWrite) return;
      if (stream.state === 'erroring') stream._finishErroring();
      else if (this.queue.isEmpty) return;
      else if (this.queue.peek() === CLOSE) this.#processClose();
      else this.#processWrite(this.queue.peek());
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-controller-process-close */
    #processClose() {
      const stream = this.#stream;
      stream._beginClose();
      this.queue.dequeue();
      const closing = this.#algorithms.close();
      this.#algorithms = undefined;
      promiseThen(
        closing,
        () => stream._finishClose(),
        (reason) => stream._failClose(reason),
      );
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-controller-process-write @param {unknown} chunk */
    #processWrite(chunk) {
      const stream = this.#stream;
      stream._beginWrite();
      const goOn = () => {
        stream._finishWrite();
        this.queue.dequeue();
        stream._updateBackpressure();
        this.#advanceQueue();
      };
      promiseThen(this.#algorithms.write(chunk, this), goOn, (reason) => {
        if (stream.state === 'writable') this.#algorithms = undefined;
        stream._failWrite(reason);
      });
    }
  }
  api.define(WritableStreamDefaultController, { readonly: ['signal'] });

  /**
   * https://streams.spec.whatwg.org/#set-up-writable-stream-default-controller
   * @type {Api['setUpWritableController']}
   */
  function setUpWritableController(stream, algorithms, strategy) {
    const controller = new WritableStreamDefaultController(stream, algorithms, strategy);
    stream.controller = controller;
    stream._updateBackpressure();
    controller._start();
  }

  return { WritableStreamDefaultController, setUpWritableController };
};
