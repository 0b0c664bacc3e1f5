// https://nodejs.org/docs/latest-v20.x/api/stream.html#class-streamreadable
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { Stream, callable } = api.nodeClasses;
  const { destroy, expose, mark, setUp, streamError } = api.streamLifetime;
  const OPERATORS = 'compose drop every filter find flatMap forEach map reduce some take toArray asIndexedPairs';

  class Readable extends Stream {
    /** @param {Loose} stream @param {Loose} options @param {string} [prefix] */
    static _addSide(stream, options, prefix) {
      stream._readableState = new api.StreamReader(stream, options, prefix);
      if (options.encoding) stream._readableState.setEncoding(options.encoding);
    }

    /** @param {unknown} iterable @param {Loose} [options] */
    static from(iterable, options) {
      return api.streamIteration.readableFrom(api.NodeReadable, iterable, options);
    }

    /** @param {unknown} stream @param {Loose} [options] */
    static fromWeb(stream, options) {
      return api.streamAdapters.readableFromWeb(stream, options);
    }

    /** @param {Loose} stream @param {Loose} [options] */
    static toWeb(stream, options) {
      return api.streamAdapters.readableToWeb(stream, options);
    }

    get readable() {
      const state = this._readableState;
      return Boolean(state) && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
    }

    set readable(value) {
      if (this._readableState) this._readableState.readable = Boolean(value);
    }

    get readableAborted() {
      const { readable, destroyed, errored, endEmitted } = this._readableState;
      return readable !== false && Boolean(destroyed || errored) && !endEmitted;
    }

    get readableFlowing() {
      return this._readableState.flowing;
    }

    set readableFlowing(value) {
      if (this._readableState) this._readableState.flowing = value;
    }

    get destroyed() {
      return Boolean(this._readableState?.destroyed);
    }

    set destroyed(value) {
      mark(this, 'destroyed', value);
    }

    /** @param {unknown} [size] */
    read(size) {
      return this._readableState.read(size === undefined || Number.isInteger(size) ? +size : parseInt(`${size}`, 10));
    }

    /** @param {unknown} chunk @param {string} [encoding] */
    push(chunk, encoding) {
      return this._readableState.push(chunk, encoding);
    }

    /** @param {unknown} chunk @param {string} [encoding] */
    unshift(chunk, encoding) {
      return this._readableState.push(chunk, encoding, true);
    }

    isPaused() {
      return this._readableState.isPaused;
    }

    pause() {
      this._readableState.pause();
      return this;
    }

    resume() {
      this._readableState.resume();
      return this;
    }

    /** @param {string} [encoding] */
    setEncoding(encoding) {
      this._readableState.setEncoding(encoding);
      return this;
    }

    /** @param {Loose} destination @param {Loose} [options] */
    pipe(destination, options) {
      return api.streamPiping.pipe(this, destination, options);
    }

    /** @param {Loose} [destination] */
    unpipe(destination) {
      api.streamPiping.unpipe(this, destination);
      return this;
    }

    wrap() {
      throw api.nodeErrors.unsupported('`wrap` of a readable stream');
    }

    /** @param {unknown} type @param {AnyFunction} listener */
    on(type, listener) {
      super.on(type, listener);
      this._readableState.listenerAdded(type);
      return this;
    }

    /** @param {unknown} type @param {AnyFunction} listener */
    removeListener(type, listener) {
      super.removeListener(type, listener);
      if (type === 'readable') this._readableState.readableListenerRemoved();
      else if (type === 'data' && !this.listenerCount(type)) this._readableState.dataListening = false;
      return this;
    }

    /** @param {unknown[]} type */
    removeAllListeners(...type) {
      super.removeAllListeners(...type);
      if ((type[0] ?? 'readable') === 'readable') this._readableState.readableListenerRemoved();
      return this;
    }

    /** @param {Loose} [options] */
    iterator(options = {}) {
      api.nodeErrors.requireType('options', 'object', options);
      return api.streamIteration.iterate(this, options.destroyOnReturn !== false);
    }

    [Symbol.asyncIterator]() {
      return api.streamIteration.iterate(this, true);
    }

    [Symbol.asyncDispose]() {
      return api.streamEnds.dispose(this, this.readableEnded);
    }

    [Symbol.for('nodejs.rejection')](/** @type {unknown} */ error) {
      this.destroy(error);
    }

    /** @param {unknown} [error] @param {AnyFunction} [callback] */
    destroy(error, callback) {
      return destroy(this, error, callback);
    }

    /** @param {unknown} error @param {AnyFunction} callback */
    _destroy(error, callback) {
      callback(error);
    }

    _read() {
      throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_read()');
    }
  }

  const { prototype } = Readable;
  Object.assign(prototype, { addListener: prototype.on, off: prototype.removeListener });
  expose(prototype, '_readableState', {
    closed: 'closed',
    errored: 'errored',
    readableBuffer: 'buffer',
    readableDidRead: 'dataEmitted',
    readableEncoding: 'encoding',
    readableEnded: 'endEmitted',
    readableHighWaterMark: 'highWaterMark',
    readableLength: 'length',
    readableObjectMode: 'objectMode',
  });
  for (const name of OPERATORS.split(' ')) {
    /** @this {Loose} @param {unknown[]} args */
    const value = function (...args) {
      return api.streamOperators[name](this, ...args);
    };
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }

  return {
    NodeReadable: callable(Readable, (stream, options) => {
      Readable._addSide(stream, options ?? {});
      setUp(stream, options ?? {}, ['read']);
    }),
  };
};
