// What the two sides of a stream share: their limits, their construction and their destruction.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#readabledestroyerror
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { aborted, coded, requireInteger, wrongType, wrongValue } = api.nodeErrors;
  const usualLimits = { bytes: 1 << 14, objects: 16 };
  /** The destruction of each stream that waits for its `_construct` to end. @type {WeakMap<object, AnyFunction>} */
  const putOff = new WeakMap();

  const MESSAGES = {
    ERR_METHOD_NOT_IMPLEMENTED: 'The % method is not implemented',
    ERR_MULTIPLE_CALLBACK: 'Callback called multiple times',
    ERR_STREAM_ALREADY_FINISHED: 'Cannot call % after a stream was finished',
    ERR_STREAM_DESTROYED: 'Cannot call % after a stream was destroyed',
    ERR_STREAM_PREMATURE_CLOSE: 'Premature close',
    ERR_STREAM_PUSH_AFTER_EOF: 'stream.push() after EOF',
    ERR_STREAM_UNSHIFT_AFTER_END_EVENT: 'stream.unshift() after end event',
    ERR_STREAM_WRITE_AFTER_END: 'write after end',
  };
  /** @param {keyof MESSAGES} code */
  const streamError = (code, subject = '') => coded(Error, code, MESSAGES[code].replace('%', subject));

  /** The state of one side. Libraries look into it, so its fields have the names of Node's. */
  class Side {
    length = 0;
    constructed = true;
    destroyed = false;
    /** @type {any} */
    errored = null;
    errorEmitted = false;
    closed = false;
    closeEmitted = false;
    /** Whether the script's own method is running. */
    sync = true;

    /** @param {Loose} stream @param {Loose} options @param {string} [prefix] That of a duplex's options for it. */
    constructor(stream, options, prefix) {
      Object.defineProperty(this, 'stream', { value: stream });
      this.objectMode = Boolean(options.objectMode || (prefix && options[`${prefix}ObjectMode`]));
      const name = prefix && (options.highWaterMark ?? null) === null ? `${prefix}HighWaterMark` : 'highWaterMark';
      this.highWaterMark = options[name] ?? getDefaultHighWaterMark(this.objectMode);
      if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) {
        throw wrongValue(`options.${name}`, this.highWaterMark);
      }
      this.emitClose = options.emitClose !== false;
      this.autoDestroy = options.autoDestroy !== false;
      this.defaultEncoding = options.defaultEncoding ?? 'utf8';
      api.nodeEncodings.get(this.defaultEncoding);
    }
  }

  const getDefaultHighWaterMark = (/** @type {unknown} */ objectMode) => usualLimits[objectMode ? 'objects' : 'bytes'];
  /** @param {unknown} objectMode @param {unknown} value */
  function setDefaultHighWaterMark(objectMode, value) {
    usualLimits[objectMode ? 'objects' : 'bytes'] = requireInteger('value', value, 0);
  }

  /** @param {Loose} stream @returns {Loose[]} */
  const sidesOf = (stream) => [stream._writableState, stream._readableState].filter(Boolean);
  /** @param {Loose} stream @param {string} field */
  const mark = (stream, field, value = true) => sidesOf(stream).forEach((side) => (side[field] = value));
  /** @param {Loose} stream @param {string} field */
  const isMarked = (stream, field) => Boolean(stream._writableState?.[field] || stream._readableState?.[field]);
  /** The first stands. @param {Loose} stream @param {unknown} error */
  const noteError = (stream, error) => error && sidesOf(stream).forEach((side) => (side.errored ||= error));

  /** @param {any} inner @param {any} outer */
  function joinErrors(inner, outer) {
    if (!inner || !outer || inner === outer) return inner || outer;
    if (!Array.isArray(outer.errors)) {
      return Object.assign(new AggregateError([outer, inner], outer.message), { code: outer.code });
    }
    outer.errors.push(inner);
    return outer;
  }

  /** @param {Loose} stream @param {unknown} error */
  function emitError(stream, error) {
    if (isMarked(stream, 'errorEmitted')) return;
    mark(stream, 'errorEmitted');
    stream.emit('error', error);
  }

  /** @param {Loose} stream @param {unknown} reason @param {AnyFunction} [callback] */
  function release(stream, reason, callback) {
    let isReleased = false;
    /** @param {unknown} [error] */
    function released(error) {
      if (isReleased) return;
      isReleased = true;
      noteError(stream, error);
      mark(stream, 'closed');
      if (typeof callback === 'function') callback(error);
      nextTick(() => {
        if (error) emitError(stream, error);
        mark(stream, 'closeEmitted');
        if (isMarked(stream, 'emitClose')) stream.emit('close');
      });
    }
    try {
      stream._destroy(reason || null, released);
    } catch (error) {
      released(error);
    }
  }

  /** @param {Loose} stream @param {unknown} [error] @param {AnyFunction} [callback] */
  function destroy(stream, error, callback) {
    if (isMarked(stream, 'destroyed')) {
      if (typeof callback === 'function') callback();
      return stream;
    }
    noteError(stream, error);
    mark(stream, 'destroyed');
    if (sidesOf(stream)[0].constructed) release(stream, error, callback);
    else putOff.set(stream, (other) => release(stream, joinErrors(other, error), callback));
    return stream;
  }

  /** @param {Loose} stream @param {unknown} error */
  function fail(stream, error, waitsATick = false) {
    if (isMarked(stream, 'destroyed')) return;
    if (isMarked(stream, 'autoDestroy')) stream.destroy(error);
    else if (error) {
      noteError(stream, error);
      if (waitsATick) nextTick(emitError, stream, error);
      else emitError(stream, error);
    }
  }

  /** Calls `_construct`, if there is one. Then each side goes on with what it was asked meanwhile. */
  function construct(/** @type {Loose} */ stream) {
    if (typeof stream._construct !== 'function') return;
    let isDone = false;
    /** @param {unknown} error */
    function constructed(error) {
      if (isDone) return fail(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
      isDone = true;
      mark(stream, 'constructed');
      if (isMarked(stream, 'destroyed')) return putOff.get(stream)?.(error);
      if (error) return fail(stream, error, true);
      return [stream._readableState, stream._writableState].forEach((side) => side?.begin());
    }
    mark(stream, 'constructed', false);
    nextTick(() => {
      try {
        stream._construct((/** @type {unknown} */ error) => nextTick(constructed, error));
      } catch (error) {
        nextTick(constructed, error);
      }
    });
  }

  /** @param {any} signal @param {Loose} stream */
  function addAbortSignal(signal, stream) {
    if (typeof signal !== 'object' || !signal || !('aborted' in signal)) {
      throw wrongType('signal', 'an instance of AbortSignal', signal);
    }
    api.streamEnds.requireStream(stream);
    const abort = () => stream.destroy(aborted(signal));
    if (signal.aborted) abort();
    else api.streamEnds.finished(stream, api.listenForAbort(signal, abort));
    return stream;
  }

  /** Takes the methods that a stream's options give it, and begins its life. */
  function setUp(/** @type {Loose} */ stream, /** @type {Loose} */ options, /** @type {string[]} */ methods) {
    for (const name of [...methods, 'destroy', 'construct']) {
      if (typeof options[name] === 'function') stream[`_${name}`] = options[name];
    }
    api.nodeClasses.Stream.call(stream, options);
    if (options.signal) addAbortSignal(options.signal, stream);
    construct(stream);
  }

  /** Gives a prototype a getter for each field of its side. */
  function expose(/** @type {object} */ prototype, /** @type {string} */ state, /** @type {Loose} */ fields) {
    for (const [name, field] of Object.entries(fields)) {
      /** @this {Loose} */
      const get = function () {
        return this[state]?.[field];
      };
      Object.defineProperty(prototype, name, { get, configurable: true });
    }
  }

  return {
    streamLifetime: {
      Side,
      addAbortSignal,
      destroy,
      expose,
      fail,
      getDefaultHighWaterMark,
      isMarked,
      joinErrors,
      mark,
      noteError,
      setDefaultHighWaterMark,
      setUp,
      streamError,
    },
  };
};
