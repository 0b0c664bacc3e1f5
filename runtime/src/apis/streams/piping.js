// https://streams.spec.whatwg.org/#readable-stream-pipe-to
//
// The standard gives conditions, and no steps. Chromium and Node meet them with different microtasks.

/** @param {Api} api */
(api) => {
  'use strict';
  const { Deferred, inMicrotask, isNode, nothing, resolved } = api.streamTools;

  /** A pipe's error may be `undefined`, so it is boxed. @typedef {{error: unknown} | null} Failure */
  /** @typedef {() => Promise<unknown>} Action */

  /** https://webidl.spec.whatwg.org/#waiting-for-all-promise @param {Promise<unknown>[]} promises */
  function waitForAll(promises) {
    const all = new Deferred();
    let left = promises.length;
    const count = () => {
      if (--left === 0) all.resolve();
    };
    promises.forEach((promise) => promiseThen(promise, count, (error) => all.reject(error)));
    if (left === 0) all.resolve();
    return all.promise;
  }

  /** How a pipe ends. A subclass moves the chunks, and waits for them to be written. */
  class Pipe {
    source;
    destination;
    options;
    reader;
    writer;
    outcome = new Deferred();
    isShuttingDown = false;
    /** @type {Promise<void> | undefined} */
    lastWrite;
    forgetSignal = nothing;

    /** @param {ReadableState} source @param {WritableState} destination @param {PipeOptions} options */
    constructor(source, destination, options) {
      this.source = source;
      this.destination = destination;
      this.options = options;
      this.reader = api.acquireReader(source);
      this.writer = api.acquireWriter(destination);
      source.isDisturbed = true;
    }

    /** Returns whether the pipe is still to run. */
    followSignal() {
      const { signal } = this.options;
      if (!signal) return true;
      const abort = () => this.abort(api.abortReason(signal));
      const forget = api.whenAborted(signal, abort);
      if (forget) this.forgetSignal = forget;
      else abort();
      return Boolean(forget);
    }

    /** @param {unknown} error */
    abort(error) {
      const { source, destination, options } = this;
      this.shutDown({ error }, () => {
        const actions = [];
        if (!options.preventAbort) actions.push(destination.state === 'writable' ? destination._abort(error) : null);
        if (!options.preventCancel) actions.push(source.state === 'readable' ? source._cancel(error) : null);
        return /** @type {any} */ (this).allOf(actions);
      });
    }

    /** @param {unknown} error */
    sourceErrored(error) {
      this.shutDown({ error }, this.options.preventAbort ? null : () => this.destination._abort(error));
    }

    /** @param {unknown} error */
    destinationErrored(error) {
      this.shutDown({ error }, this.options.preventCancel ? null : () => this.source._cancel(error));
    }

    sourceClosed() {
      this.shutDown(null, this.options.preventClose ? null : () => this.writer._closeWithErrorPropagation());
    }

    /** Shuts down if either stream has ended before the pipe began. */
    checkEnds() {
      const { source, destination } = this;
      if (source.state === 'errored') this.sourceErrored(source.storedError);
      else if (destination.state === 'errored') this.destinationErrored(destination.storedError);
      else if (source.state === 'closed') this.sourceClosed();
      else if (destination._isClosing || destination.state === 'closed') {
        this.destinationErrored(new TypeError('Destination stream closed'));
      }
    }

    /**
     * https://streams.spec.whatwg.org/#rs-pipeTo-shutdown-with-action
     * @param {Failure} failure @param {Action | null} action
     */
    shutDown(failure, action) {
      if (this.isShuttingDown) return;
      this.isShuttingDown = true;
      if (this.destination.state === 'writable' && !this.destination._isClosing) {
        /** @type {any} */ (this).endAfterWrites(failure, action);
      } else this.end(failure, action);
    }

    /** @param {Failure} failure @param {Action | null} action */
    end(failure, action) {
      if (!action) return this.finalize(failure);
      promiseThen(
        action(),
        () => this.finalize(failure),
        (error) => this.finalize({ error }),
      );
    }

    /** https://streams.spec.whatwg.org/#rs-pipeTo-finalize @param {Failure} failure */
    finalize(failure) {
      this.writer._release();
      this.reader._release();
      this.forgetSignal();
      if (failure) this.outcome.reject(failure.error);
      else this.outcome.resolve();
    }
  }

  class ChromiumPipe extends Pipe {
    isReading = false;
    failWriting = (/** @type {unknown} */ error) => this.destinationErrored(error);

    run() {
      this.checkEnds();
      if (this.isShuttingDown) return;
      // A read that is under way will come to the end by itself, after its chunk.
      const noteClosing = () => {
        if (!this.isReading) this.sourceClosed();
      };
      promiseThen(this.reader.closing.promise, noteClosing, (error) => this.sourceErrored(error));
      promiseThen(this.writer.closing.promise, undefined, this.failWriting);
      this.readWhenReady();
    }

    readWhenReady() {
      const room = this.isShuttingDown ? null : this.writer.desiredSize;
      if (room === null) return;
      if (room <= 0) {
        promiseThen(this.writer.readiness.promise, () => this.readWhenReady(), this.failWriting);
        return;
      }
      this.isReading = true;
      this.reader._read({
        chunkSteps: (chunk) => inMicrotask(() => this.write(chunk)),
        closeSteps: () => this.sourceClosed(),
        errorSteps: (error) => this.sourceErrored(error),
      });
    }

    /** @param {unknown} chunk */
    write(chunk) {
      this.isReading = false;
      if (this.isShuttingDown) return;
      const writing = this.writer._write(chunk);
      promiseThen(writing, undefined, this.failWriting);
      this.lastWrite = writing;
      this.readWhenReady();
    }

    /** @param {Failure} failure @param {Action | null} action */
    endAfterWrites(failure, action) {
      const written = this.lastWrite ? promiseThen(this.lastWrite, undefined, nothing) : resolved();
      this.end(failure, () => (action ? promiseThen(written, action) : written));
    }

    /** @param {(Promise<void> | null)[]} actions */
    allOf(actions) {
      return waitForAll(actions.filter(Boolean));
    }
  }

  class NodePipe extends Pipe {
    run() {
      this.step();
      this.checkEnds();
      promiseThen(this.reader.closing.promise, undefined, (error) => this.sourceErrored(error));
      promiseThen(this.writer.closing.promise, undefined, (error) => this.destinationErrored(error));
      promiseThen(this.reader.closing.promise, () => this.sourceClosed(), nothing);
    }

    step() {
      if (this.isShuttingDown) return;
      const stepping = promiseThen(this.writer.readiness.promise, () => this.moveChunk());
      const goOn = (/** @type {boolean} */ isDone) => {
        if (!isDone) this.step();
      };
      promiseThen(stepping, goOn, nothing);
    }

    /** Gives whether the source has ended. */
    moveChunk() {
      const moved = /** @type {Deferred<boolean>} */ (new Deferred());
      this.reader._read({
        chunkSteps: (chunk) => {
          this.lastWrite = this.writer._write(chunk);
          promiseThen(this.lastWrite, undefined, nothing);
          moved.resolve(false);
        },
        closeSteps: () => moved.resolve(true),
        errorSteps: () => moved.resolve(true),
      });
      return moved.promise;
    }

    /** @param {Failure} failure @param {Action | null} action */
    endAfterWrites(failure, action) {
      promiseThen(
        this.written().promise,
        () => this.end(failure, action),
        (error) => this.finalize({ error }),
      );
    }

    /** Another chunk may be written while it waits. */
    written() {
      const { lastWrite } = this;
      const all = new Deferred();
      const fail = (/** @type {unknown} */ error) => all.reject(error);
      const check = () => {
        if (lastWrite === this.lastWrite) all.resolve();
        else promiseThen(this.written().promise, () => all.resolve(), fail);
      };
      promiseThen(lastWrite ?? resolved(), check, fail);
      return all;
    }

    /** @param {(Promise<void> | null)[]} actions */
    allOf(actions) {
      return promiseThen(waitForAll(actions.map((action) => promiseThen(action ?? resolved()))));
    }
  }

  /** @type {Api['pipeStream']} */
  function pipeStream(source, destination, options) {
    const pipe = new (isNode ? NodePipe : ChromiumPipe)(source, destination, options);
    if (pipe.followSignal()) pipe.run();
    return pipe.outcome.promise;
  }

  return { pipeStream };
};
