// https://nodejs.org/docs/latest-v20.x/api/http.html#class-httpincomingmessage
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, NodeReadable: Readable } = api;
  const [HEADERS, TRAILERS] = [Symbol('headers'), Symbol('trailers')];

  /** Of these only the first counts. */
  const SINGLE = (
    'age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since ' +
    'last-modified location max-forwards proxy-authorization referer retry-after server user-agent'
  ).split(' ');

  /** @param {string[]} raw Names and values in turn. @returns {Record<string, string[]>} */
  function distinct(raw) {
    const all = Object.create(null);
    for (let at = 0; at < raw.length; at += 2) (all[raw[at].toLowerCase()] ??= []).push(raw[at + 1]);
    return all;
  }

  /** @param {string[]} raw @param {boolean} [joinsAll] */
  function joined(raw, joinsAll) {
    /** @param {string} name @param {string[]} values */
    function join(name, values) {
      if (name === 'set-cookie') return values;
      return SINGLE.includes(name) && !joinsAll ? values[0] : values.join(name === 'cookie' ? '; ' : ', ');
    }
    return Object.fromEntries(Object.entries(distinct(raw)).map(([name, values]) => [name, join(name, values)]));
  }

  class IncomingMessage extends Readable {
    /** Has a socket go on, which a full message has paused. @param {Loose} [socket] */
    static _readOn(socket) {
      if (socket?.readable && !socket._isHeldBack) socket.resume();
    }

    /** @returns {Loose} */
    get connection() {
      return this.socket;
    }

    set connection(socket) {
      this.socket = socket;
    }

    /** @returns {Loose} */
    get headers() {
      if (!Reflect.get(this, HEADERS)) this.headers = joined(this.rawHeaders, this.joinDuplicateHeaders);
      return Reflect.get(this, HEADERS);
    }

    set headers(value) {
      Reflect.set(this, HEADERS, value);
    }

    get headersDistinct() {
      return distinct(this.rawHeaders);
    }

    get trailers() {
      return Reflect.get(this, TRAILERS) ?? joined(this.rawTrailers, this.joinDuplicateHeaders);
    }

    set trailers(value) {
      Reflect.set(this, TRAILERS, value);
    }

    get trailersDistinct() {
      return distinct(this.rawTrailers);
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      if (callback) this.on('timeout', callback);
      this.socket.setTimeout(delay);
      return this;
    }

    _read() {
      if (!this._consuming) this._readableState.readingMore = false;
      this._consuming = true;
      IncomingMessage._readOn(this.socket);
    }

    /** Lets the body go unread. */
    _dump() {
      if (this._dumped) return;
      this._dumped = true;
      this.removeAllListeners('data').resume();
    }

    /** @param {any} error @param {AnyFunction} done */
    _destroy(error, done) {
      if (!this.readableEnded || !this.complete) {
        this.aborted = true;
        this.emit('aborted');
      }
      // The error is kept from a script that does not listen for it.
      const tell = (/** @type {unknown} */ reason) =>
        nextTick(() => done(this.listenerCount('error') ? reason : undefined));
      if (!this.aborted || !this.socket || this.socket.destroyed) return tell(error);
      this.socket.destroy(error);
      const stopWatching = api.streamEnds.finished(this.socket, (/** @type {any} */ other) => {
        stopWatching();
        tell(other?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? error : other || error);
      });
      return undefined;
    }
  }

  return {
    HttpIncomingMessage: api.nodeClasses.callable(IncomingMessage, (message, socket) => {
      Readable.call(message, { highWaterMark: socket?.readableHighWaterMark });
      // Nothing is read ahead until the script has asked.
      message._readableState.readingMore = true;
      Object.assign(message, { socket, client: socket, complete: false, aborted: false, upgrade: null });
      Object.assign(message, { rawHeaders: [], rawTrailers: [], _consuming: false, _dumped: false });
      Object.assign(message, { httpVersion: null, url: '', method: null, statusCode: null, statusMessage: null });
    }),
  };
};
