// https://streams.spec.whatwg.org/#default-writer-class

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, resolved, wrongState } = api.streamTools;
  const NAME = 'WritableStreamDefaultWriter';
  const RELEASED = 'This writable stream writer has been released and cannot be';

  /** @param {WritableState} stream @param {string} place */
  function requireUnlocked(stream, place) {
    if (stream.locked) throw wrongState(place, 'Cannot create writer when WritableStream is locked');
  }

  class WritableStreamDefaultWriter {
    readiness = new Deferred();
    closing = new Deferred();
    /** Undefined once it has been released. */
    #stream;

    /** https://streams.spec.whatwg.org/#set-up-writable-stream-default-writer @param {WritableState} stream */
    constructor(stream) {
      requireUnlocked(stream, NAME);
      this.#stream = stream;
      stream.writer = this;
      const { state, storedError } = stream;
      if (state === 'erroring' || state === 'errored') this.readiness.rejectAsHandled(storedError);
      else if (state === 'closed' || stream._isClosing || !stream.hasBackpressure) this.readiness.resolve();
      if (state === 'closed') this.closing.resolve();
      if (state === 'errored') this.closing.rejectAsHandled(storedError);
    }

    get closed() {
      return this.closing.promise;
    }

    get desiredSize() {
      const { state, controller } = this.#owner('desiredSize', 'used to get the desiredSize');
      if (state === 'erroring' || state === 'errored') return null;
      return state === 'closed' ? 0 : controller._desiredSize;
    }

    get ready() {
      return this.readiness.promise;
    }

    /** @param {unknown} [reason] */
    abort(reason = undefined) {
      return this.#owner('abort', 'aborted')._abort(reason);
    }

    close() {
      const stream = this.#owner('close', 'closed');
      if (!stream._isClosing) return stream._close();
      throw wrongState(`${NAME}.close`, 'Cannot close a writable stream that has already been requested to be closed');
    }

    releaseLock() {
      if (this.#stream) this._release();
    }

    /** @param {unknown} [chunk] */
    write(chunk = undefined) {
      this.#owner('write', 'written to');
      return this._write(chunk);
    }

    /** Throws if it has none. @param {string} member @param {string} use */
    #owner(member, use) {
      if (!this.#stream) throw wrongState(`${NAME}.${member}`, `${RELEASED} ${use}`);
      return this.#stream;
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-writer-write @param {unknown} chunk */
    _write(chunk) {
      const stream = this.#stream;
      const size = stream.controller._sizeOf(chunk);
      const refuse = (/** @type {string} */ problem) => Promise.reject(wrongState('', problem));
      // The strategy may have released the lock.
      if (stream !== this.#stream) return refuse(`${RELEASED} written to`);
      if (stream.state === 'errored') return Promise.reject(stream.storedError);
      if (stream._isClosing) return refuse('Cannot write to a closing writable stream');
      if (stream.state === 'closed') return refuse('Cannot write to a CLOSED writable stream');
      if (stream.state === 'erroring') return Promise.reject(stream.storedError);
      const request = new Deferred();
      stream.writeRequests.push(request);
      stream.controller._write(chunk, size);
      return request.promise;
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-writer-close-with-error-propagation */
    _closeWithErrorPropagation() {
      const stream = this.#stream;
      if (stream._isClosing || stream.state === 'closed') return resolved();
      return stream.state === 'errored' ? Promise.reject(stream.storedError) : stream._close();
    }

    /** @param {unknown} error */
    _rejectReady(error) {
      if (!this.readiness.isPending) this.readiness = new Deferred();
      this.readiness.rejectAsHandled(error);
    }

    /** https://streams.spec.whatwg.org/#writable-stream-default-writer-release */
    _release() {
      const error = wrongState('', `${RELEASED} used to monitor the stream's state`);
      this._rejectReady(error);
      if (!this.closing.isPending) this.closing = new Deferred();
      this.closing.rejectAsHandled(error);
      this.#stream.writer = undefined;
      this.#stream = undefined;
    }
  }
  api.define(WritableStreamDefaultWriter, {
    isConstructible: true,
    promises: ['abort', 'close', 'closed', 'ready', 'write'],
    takes: { WritableStream: ['constructor'] },
  });

  /** @type {Api['acquireWriter']} */
  function acquireWriter(stream, place = '') {
    requireUnlocked(stream, place);
    return new WritableStreamDefaultWriter(stream);
  }

  return { WritableStreamDefaultWriter, acquireWriter };
};
