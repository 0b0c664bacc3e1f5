// https://streams.spec.whatwg.org/#ws-class

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, attempt, callback, convertStrategy, dictionary, extractStrategy } = api.streamTools;
  const { isObject, refusal, resolved, wrongState } = api.streamTools;
  const NAME = 'WritableStream';
  /** In place of a sink, it says that the caller will give the stream its controller. */
  const BARE = {};

  /** https://streams.spec.whatwg.org/#underlying-sink-api @param {unknown} value @returns {SinkAlgorithms} */
  function convertSink(value) {
    const sink = dictionary(NAME, value);
    const abort = callback(NAME, sink, 'abort');
    const close = callback(NAME, sink, 'close');
    const start = callback(NAME, sink, 'start');
    const { type } = sink;
    const write = callback(NAME, sink, 'write');
    if (type !== undefined) throw refusal(NAME, 'Invalid type is specified', RangeError);
    return {
      start: (controller) => start?.(api.wrap(controller)),
      write: (chunk, controller) => attempt(() => write?.(chunk, api.wrap(controller))),
      close: () => attempt(() => close?.()),
      abort: (reason) => attempt(() => abort?.(reason)),
    };
  }

  class WritableStream {
    /** @type {WritableState['state']} */
    state = 'writable';
    /** @type {unknown} */
    storedError;
    hasBackpressure = false;
    /** @type {WritableControllerState} */
    controller;
    /** @type {WriterState | undefined} */
    writer;
    /** @type {Deferred[]} */
    writeRequests = [];
    /** @type {Deferred | undefined} */
    inFlightWrite;
    /** @type {Deferred | undefined} */
    #closeRequest;
    /** @type {Deferred | undefined} */
    #inFlightClose;
    /** @type {{outcome: Deferred, reason: unknown, wasErroring: boolean} | undefined} */
    #pendingAbort;

    /** @param {unknown} [sink] @param {unknown} [strategy] */
    constructor(sink = undefined, strategy = undefined) {
      if (sink === BARE) return;
      if (sink !== undefined && !isObject(sink)) throw refusal(NAME, "parameter 1 is not of type 'object'.");
      const given = convertStrategy(NAME, strategy);
      api.setUpWritableController(this, convertSink(sink), extractStrategy(NAME, given, 1));
    }

    get locked() {
      return this.writer !== undefined;
    }

    /** @param {unknown} [reason] */
    abort(reason = undefined) {
      if (this.locked) throw wrongState(`${NAME}.abort`, 'Cannot abort a locked stream');
      return this._abort(reason);
    }

    close() {
      if (this.locked) throw wrongState(`${NAME}.close`, 'Cannot close a locked stream');
      if (this._isClosing) throw wrongState(`${NAME}.close`, 'Cannot close a closed or closing stream');
      return this._close();
    }

    getWriter() {
      return api.acquireWriter(this, `${NAME}.getWriter`);
    }

    /** https://streams.spec.whatwg.org/#writable-stream-close-queued-or-in-flight */
    get _isClosing() {
      return Boolean(this.#closeRequest ?? this.#inFlightClose);
    }

    get #hasEnded() {
      return this.state === 'closed' || this.state === 'errored';
    }

    get #isBusy() {
      return Boolean(this.inFlightWrite ?? this.#inFlightClose);
    }

    /** https://streams.spec.whatwg.org/#writable-stream-abort @param {unknown} reason */
    _abort(reason) {
      if (!this.#hasEnded) api.signalAbort(this.controller.signal, reason);
      // A listener may have ended it.
      if (this.#hasEnded) return resolved();
      if (this.#pendingAbort) return this.#pendingAbort.outcome.promise;
      const outcome = new Deferred();
      const wasErroring = this.state === 'erroring';
      this.#pendingAbort = { outcome, reason, wasErroring };
      if (!wasErroring) this._startErroring(reason);
      return outcome.promise;
    }

    /** https://streams.spec.whatwg.org/#writable-stream-close */
    _close() {
      if (this.#hasEnded) {
        return Promise.reject(wrongState('', `Cannot close a ${this.state.toUpperCase()} writable stream`));
      }
      const request = new Deferred();
      this.#closeRequest = request;
      if (this.hasBackpressure && this.state === 'writable') this.writer?.readiness.resolve();
      this.controller._close();
      return request.promise;
    }

    /** https://streams.spec.whatwg.org/#writable-stream-deal-with-rejection @param {unknown} error */
    _dealWithRejection(error) {
      if (this.state === 'writable') this._startErroring(error);
      else this._finishErroring();
    }

    /** https://streams.spec.whatwg.org/#writable-stream-start-erroring @param {unknown} reason */
    _startErroring(reason) {
      this.state = 'erroring';
      this.storedError = reason;
      this.writer?._rejectReady(reason);
      if (!this.#isBusy && this.controller.isStarted) this._finishErroring();
    }

    /** https://streams.spec.whatwg.org/#writable-stream-finish-erroring */
    _finishErroring() {
      this.state = 'errored';
      this.controller.queue.reset();
      this.writeRequests.splice(0).forEach((request) => request.reject(this.storedError));
      const abort = this.#pendingAbort;
      this.#pendingAbort = undefined;
      if (!abort || abort.wasErroring) {
        abort?.outcome.reject(this.storedError);
        this.#rejectClosing();
        return;
      }
      const succeed = () => {
        abort.outcome.resolve();
        this.#rejectClosing();
      };
      promiseThen(this.controller._abortSteps(abort.reason), succeed, (error) => {
        abort.outcome.reject(error);
        this.#rejectClosing();
      });
    }

    /** https://streams.spec.whatwg.org/#writable-stream-reject-close-and-closed-promise-if-needed */
    #rejectClosing() {
      this.#closeRequest?.reject(this.storedError);
      this.#closeRequest = undefined;
      this.writer?.closing.rejectAsHandled(this.storedError);
    }

    _beginWrite() {
      this.inFlightWrite = this.writeRequests.shift();
    }

    _finishWrite() {
      this.inFlightWrite.resolve();
      this.inFlightWrite = undefined;
    }

    /** @param {unknown} error */
    _failWrite(error) {
      this.inFlightWrite.reject(error);
      this.inFlightWrite = undefined;
      this._dealWithRejection(error);
    }

    _beginClose() {
      this.#inFlightClose = this.#closeRequest;
      this.#closeRequest = undefined;
    }

    /** https://streams.spec.whatwg.org/#writable-stream-finish-in-flight-close */
    _finishClose() {
      this.#inFlightClose.resolve();
      // An abort that came while the sink was closing has come too late.
      this.#pendingAbort?.outcome.resolve();
      this.#inFlightClose = this.#pendingAbort = this.storedError = undefined;
      this.state = 'closed';
      this.writer?.closing.resolve();
    }

    /** https://streams.spec.whatwg.org/#writable-stream-finish-in-flight-close-with-error @param {unknown} error */
    _failClose(error) {
      this.#inFlightClose.reject(error);
      this.#pendingAbort?.outcome.reject(error);
      this.#inFlightClose = this.#pendingAbort = undefined;
      this._dealWithRejection(error);
    }

    /** https://streams.spec.whatwg.org/#writable-stream-update-backpressure */
    _updateBackpressure() {
      if (this._isClosing || this.state !== 'writable') return;
      const isFull = this.controller._desiredSize <= 0;
      if (this.writer && isFull !== this.hasBackpressure) {
        if (isFull) this.writer.readiness = new Deferred();
        else this.writer.readiness.resolve();
      }
      this.hasBackpressure = isFull;
    }
  }
  api.define(WritableStream, { isConstructible: true, promises: ['abort', 'close'] });

  /** https://streams.spec.whatwg.org/#create-writable-stream @type {Api['createWritableStream']} */
  function createWritableStream(algorithms, strategy) {
    const stream = new WritableStream(BARE);
    api.setUpWritableController(stream, algorithms, strategy);
    return stream;
  }

  return { WritableStream, createWritableStream };
};
