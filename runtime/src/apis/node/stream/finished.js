// How far a stream has come, and word of its end. A stream here may be anything that behaves as one.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#streamfinishedstream-options-callback
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { aborted, requireFunction, requireSignal, requireType, unsupported, wrongType } = api.nodeErrors;
  const { isMarked, streamError } = api.streamLifetime;
  /** @typedef {(stream: any) => boolean} Test */

  const has = (/** @type {any} */ value, /** @type {string[]} */ ...methods) =>
    methods.every((name) => typeof value?.[name] === 'function');
  /** @type {Test} */
  const isStream = (it) =>
    Boolean(it?._readableState || it?._writableState) || has(it, 'on', 'write') || has(it, 'on', 'pipe');
  /** @type {Test} */
  const isWebStream = (it) => ['ReadableStream', 'WritableStream', 'TransformStream'].includes(api.kindOf(it));
  /** @type {Test} */
  const hasReadableSide = (it) =>
    has(it, 'pipe', 'on') && (!it._writableState || Boolean(it._readableState && it._readableState.readable !== false));
  /** @type {Test} */
  const hasWritableSide = (it) =>
    has(it, 'write', 'on') && (!it._readableState || it._writableState?.writable !== false);
  /** @type {Test} */
  const isDestroyed = (it) => Boolean(it.destroyed) || isMarked(it, 'destroyed');
  /** @type {Test} */
  const isOutgoingMessage = (it) => typeof it._closed === 'boolean' && has(it, 'setHeader');
  /** @type {Test} */
  const isClientRequest = (it) => has(it, 'setHeader', 'abort');

  /** These two give null if they cannot tell. @param {Loose} stream */
  function isRead(stream, mayBeUnannounced = false) {
    const state = stream._readableState;
    if (!hasReadableSide(stream) || !state) return null;
    return !state.errored && (state.endEmitted || (mayBeUnannounced && state.ended && !state.length));
  }
  /** @param {Loose} stream */
  function isWritten(stream, mayBeUnannounced = false) {
    const state = stream._writableState;
    if (!hasWritableSide(stream)) return null;
    if (stream.writableFinished === true || !state) return stream.writableFinished || null;
    return !state.errored && (state.finished || (mayBeUnannounced && state.ended && !state.length));
  }

  /** @param {any} stream */
  function isReadable(stream) {
    if (typeof stream?.readable !== 'boolean') return null;
    return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !isRead(stream);
  }
  /** @param {any} stream */
  function isWritable(stream) {
    if (typeof stream?.writable !== 'boolean') return null;
    return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !stream.writableEnded;
  }
  const errorOf = (/** @type {Loose} */ it) => it._writableState?.errored || it._readableState?.errored || null;

  /** @type {Test} */
  function willClose(stream) {
    const state = stream._writableState ?? stream._readableState;
    return state
      ? state.autoDestroy && state.emitClose && !state.closed
      : isOutgoingMessage(stream) && !isClientRequest(stream);
  }

  /** @param {unknown} stream */
  function requireStream(stream) {
    if (isWebStream(stream)) throw unsupported('a way to watch a web stream here. Convert it with `fromWeb`');
    if (!isStream(stream))
      throw wrongType('stream', 'an instance of ReadableStream, WritableStream, or Stream', stream);
  }

  /** Waits for the sides that are wanted, and for `close` too if that is sure to follow them. */
  class Watch {
    /** @type {[Loose, string, AnyFunction][]} */
    #listening = [];

    /** @param {Loose} stream @param {Loose} options @param {(error?: unknown) => void} tell */
    constructor(stream, options, tell) {
      this.stream = stream;
      this.tell = tell;
      this.wantsEnd = options.readable ?? hasReadableSide(stream);
      this.wantsFinish = options.writable ?? hasWritableSide(stream);
      const wantsAll = this.wantsEnd === hasReadableSide(stream) && this.wantsFinish === hasWritableSide(stream);
      this.awaitsClose = wantsAll && willClose(stream);
      this.hasEnded = isRead(stream, true);
      this.hasFinished = isWritten(stream, true);

      if (isClientRequest(stream)) {
        if (!this.awaitsClose) this.#on('abort', this.#closed);
      } else if (this.wantsFinish && !stream._writableState) {
        for (const type of ['end', 'close']) this.#on(type, () => stream.writable || this.#finished());
      }
      if (!this.awaitsClose && typeof stream.aborted === 'boolean') this.#on('aborted', this.#closed);
      this.#on('end', this.#ended);
      this.#on('finish', this.#finished);
      if (options.error !== false) this.#on('error', tell);
      this.#on('close', this.#closed);
      const isClosed = stream.closed === true || isMarked(stream, 'closed');
      if (isClosed || this.#isOverAlready())
        nextTick(isClosed ? this.#closed : () => tell(...[errorOf(stream)].filter(Boolean)));
    }

    /** @param {string} type @param {AnyFunction} listener */
    #on(type, listener) {
      this.#listening.push([this.stream, type, listener]);
      this.stream.on(type, listener);
    }

    stop() {
      this.#listening.forEach(([stream, type, listener]) => stream.removeListener(type, listener));
    }

    #isOverAlready() {
      const { stream, awaitsClose } = this;
      if (isMarked(stream, 'errorEmitted')) return !awaitsClose;
      const isWriteOver = (this.hasFinished || isWritable(stream) === false) && !stream._writableState?.pendingcb;
      if (!this.wantsEnd && (!awaitsClose || isReadable(stream)) && isWriteOver) return true;
      const isReadOver = this.hasEnded || isReadable(stream) === false;
      if (!this.wantsFinish && (!awaitsClose || isWritable(stream)) && isReadOver) return true;
      return Boolean(stream._readableState && stream.req && stream.aborted);
    }

    #finished = () => {
      this.hasFinished = true;
      this.awaitsClose &&= !this.stream.destroyed;
      if (this.awaitsClose && (!this.stream.readable || this.wantsEnd)) return;
      if (!this.wantsEnd || this.hasEnded) this.tell();
    };

    #ended = () => {
      this.hasEnded = true;
      this.awaitsClose &&= !this.stream.destroyed;
      if (this.awaitsClose && (!this.stream.writable || this.wantsFinish)) return;
      if (!this.wantsFinish || this.hasFinished) this.tell();
    };

    #closed = () => {
      const { stream } = this;
      const error = errorOf(stream);
      if (error && error !== true) return this.tell(error);
      const isUnread = this.wantsEnd && !this.hasEnded && hasReadableSide(stream) && has(stream, 'pause', 'resume');
      const isUnwritten = this.wantsFinish && !this.hasFinished && !isWritten(stream, true);
      const isCutOff = (isUnread && !isRead(stream, true)) || isUnwritten;
      return isCutOff ? this.tell(streamError('ERR_STREAM_PREMATURE_CLOSE')) : this.tell();
    };
  }

  /** Returns a function that stops the watch. @param {Loose} stream @param {any[]} rest */
  function finished(stream, ...rest) {
    const options = (rest.length > 1 && rest[0]) || {};
    let callback = rest[Math.min(rest.length - 1, 1)];
    requireType('options', 'object', options);
    requireFunction('callback', callback);
    const { signal } = options;
    requireSignal('options.signal', signal);
    requireStream(stream);
    /** @param {unknown[]} outcome */
    function tell(...outcome) {
      const call = callback;
      callback = undefined;
      stopListening?.();
      call?.apply(stream, outcome);
    }
    const watch = new Watch(stream, options, tell);
    const abort = () => {
      watch.stop();
      tell(aborted(signal));
    };
    const stopListening = signal && !signal.aborted ? api.listenForAbort(signal, abort) : undefined;
    if (signal?.aborted) nextTick(abort);
    return () => {
      callback = undefined;
      watch.stop();
    };
  }

  /** @param {Loose} stream @param {Loose} [options] @returns {Promise<void>} */
  function promiseFinished(stream, options) {
    if (options?.cleanup) requireType('cleanup', 'boolean', options.cleanup);
    return new Promise((resolve, reject) => {
      const stop = finished(stream, options, (/** @type {unknown} */ error) => {
        if (options?.cleanup) stop();
        return error ? reject(error) : resolve();
      });
    });
  }

  /** Destroys any kind of stream. With no error, one that is not over is aborted. */
  function tearDown(/** @type {Loose} */ stream, /** @type {unknown} */ given) {
    if (!stream || isDestroyed(stream)) return;
    const error = given || (isReadable(stream) || isWritable(stream) ? aborted() : given);
    if (typeof stream._dumped === 'boolean' && stream.method) {
      // The server may still answer the request.
      stream.socket = null;
      stream.destroy(error);
    } else if (isClientRequest(stream)) stream.abort();
    else if (isClientRequest(stream.req)) stream.req.abort();
    else if (has(stream, 'destroy')) stream.destroy(error);
    else if (has(stream, 'close')) stream.close();
    else nextTick(() => [error && stream.emit('error', error), stream.emit('close')]);
  }

  /** @param {Loose} stream @param {boolean} isOver */
  function dispose(stream, isOver) {
    const own = stream.destroyed || isOver ? null : aborted();
    stream.destroy(own);
    return new Promise((resolve, reject) =>
      finished(stream, (/** @type {unknown} */ error) => (error && error !== own ? reject(error) : resolve(null))),
    );
  }

  return {
    streamEnds: {
      dispose,
      errorOf,
      finished,
      hasReadableSide,
      hasWritableSide,
      isDestroyed,
      isRead,
      isReadable,
      isStream,
      isWebStream,
      isWritable,
      promiseFinished,
      requireStream,
      tearDown,
    },
  };
};
