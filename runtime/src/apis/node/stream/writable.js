// https://nodejs.org/docs/latest-v20.x/api/stream.html#class-streamwritable
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { Stream, callable } = api.nodeClasses;
  const { destroy, expose, fail, mark, setUp, streamError } = api.streamLifetime;

  class Writable extends Stream {
    /** @param {Loose} stream @param {Loose} options @param {string} [prefix] */
    static _addSide(stream, options, prefix) {
      stream._writableState = new api.StreamWriter(stream, options, prefix);
      stream._writableState.decodeStrings = options.decodeStrings !== false;
    }

    /** @param {unknown} stream @param {Loose} [options] */
    static fromWeb(stream, options) {
      return api.streamAdapters.writableFromWeb(stream, options);
    }

    /** @param {Loose} stream */
    static toWeb(stream) {
      return api.streamAdapters.writableToWeb(stream);
    }

    /** A duplex is one too, though it does not inherit from this. @param {any} value */
    static [Symbol.hasInstance](value) {
      if (Object.prototype.isPrototypeOf.call(this.prototype, value)) return true;
      return this === api.NodeWritable && value?._writableState instanceof api.StreamWriter;
    }

    get writable() {
      const state = this._writableState;
      return (
        Boolean(state) &&
        state.writable !== false &&
        !state.destroyed &&
        !state.errored &&
        !state.ending &&
        !state.ended
      );
    }

    set writable(value) {
      if (this._writableState) this._writableState.writable = Boolean(value);
    }

    get writableAborted() {
      const { writable, destroyed, errored, finished } = this._writableState;
      return writable !== false && Boolean(destroyed || errored) && !finished;
    }

    get writableBuffer() {
      return this._writableState?.getBuffer();
    }

    get writableNeedDrain() {
      const state = this._writableState;
      return Boolean(state?.needDrain) && !state.destroyed && !state.ending;
    }

    get destroyed() {
      return Boolean(this._writableState?.destroyed);
    }

    set destroyed(value) {
      mark(this, 'destroyed', value);
    }

    /** @param {unknown} chunk @param {unknown} [encoding] @param {unknown} [callback] */
    write(chunk, encoding, callback) {
      const rest = typeof encoding === 'function' ? [null, encoding] : [encoding, callback];
      return this._writableState.write(chunk, ...rest) === true;
    }

    /** @param {unknown[]} args */
    end(...args) {
      const found = args.findIndex((it) => typeof it === 'function');
      const [chunk, encoding] = found < 0 ? args : args.slice(0, found);
      this._writableState.end(chunk, encoding, args[found]);
      return this;
    }

    cork() {
      this._writableState.corked++;
    }

    uncork() {
      this._writableState.uncork();
    }

    /** @param {string} encoding */
    setDefaultEncoding(encoding) {
      api.nodeEncodings.get(encoding ?? null);
      this._writableState.defaultEncoding = encoding.toLowerCase();
      return this;
    }

    pipe() {
      fail(this, api.nodeErrors.coded(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
    }

    [Symbol.for('nodejs.rejection')](/** @type {unknown} */ error) {
      this.destroy(error);
    }

    /** @param {unknown} [error] @param {AnyFunction} [callback] */
    destroy(error, callback) {
      this._writableState.abandon();
      return destroy(this, error, callback);
    }

    /** @param {unknown} error @param {AnyFunction} callback */
    _destroy(error, callback) {
      callback(error);
    }

    /** @param {unknown} chunk @param {string} encoding @param {AnyFunction} callback */
    _write(chunk, encoding, callback) {
      if (!this._writev) throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_write()');
      this._writev([{ chunk, encoding }], callback);
    }
  }

  expose(Writable.prototype, '_writableState', {
    closed: 'closed',
    errored: 'errored',
    writableCorked: 'corked',
    writableEnded: 'ending',
    writableFinished: 'finished',
    writableHighWaterMark: 'highWaterMark',
    writableLength: 'length',
    writableObjectMode: 'objectMode',
  });

  return {
    NodeWritable: callable(Writable, (stream, options) => {
      Writable._addSide(stream, options ?? {});
      setUp(stream, options ?? {}, ['write', 'writev', 'final']);
    }),
  };
};
