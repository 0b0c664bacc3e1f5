// https://streams.spec.whatwg.org/#generic-reader-mixin

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, dictionary, enforceRange, isNode, promiseOf, refusal, wrongState } = api.streamTools;
  const RELEASED = 'This readable stream reader has been released and cannot be used to';

  /** A read request that settles a promise. */
  class Read {
    /** @type {PromiseWithResolvers<{value: unknown, done: boolean}>} */
    result = Promise.withResolvers();

    /** @param {unknown} value */
    chunkSteps(value) {
      this.result.resolve(isNode ? { value, done: false } : { done: false, value });
    }

    /** @param {unknown} value */
    closeSteps(value) {
      this.result.resolve(isNode ? { value, done: true } : { done: true, value });
    }

    /** @param {unknown} error */
    errorSteps(error) {
      this.result.reject(error);
    }
  }

  class GenericReader {
    /** @type {ReadableState<any> | undefined} */
    stream;
    /** @type {ReadRequest[]} */
    requests = [];
    closing = new Deferred();
    isBYOB;
    name;

    /** @param {ReadableState} stream @param {boolean} isBYOB @param {string} place */
    constructor(stream, isBYOB, place) {
      this.isBYOB = isBYOB;
      this.name = isBYOB ? 'ReadableStreamBYOBReader' : 'ReadableStreamDefaultReader';
      if (stream.locked) {
        const problem = 'constructor can only accept readable streams that are not yet locked to a reader';
        throw wrongState(place, `${this.name} ${problem}`);
      }
      if (isBYOB && !stream.controller.isOfBytes)
        throw refusal(place, 'Cannot use a BYOB reader with a non-byte stream');
      this.stream = stream;
      stream.reader = this;
      if (stream.state === 'closed') this.closing.resolve();
      if (stream.state === 'errored') this.closing.rejectAsHandled(stream.storedError);
    }

    releaseLock() {
      if (this.stream) this._release();
    }

    get closed() {
      return this.closing.promise;
    }

    /** @param {unknown} [reason] */
    cancel(reason = undefined) {
      if (!this.stream) throw wrongState(`${this.name}.cancel`, `${RELEASED} cancel its previous owner stream`);
      return this.stream._cancel(reason);
    }

    _requireStream() {
      if (!this.stream) throw wrongState(`${this.name}.read`, `${RELEASED} read from its previous owner stream`);
    }

    /** https://streams.spec.whatwg.org/#readable-stream-default-reader-read @param {ReadRequest} request */
    _read(request) {
      const { stream } = this;
      stream.isDisturbed = true;
      if (stream.state === 'closed') request.closeSteps(undefined);
      else if (stream.state === 'errored') request.errorSteps(stream.storedError);
      else stream.controller._pullSteps(request);
    }

    /** https://streams.spec.whatwg.org/#readable-stream-reader-generic-release */
    _release() {
      const { stream } = this;
      if (!this.closing.isPending) this.closing = new Deferred();
      this.closing.rejectAsHandled(wrongState('', `${RELEASED} monitor the stream's state`));
      stream.controller._releaseSteps();
      stream.reader = this.stream = undefined;
      if (this.requests.length)
        this._failRequests(wrongState('', `Releasing ${this.isBYOB ? 'BYOB' : 'Default'} reader`));
    }

    /** @param {unknown} error */
    _failRequests(error) {
      this.requests.splice(0).forEach((request) => request.errorSteps(error));
    }
  }

  /** @type {Declaration<GenericReader & {read: unknown}>} */
  const DECLARATION = {
    isConstructible: true,
    promises: ['cancel', 'closed', 'read'],
    takes: { ReadableStream: ['constructor'] },
  };
  /** The place that an error names, which is the constructor unless another member is making the reader. */
  let acquirer = '';

  /** https://streams.spec.whatwg.org/#default-reader-class */
  class ReadableStreamDefaultReader extends GenericReader {
    /** @param {ReadableState} stream */
    constructor(stream) {
      super(stream, false, acquirer || 'ReadableStreamDefaultReader');
    }

    read() {
      this._requireStream();
      const read = new Read();
      this._read(read);
      return read.result.promise;
    }
  }
  api.define(ReadableStreamDefaultReader, DECLARATION);

  /** https://streams.spec.whatwg.org/#byob-reader-class */
  class ReadableStreamBYOBReader extends GenericReader {
    /** @param {ReadableState} stream */
    constructor(stream) {
      super(stream, true, acquirer || 'ReadableStreamBYOBReader');
    }

    /** @param {ArrayBufferView} view @param {unknown} [options] */
    read(view, options = undefined) {
      const place = `${this.name}.read`;
      const { elementSizeOf, requireView } = api.streamBuffers;
      requireView(place, view);
      const { min: givenMin = 1 } = dictionary(place, options);
      const min = enforceRange(place, givenMin);
      if (view.buffer.byteLength === 0 || view.byteLength === 0) throw refusal(place, 'The view is empty or detached.');
      if (min === 0) throw refusal(place, 'min cannot be 0');
      if (min * elementSizeOf(view) > view.byteLength) throw refusal(place, 'min is larger than the view', RangeError);
      this._requireStream();
      const read = new Read();
      this._readInto(view, min, read);
      return promiseOf(read.result.promise);
    }

    /** https://streams.spec.whatwg.org/#readable-stream-byob-reader-read @type {ReaderState['_readInto']} */
    _readInto(view, min, request) {
      const { stream } = this;
      stream.isDisturbed = true;
      if (stream.state === 'errored') request.errorSteps(stream.storedError);
      else stream.controller._pullInto(view, min, request);
    }
  }
  api.define(ReadableStreamBYOBReader, DECLARATION);

  /** @param {new (stream: ReadableState) => ReaderState} Reader @returns {Api['acquireReader']} */
  const acquiring =
    (Reader) =>
    (stream, place = '') => {
      acquirer = place;
      try {
        return new Reader(stream);
      } finally {
        acquirer = '';
      }
    };

  return {
    ReadableStreamBYOBReader,
    ReadableStreamDefaultReader,
    acquireBYOBReader: acquiring(ReadableStreamBYOBReader),
    acquireReader: acquiring(ReadableStreamDefaultReader),
  };
};
