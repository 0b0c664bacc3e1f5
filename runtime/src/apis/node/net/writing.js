// The writable side of a socket: what is buffered, and when its callbacks and events come.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#writable-streams

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeBuffers, nodeErrors } = api;
  /** @typedef {{bytes: Uint8Array, size: number, callback?: AnyFunction}} Write */
  /**
   * @typedef {object} Sink
   * @property {(bytes: Uint8Array, done: (error?: Error) => void) => void} send
   * @property {(done: () => void) => void} shutDown
   * @property {() => void} finished
   */

  const destroyed = (/** @type {string} */ call) =>
    nodeErrors.coded(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${call} after a stream was destroyed`);

  class Writer {
    #stream;
    #sink;
    /** @type {Write[]} */
    #waiting = [];
    /** The callbacks of `end`. @type {AnyFunction[]} */
    #awaitingFinish = [];
    #isSending = false;
    #isShuttingDown = false;
    corks = 0;
    /** In bytes, or for a string in characters. */
    length = 0;
    needsDrain = false;
    isEnding = false;
    hasFinished = false;

    /** @param {any} stream @param {number} limit @param {Sink} sink */
    constructor(stream, limit, sink) {
      this.#stream = stream;
      this.limit = limit;
      this.#sink = sink;
    }

    /** Returns the error, if it is too late. @param {Write} write */
    write(write) {
      if (this.isEnding || this.#stream.destroyed) {
        const afterEnd = () => nodeErrors.coded(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');
        const error = this.isEnding ? afterEnd() : destroyed('write');
        if (write.callback) nextTick(write.callback, error);
        this.#stream.destroy(error);
        return error;
      }
      this.length += write.size;
      this.#waiting.push(write);
      this.#sendWhatWaits();
      this.needsDrain ||= !this.hasRoom;
      return undefined;
    }

    get hasRoom() {
      return this.length < this.limit || !this.length;
    }

    uncork() {
      if (this.corks) this.corks--;
      this.#sendWhatWaits();
    }

    #sendWhatWaits() {
      if (this.#isSending || this.corks || !this.#waiting.length || this.#stream.destroyed) return;
      const writes = this.#waiting.splice(0);
      const bytes = writes.length > 1 ? nodeBuffers.concat(writes.map((it) => it.bytes)) : writes[0].bytes;
      let isAtOnce = true;
      this.#isSending = true;
      this.#sink.send(bytes, (error) => {
        this.#isSending = false;
        for (const { size } of writes) this.length -= size;
        if (!error) this.#sendWhatWaits();
        if (isAtOnce) nextTick(() => this.#report(writes, error));
        else this.#report(writes, error);
      });
      isAtOnce = false;
    }

    /** @param {Write[]} writes @param {Error} [error] */
    #report(writes, error) {
      if (!error && this.needsDrain && !this.length && !this.isEnding && !this.#stream.destroyed) {
        this.needsDrain = false;
        this.#stream.emit('drain');
      }
      for (const { callback } of writes) callback?.(error ?? null);
      if (error || this.#stream.destroyed) this.#failWhatWaits(error);
      if (error) this.#stream.destroy(error);
      else this.#shutDownIfDue();
    }

    /** @param {Error} [cause] */
    #failWhatWaits(cause) {
      if (this.#isSending) return;
      const error = this.#stream.errored ?? cause;
      for (const { size, callback } of this.#waiting.splice(0)) {
        this.length -= size;
        callback?.(error ?? destroyed('write'));
      }
      for (const callback of this.#awaitingFinish.splice(0)) callback(error ?? destroyed('end'));
    }

    /** Called as the stream is destroyed. */
    abandon() {
      if (this.#waiting.length || this.#awaitingFinish.length) nextTick(() => this.#failWhatWaits());
    }

    /** @param {Write | undefined} last @param {AnyFunction} [callback] */
    end(last, callback) {
      let error = last && this.write(last);
      this.corks = 0;
      this.#sendWhatWaits();
      if (!this.isEnding && !this.#stream.errored) {
        this.isEnding = true;
        this.#shutDownIfDue();
      } else if (this.hasFinished) {
        error ??= nodeErrors.coded(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished');
      } else if (this.#stream.destroyed) {
        error ??= destroyed('end');
      }
      if (callback && error) nextTick(callback, error);
      else if (callback) this.#awaitingFinish.push(callback);
    }

    #shutDownIfDue() {
      if (!this.isEnding || this.#isShuttingDown || this.#isSending || this.length || this.#stream.destroyed) return;
      this.#isShuttingDown = true;
      this.#sink.shutDown(() => {
        if (!this.#stream.destroyed) nextTick(() => this.#finish());
      });
    }

    #finish() {
      this.hasFinished = true;
      for (const callback of this.#awaitingFinish.splice(0)) callback(null);
      this.#stream.emit('finish');
      this.#sink.finished();
    }
  }

  return { SocketWriter: Writer };
};
