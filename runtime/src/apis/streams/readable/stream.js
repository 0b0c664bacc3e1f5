// https://streams.spec.whatwg.org/#rs-class

/** @param {Api} api */
(api) => {
  'use strict';
  const { attempt, callback, convertStrategy, dictionary, enforceRange, extractStrategy } = api.streamTools;
  const { isNode, isObject, nothing, refusal, resolved, wrongState } = api.streamTools;
  const NAME = 'ReadableStream';
  /** In place of a source, it says that the caller will give the stream its controller. */
  const BARE = {};

  /** https://streams.spec.whatwg.org/#underlying-source-api @param {unknown} value */
  function convertSource(value) {
    const source = dictionary(NAME, value);
    const size = source.autoAllocateChunkSize;
    const chunkSize = size === undefined ? undefined : enforceRange(NAME, size);
    const cancel = callback(NAME, source, 'cancel');
    const pull = callback(NAME, source, 'pull');
    const start = callback(NAME, source, 'start');
    const { type } = source;
    if (type !== undefined && `${type}` !== 'bytes') {
      // Deviation: Chromium throws a RangeError.
      throw refusal(NAME, 'Invalid type is specified', isNode ? TypeError : RangeError);
    }
    /** @type {SourceAlgorithms<ReadableControllerState>} */
    const algorithms = {
      start: (controller) => start?.(api.wrap(controller)),
      pull: pull ? (controller) => attempt(() => pull(api.wrap(controller))) : resolved,
      cancel: (reason) => attempt(() => cancel?.(reason)),
    };
    return { algorithms, chunkSize, isOfBytes: type !== undefined };
  }

  /** @param {string} place @param {unknown} value @returns {PipeOptions} */
  function convertPipeOptions(place, value) {
    const { preventAbort, preventCancel, preventClose, signal } = dictionary(place, value);
    if (signal !== undefined && !api.is(signal, 'AbortSignal')) {
      throw refusal(place, "The signal is not of type 'AbortSignal'.");
    }
    return {
      preventAbort: Boolean(preventAbort),
      preventCancel: Boolean(preventCancel),
      preventClose: Boolean(preventClose),
      signal,
    };
  }

  /** @param {string} place @param {unknown} value @param {Kind} kind */
  function unwrapStream(place, value, kind) {
    const stream = api.unwrap(value, kind);
    if (!stream) throw refusal(place, `The value is not of type '${kind}'.`);
    return stream;
  }

  class ReadableStream {
    /** @type {ReadableState['state']} */
    state = 'readable';
    /** @type {unknown} */
    storedError;
    isDisturbed = false;
    /** @type {any} */
    controller;
    /** @type {ReaderState | undefined} */
    reader;

    /** @param {unknown} [source] @param {unknown} [strategy] */
    constructor(source = undefined, strategy = undefined) {
      if (source === BARE) return;
      if (source !== undefined && !isObject(source)) throw refusal(NAME, "parameter 1 is not of type 'object'.");
      const given = convertStrategy(NAME, strategy);
      const { algorithms, chunkSize, isOfBytes } = convertSource(source);
      if (!isOfBytes) {
        api.setUpDefaultController(this, algorithms, extractStrategy(NAME, given, 1));
        return;
      }
      if (given.size) throw refusal(NAME, 'Cannot create byte stream with size() defined on the strategy', RangeError);
      const { highWaterMark } = extractStrategy(NAME, given, 0);
      if (chunkSize === 0) throw refusal(NAME, 'autoAllocateChunkSize cannot be 0');
      api.setUpByteController(this, algorithms, highWaterMark, chunkSize);
    }

    get locked() {
      return this.reader !== undefined;
    }

    /** @param {unknown} [reason] */
    cancel(reason = undefined) {
      if (this.locked) throw wrongState(`${NAME}.cancel`, 'Cannot cancel a locked stream');
      return this._cancel(reason);
    }

    /** @param {unknown} [options] */
    getReader(options = undefined) {
      const place = `${NAME}.getReader`;
      const { mode } = dictionary(place, options);
      if (mode === undefined) return api.acquireReader(this, place);
      if (`${mode}` !== 'byob') throw refusal(place, "The only mode of a reader is 'byob'.");
      return api.acquireBYOBReader(this, place);
    }

    /** @param {unknown} transform @param {unknown} [options] */
    pipeThrough(transform, options = undefined) {
      const place = `${NAME}.pipeThrough`;
      const pair = dictionary(place, transform);
      const readable = unwrapStream(place, pair.readable, 'ReadableStream');
      const writable = unwrapStream(place, pair.writable, 'WritableStream');
      promiseThen(this.#pipe(place, writable, options), undefined, nothing);
      return readable;
    }

    /** @param {unknown} destination @param {unknown} [options] */
    pipeTo(destination, options = undefined) {
      const place = `${NAME}.pipeTo`;
      return this.#pipe(place, unwrapStream(place, destination, 'WritableStream'), options);
    }

    tee() {
      return api.teeStream(this, false).map((branch) => api.wrap(branch));
    }

    /** @param {unknown} [options] */
    values(options = undefined) {
      return api.iterateStream(this, Boolean(dictionary(`${NAME}.values`, options).preventCancel));
    }

    /** @param {string} place @param {WritableState} destination @param {unknown} given */
    #pipe(place, destination, given) {
      const options = convertPipeOptions(place, given);
      if (this.locked) throw wrongState(place, 'Cannot pipe a locked stream');
      if (destination.locked) throw wrongState(place, 'Cannot pipe to a locked stream');
      return api.pipeStream(this, destination, options);
    }

    get _reads() {
      return this.reader ? this.reader.requests.length : 0;
    }

    /** https://streams.spec.whatwg.org/#readable-stream-cancel @param {unknown} reason @returns {Promise<void>} */
    _cancel(reason) {
      this.isDisturbed = true;
      if (this.state === 'closed') return resolved();
      if (this.state === 'errored') return Promise.reject(this.storedError);
      this._close();
      if (this.reader?.isBYOB) this.#endReads();
      return promiseThen(this.controller._cancelSteps(reason), nothing);
    }

    /** https://streams.spec.whatwg.org/#readable-stream-close */
    _close() {
      this.state = 'closed';
      if (!this.reader) return;
      this.reader.closing.resolve();
      // A read into a view waits for the source to give the view back.
      if (!this.reader.isBYOB) this.#endReads();
    }

    #endReads() {
      this.reader.requests.splice(0).forEach((request) => request.closeSteps(undefined));
    }

    /** https://streams.spec.whatwg.org/#readable-stream-error @param {unknown} error */
    _error(error) {
      this.state = 'errored';
      this.storedError = error;
      this.reader?.closing.rejectAsHandled(error);
      this.reader?._failRequests(error);
    }
  }
  const interfaceObject = api.define(ReadableStream, {
    isConstructible: true,
    promises: ['cancel', 'pipeTo'],
    asyncIterator: 'values',
  });

  // Deviation: Chromium does not have `from`.
  if (isNode) {
    const from = (/** @type {unknown} */ iterable) => api.wrap(api.streamFromIterable(iterable));
    Object.defineProperty(interfaceObject, 'from', { value: from, writable: true, configurable: true });
  }

  /** https://streams.spec.whatwg.org/#create-readable-stream @type {Api['createReadableStream']} */
  function createReadableStream(algorithms, strategy) {
    const stream = new ReadableStream(BARE);
    api.setUpDefaultController(stream, algorithms, strategy);
    return stream;
  }

  /** https://streams.spec.whatwg.org/#abstract-opdef-createreadablebytestream @type {Api['createByteStream']} */
  function createByteStream(algorithms) {
    const stream = new ReadableStream(BARE);
    api.setUpByteController(stream, algorithms, 0, undefined);
    return stream;
  }

  return { ReadableStream, createByteStream, createReadableStream };
};
