// https://streams.spec.whatwg.org/#ts

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, attempt, callback, convertStrategy, countTo, dictionary, extractStrategy } = api.streamTools;
  const { isNode, isObject, promiseOf, refusal, resolved, wrongState } = api.streamTools;
  const NAME = 'TransformStream';
  /** In place of a transformer, it says that the caller will give the stream its two sides. */
  const BARE = {};

  /** https://streams.spec.whatwg.org/#transformer-api @param {unknown} value */
  function convertTransformer(value) {
    const transformer = dictionary(NAME, value);
    // Deviation: Chromium knows nothing of `cancel`.
    const cancel = isNode ? callback(NAME, transformer, 'cancel') : undefined;
    const flush = callback(NAME, transformer, 'flush');
    const { readableType } = transformer;
    const start = callback(NAME, transformer, 'start');
    const transform = callback(NAME, transformer, 'transform');
    const { writableType } = transformer;
    if (readableType !== undefined) throw refusal(NAME, 'Invalid readableType was specified', RangeError);
    if (writableType !== undefined) throw refusal(NAME, 'Invalid writableType was specified', RangeError);
    /** @type {TransformAlgorithms} */
    const algorithms = {
      transform: (chunk, controller) =>
        attempt(() => (transform ? transform(chunk, api.wrap(controller)) : controller._enqueue(chunk))),
      flush: (controller) => attempt(() => flush?.(api.wrap(controller))),
      cancel: (reason) => attempt(() => cancel?.(reason)),
    };
    return { algorithms, start };
  }

  /** It is the sink of the writable side, and the source of the readable one. */
  class TransformStreamDefaultController {
    readable;
    writable;
    starting = /** @type {Deferred<unknown>} */ (new Deferred());
    #algorithms;
    #hasBackpressure = true;
    #backpressureChange = new Deferred();
    /** Under Node, the outcome of whichever came first of flushing and cancelling. @type {Deferred | undefined} */
    #finish;

    /**
     * https://streams.spec.whatwg.org/#initialize-transform-stream
     * @param {TransformAlgorithms} algorithms @param {Strategy} writableStrategy @param {Strategy} readableStrategy
     */
    constructor(algorithms, writableStrategy, readableStrategy) {
      this.#algorithms = algorithms;
      const start = () => this.starting.promise;
      /** @type {SinkAlgorithms} */
      const sink = {
        start,
        write: (chunk) => this.#write(chunk),
        close: () => this.#close(),
        abort: (reason) => this.#abort(reason),
      };
      this.writable = api.createWritableStream(sink, writableStrategy);
      /** @type {SourceAlgorithms<unknown>} */
      const source = { start, pull: () => this.#pull(), cancel: (reason) => this.#cancel(reason) };
      this.readable = api.createReadableStream(source, readableStrategy);
    }

    get desiredSize() {
      return this.readable.controller.desiredSize;
    }

    /** @param {unknown} [chunk] */
    enqueue(chunk = undefined) {
      this._enqueue(chunk);
    }

    /** https://streams.spec.whatwg.org/#transform-stream-error @param {unknown} [reason] */
    error(reason = undefined) {
      this.readable.controller._error(reason);
      this.#errorWritable(reason);
    }

    terminate() {
      this.readable.controller._close();
      this.#errorWritable(wrongState('', 'The transform stream has been terminated'));
    }

    /** Deviation: Chromium makes a promise even of a plain result. @param {unknown} result What `start` returned. */
    _start(result) {
      this.starting.resolve(isNode ? result : Promise.resolve(result));
    }

    /** https://streams.spec.whatwg.org/#transform-stream-default-controller-enqueue @param {unknown} chunk */
    _enqueue(chunk) {
      const { controller } = this.readable;
      if (!controller._canCloseOrEnqueue) {
        const problem =
          'Cannot enqueue a chunk into a readable stream that is closed or has been requested to be closed';
        throw wrongState('TransformStreamDefaultController.enqueue', problem);
      }
      try {
        controller._enqueue(chunk);
      } catch (error) {
        this.#errorWritable(error);
        throw this.readable.storedError;
      }
      if (!controller._shouldPull && !this.#hasBackpressure) this.#setBackpressure(true);
    }

    /** @param {boolean} hasBackpressure */
    #setBackpressure(hasBackpressure) {
      this.#backpressureChange.resolve();
      this.#backpressureChange = new Deferred();
      this.#hasBackpressure = hasBackpressure;
    }

    /** https://streams.spec.whatwg.org/#transform-stream-error-writable-and-unblock-write @param {unknown} error */
    #errorWritable(error) {
      this.writable.controller._errorIfNeeded(error);
      if (this.#hasBackpressure) this.#setBackpressure(false);
    }

    #pull() {
      this.#setBackpressure(false);
      return this.#backpressureChange.promise;
    }

    /** https://streams.spec.whatwg.org/#transform-stream-default-sink-write-algorithm @param {unknown} chunk */
    #write(chunk) {
      if (!this.#hasBackpressure) return this.#transform(chunk);
      return promiseThen(this.#backpressureChange.promise, () => {
        if (this.writable.state === 'erroring') throw this.writable.storedError;
        return this.#transform(chunk);
      });
    }

    /** @param {unknown} chunk */
    #transform(chunk) {
      return promiseThen(this.#algorithms.transform(chunk, this), undefined, (reason) => {
        this.error(reason);
        throw reason;
      });
    }

    /** https://streams.spec.whatwg.org/#transform-stream-default-sink-close-algorithm */
    #close() {
      const { readable } = this;
      const flush = () => this.#algorithms.flush(this);
      const closeReadable = () => readable.controller._close();
      if (isNode) return this.#finishWith(flush, readable, closeReadable, (error) => readable.controller._error(error));
      const succeed = () => {
        if (readable.state === 'errored') throw readable.storedError;
        closeReadable();
      };
      return promiseThen(flush(), succeed, (reason) => {
        this.error(reason);
        throw readable.storedError;
      });
    }

    /** https://streams.spec.whatwg.org/#transform-stream-default-sink-abort-algorithm @param {unknown} reason */
    #abort(reason) {
      const fail = (/** @type {unknown} */ error) => this.readable.controller._error(error);
      if (isNode) return promiseOf(this.#tellTransformer(reason, this.readable, fail));
      this.error(reason);
      return resolved();
    }

    /** https://streams.spec.whatwg.org/#transform-stream-default-source-cancel @param {unknown} reason */
    #cancel(reason) {
      if (isNode) return this.#tellTransformer(reason, this.writable, (error) => this.#errorWritable(error));
      this.#errorWritable(reason);
      return resolved();
    }

    /** @param {unknown} reason @param {ReadableState | WritableState} other @param {(error: unknown) => void} fail */
    #tellTransformer(reason, other, fail) {
      return this.#finishWith(
        () => this.#algorithms.cancel(reason),
        other,
        () => fail(reason),
        fail,
      );
    }

    /**
     * Calls the transformer for the last time, and then ends the other side in one of two ways.
     * @param {() => Promise<unknown>} call @param {ReadableState | WritableState} other
     * @param {() => void} succeed @param {(error: unknown) => void} fail
     */
    #finishWith(call, other, succeed, fail) {
      if (this.#finish) return this.#finish.promise;
      const finish = new Deferred();
      this.#finish = finish;
      const fulfilled = () => {
        if (other.state === 'errored') return finish.reject(other.storedError);
        succeed();
        finish.resolve();
      };
      promiseThen(call(), fulfilled, (error) => {
        fail(error);
        finish.reject(error);
      });
      return finish.promise;
    }
  }
  api.define(TransformStreamDefaultController);

  class TransformStream {
    /** @type {ReadableState} */
    readable;
    /** @type {WritableState} */
    writable;

    /** @param {unknown} [transformer] @param {unknown} [writableStrategy] @param {unknown} [readableStrategy] */
    constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
      if (transformer === BARE) return;
      if (transformer !== undefined && !isObject(transformer)) {
        throw refusal(NAME, "parameter 1 is not of type 'object'.");
      }
      const forWriting = convertStrategy(NAME, writableStrategy);
      const forReading = convertStrategy(NAME, readableStrategy);
      const { algorithms, start } = convertTransformer(transformer);
      const reading = extractStrategy(NAME, forReading, 0);
      const controller = new TransformStreamDefaultController(
        algorithms,
        extractStrategy(NAME, forWriting, 1),
        reading,
      );
      this.readable = controller.readable;
      this.writable = controller.writable;
      controller._start(start?.(api.wrap(controller)));
    }
  }
  api.define(TransformStream, { isConstructible: true, readonly: ['readable', 'writable'] });

  /** https://streams.spec.whatwg.org/#transformstream-set-up @type {Api['createTransformStream']} */
  function createTransformStream(algorithms) {
    const controller = new TransformStreamDefaultController(algorithms, countTo(1), countTo(0));
    controller._start(undefined);
    return transformStreamOf(controller.readable, controller.writable);
  }

  /** @type {Api['transformStreamOf']} */
  function transformStreamOf(readable, writable) {
    return Object.assign(new TransformStream(BARE), { readable, writable });
  }

  return { TransformStream, TransformStreamDefaultController, createTransformStream, transformStreamOf };
};
