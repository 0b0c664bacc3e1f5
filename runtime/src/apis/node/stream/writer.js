// The writable side of a stream: what is buffered, and when its callbacks and events come.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#writable-streams
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { Side, fail, noteError, streamError } = api.streamLifetime;
  const nothing = () => {};
  /** @typedef {{chunk: any, encoding: string, callback: AnyFunction}} Write */

  class WritableState extends Side {
    /** @type {Write[]} */
    #waiting = [];
    /** The size and the callback of what the sink has. @type {{size: number, callback: AnyFunction} | undefined} */
    #current;
    /** Writes that ended at once and share a callback are reported in one tick. */
    #report = /** @type {{callback: AnyFunction, count: number} | undefined} */ (undefined);
    #isReportDue = false;
    #isSending = false;
    #hasCalledFinal = false;
    /** The callbacks of `end`. @type {AnyFunction[]} */
    #awaitingFinish = [];
    /** How many callbacks must come before `finish`. */
    pendingcb = 0;
    corked = 0;
    decodeStrings = true;
    needDrain = false;
    ending = false;
    ended = false;
    prefinished = false;
    finished = false;

    get writing() {
      return Boolean(this.#current);
    }

    get bufferedRequestCount() {
      return this.#waiting.length;
    }

    getBuffer() {
      return this.#waiting.slice();
    }

    begin() {
      if (!this.#current) this.#sendWhatWaits();
      this.#finishIfDue();
    }

    /** @param {any} chunk */
    #sizeOf(chunk) {
      return this.objectMode ? 1 : chunk.length;
    }

    /** @param {any} chunk @param {string} encoding @param {unknown} given @returns {Write} */
    #writeOf(chunk, encoding, given) {
      const callback = typeof given === 'function' ? /** @type {AnyFunction} */ (given) : nothing;
      if (chunk === null) api.nodeErrors.requireChunk(chunk);
      if (this.objectMode) return { chunk, encoding, callback };
      if (encoding && encoding !== 'buffer') api.nodeEncodings.get(encoding);
      api.nodeErrors.requireChunk(chunk);
      if (typeof chunk !== 'string') return { chunk: api.nodeBuffers.viewing(chunk), encoding: 'buffer', callback };
      if (!this.decodeStrings) return { chunk, encoding: encoding || this.defaultEncoding, callback };
      return { chunk: api.nodeBuffers.from(chunk, encoding || this.defaultEncoding), encoding: 'buffer', callback };
    }

    /**
     * Returns whether there is room for more, or an error if it is too late.
     * @param {unknown} chunk @param {string} encoding @param {unknown} [callback]
     */
    write(chunk, encoding, callback) {
      const write = this.#writeOf(chunk, encoding, callback);
      if (this.ending || this.destroyed) {
        const error = streamError(this.ending ? 'ERR_STREAM_WRITE_AFTER_END' : 'ERR_STREAM_DESTROYED', 'write');
        nextTick(write.callback, error);
        fail(this.stream, error, true);
        return error;
      }
      this.pendingcb++;
      this.length += this.#sizeOf(write.chunk);
      if (this.#current || this.corked || this.errored || !this.constructed) this.#waiting.push(write);
      else this.#sendOne(write);
      const hasRoom = this.length < this.highWaterMark || this.length === 0;
      this.needDrain ||= !hasRoom;
      return hasRoom && !this.errored && !this.destroyed;
    }

    /** @param {number} size @param {AnyFunction} callback @param {() => void} send */
    #send(size, callback, send) {
      [this.#current, this.sync] = [{ size, callback }, true];
      if (this.destroyed) this.#written(streamError('ERR_STREAM_DESTROYED', 'write'));
      else send();
      this.sync = false;
    }

    /** @param {Write} write */
    #sendOne({ chunk, encoding, callback }) {
      this.#send(this.#sizeOf(chunk), callback, () => this.stream._write(chunk, encoding, this.#written));
    }

    #sendWhatWaits() {
      if (this.corked || this.#isSending || this.destroyed || !this.constructed || !this.#waiting.length) return;
      this.#isSending = true;
      if (this.#waiting.length > 1 && this.stream._writev) {
        const writes = this.#waiting.splice(0);
        const allBuffers = writes.every((it) => it.encoding === 'buffer');
        const callAll = (/** @type {unknown} */ error) => writes.forEach(({ callback }) => callback(error));
        this.pendingcb -= writes.length - 1;
        this.#send(this.length, writes.every((it) => it.callback === nothing) ? nothing : callAll, () =>
          this.stream._writev(Object.assign(writes.slice(), { allBuffers }), this.#written),
        );
      } else {
        do this.#sendOne(this.#waiting.shift());
        while (this.#waiting.length && !this.#current);
      }
      this.#isSending = false;
    }

    /** The sink's callback. @param {unknown} [error] */
    #written = (error) => {
      if (!this.#current) return fail(this.stream, streamError('ERR_MULTIPLE_CALLBACK'));
      const [{ size, callback }, isAtOnce] = [this.#current, this.sync];
      this.#current = undefined;
      this.length -= size;
      if (error) {
        noteError(this.stream, error);
        return isAtOnce ? nextTick(() => this.#reportFailure(error, callback)) : this.#reportFailure(error, callback);
      }
      this.#sendWhatWaits();
      return isAtOnce ? this.#reportSoon(callback) : this.#reportSuccess(callback, 1);
    };

    /** A write of bytes that nobody is waiting for takes no tick. @param {AnyFunction} callback */
    #reportSoon(callback) {
      const isOfInterest = (this.needDrain && !this.length) || this.objectMode;
      if (callback === nothing && (this.#isReportDue || !isOfInterest)) {
        this.pendingcb--;
        this.#finishIfDue(true);
      } else if (this.#report?.callback === callback) this.#report.count++;
      else {
        const report = { callback, count: 1 };
        if (callback !== nothing) this.#report = report;
        this.#isReportDue = true;
        nextTick(() => {
          if (callback !== nothing) this.#report = undefined;
          this.#reportSuccess(callback, report.count);
        });
      }
    }

    /** @param {AnyFunction} callback @param {number} count */
    #reportSuccess(callback, count) {
      this.#isReportDue = false;
      if (this.needDrain && !this.length && !this.ending && !this.destroyed) {
        this.needDrain = false;
        this.stream.emit('drain');
      }
      for (let left = count; left > 0; left--) {
        this.pendingcb--;
        callback(null);
      }
      if (this.destroyed) this.#failWhatWaits();
      this.#finishIfDue(true);
    }

    /** @param {unknown} error @param {AnyFunction} callback */
    #reportFailure(error, callback) {
      this.pendingcb--;
      callback(error);
      this.#failWhatWaits();
      fail(this.stream, error);
    }

    #failWhatWaits() {
      if (this.#current) return;
      for (const { chunk, callback } of this.#waiting.splice(0)) {
        this.length -= this.#sizeOf(chunk);
        callback(this.errored ?? streamError('ERR_STREAM_DESTROYED', 'write'));
      }
      this.#callAwaiting(this.errored ?? streamError('ERR_STREAM_DESTROYED', 'end'));
    }

    /** @param {unknown} error */
    #callAwaiting(error) {
      this.#awaitingFinish.splice(0).forEach((callback) => callback(error));
    }

    /** Called as the stream is destroyed. */
    abandon() {
      if (!this.destroyed && (this.#waiting.length || this.#awaitingFinish.length))
        nextTick(() => this.#failWhatWaits());
    }

    uncork() {
      if (!this.corked) return;
      this.corked--;
      if (!this.#current) this.#sendWhatWaits();
    }

    /** @param {unknown} chunk @param {string} encoding @param {unknown} callback */
    end(chunk, encoding, callback) {
      const outcome = chunk !== null && chunk !== undefined && this.write(chunk, encoding);
      let error = typeof outcome === 'object' ? outcome : undefined;
      if (this.corked) {
        this.corked = 1;
        this.stream.uncork();
      }
      if (!error && !this.ending && !this.errored) {
        this.ending = true;
        this.#finishIfDue(true);
        this.ended = true;
      } else if (this.finished) error ??= streamError('ERR_STREAM_ALREADY_FINISHED', 'end');
      else if (this.destroyed) error ??= streamError('ERR_STREAM_DESTROYED', 'end');
      if (typeof callback !== 'function') return;
      const then = /** @type {AnyFunction} */ (callback);
      if (error || this.errored || this.finished) nextTick(then, error ?? this.errored);
      else this.#awaitingFinish.push(then);
    }

    get #isFinishDue() {
      const isIdle = this.constructed && !this.length && !this.#waiting.length && !this.#current && !this.#isSending;
      const isOver = this.finished || this.destroyed || this.errored || this.errorEmitted || this.closeEmitted;
      return this.ending && isIdle && !isOver;
    }

    #finishIfDue(waitsATick = false) {
      if (!this.#isFinishDue) return;
      if (!this.prefinished && !this.#hasCalledFinal) {
        if (typeof this.stream._final === 'function') this.#callFinal();
        else this.#prefinish();
      }
      if (this.pendingcb || (!waitsATick && !this.#isFinishDue)) return;
      this.pendingcb++;
      if (waitsATick) nextTick(() => (this.#isFinishDue ? this.#finish() : this.pendingcb--));
      else this.#finish();
    }

    #prefinish() {
      this.prefinished = true;
      this.stream.emit('prefinish');
    }

    #callFinal() {
      let hasAnswered = false;
      const done = (/** @type {unknown} */ error) => {
        if (hasAnswered || this.prefinished) return fail(this.stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
        hasAnswered = true;
        this.pendingcb--;
        if (error) {
          this.#callAwaiting(error);
          return fail(this.stream, error, this.sync);
        }
        if (!this.#isFinishDue) return undefined;
        this.#prefinish();
        this.pendingcb++;
        return nextTick(() => this.#finish());
      };
      [this.#hasCalledFinal, this.sync] = [true, true];
      this.pendingcb++;
      try {
        this.stream._final(done);
      } catch (error) {
        done(error);
      }
      this.sync = false;
    }

    #finish() {
      this.pendingcb--;
      this.finished = true;
      this.#callAwaiting(null);
      this.stream.emit('finish');
      const reader = this.stream._readableState;
      const isRead = !reader || (reader.autoDestroy && (reader.endEmitted || reader.readable === false));
      if (this.autoDestroy && isRead) this.stream.destroy();
    }
  }

  return { StreamWriter: WritableState };
};
