// What a client's request and a server's response share: their headers, and the framing of their bodies.
// https://nodejs.org/docs/latest-v20.x/api/http.html#class-httpoutgoingmessage
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { Stream, callable } = api.nodeClasses;
  const { coded, requireType, wrongType, wrongValue } = api.nodeErrors;
  const { getDefaultHighWaterMark, streamError } = api.streamLifetime;
  const { lists, validateHeaderName, validateHeaderValue } = api.httpProtocol;
  const nothing = () => {};

  /** @param {Loose} message @param {string} verb */
  function requireUnsent(message, verb) {
    if (message._header)
      throw coded(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);
  }

  /** From an object, a list of pairs, or names and values in turn. @param {any} given @returns {[string, any][]} */
  function pairsOf(given) {
    if (!Array.isArray(given)) return Object.entries(given ?? {});
    if (Array.isArray(given[0])) return given;
    if (given.length % 2) throw wrongValue('headers', given);
    return given.flatMap((name, at) => (at % 2 ? [] : [[name, given[at + 1]]]));
  }

  /** @param {[string, any][]} pairs */
  function linesOf(pairs) {
    return pairs.flatMap(([name, value]) => {
      validateHeaderName(name);
      const values = Array.isArray(value) && /^cookie$/i.test(name) ? [value.join('; ')] : [value].flat();
      values.forEach((it) => validateHeaderValue(name, it));
      return values.map((it) => `${name}: ${it}`);
    });
  }

  /** The lines that say whether the connection stays. @param {Loose} message @param {Loose} given */
  function connectionLines(message, given) {
    if (given.connection !== undefined) {
      if (lists(given.connection, 'close')) message._last = true;
      else message.shouldKeepAlive = true;
      return [];
    }
    const isFramed = given['content-length'] !== undefined || message.useChunkedEncodingByDefault || message.agent;
    if (message._removed.has('connection')) message._last = !message.shouldKeepAlive;
    else if (message.shouldKeepAlive && message.maxRequestsOnConnectionReached) return ['Connection: close'];
    else if (message.shouldKeepAlive && isFramed) {
      const most = message._maxRequestsPerSocket > 0 ? `, max=${message._maxRequestsPerSocket}` : '';
      const hint = `Keep-Alive: timeout=${Math.floor(message._keepAliveTimeout / 1000)}${most}`;
      return ['Connection: keep-alive', ...(message._keepAliveTimeout && !('keep-alive' in given) ? [hint] : [])];
    } else {
      message._last = true;
      return ['Connection: close'];
    }
    return [];
  }

  /** The line that says where the body ends. @param {Loose} message @param {Loose} given */
  function framingLines(message, given) {
    if (given['content-length'] !== undefined || given['transfer-encoding'] !== undefined || !message._hasBody)
      return [];
    const isLengthKnown = message._contentLength !== null && !given.trailer && !message._removed.has('content-length');
    if (message.useChunkedEncodingByDefault && isLengthKnown) return [`Content-Length: ${message._contentLength}`];
    message.chunkedEncoding = message.useChunkedEncodingByDefault && !message._removed.has('transfer-encoding');
    message._last ||= !message.chunkedEncoding;
    return message.chunkedEncoding ? ['Transfer-Encoding: chunked'] : [];
  }

  /** Until the message has its socket, what it writes waits. */
  function send(/** @type {Loose} */ message, /** @type {any} */ data, encoding = 'latin1', callback = nothing) {
    if (!message._headerSent && message._header) {
      message._headerSent = true;
      message._output.unshift([message._header, 'latin1', undefined]);
      message.outputSize += message._header.length;
    }
    const { socket } = message;
    if (socket?.destroyed) return false;
    message._output.push([data, encoding, callback === nothing ? undefined : callback]);
    message.outputSize += data.length;
    if (socket?._httpMessage === message && socket.writable) return message._flushOutput();
    return message.outputSize < message.writableHighWaterMark;
  }

  /** @param {Loose} message @param {unknown} error @param {AnyFunction} callback */
  function refuse(message, error, callback) {
    const wasDestroyed = message.destroyed;
    nextTick(() => {
      callback(error);
      if (!wasDestroyed && !message._closed) message.emit('error', error);
    });
    return false;
  }

  /** @param {Loose} message @param {number} size @param {boolean} isLast */
  function checkLength(message, size, isLast) {
    const [sent, promised] = [message._bodySize + size, Number(message._promisedLength)];
    if (message.strictContentLength && message._hasBody && (sent > promised || (isLast && sent < promised))) {
      const text = `Response body's content-length of ${sent} byte(s) does not match the content-length of ${promised}`;
      throw coded(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH', `${text} byte(s) set in header`);
    }
    message._bodySize = sent;
  }

  /** @param {Loose} message @param {any} chunk @param {string} encoding @param {AnyFunction} callback */
  function writeBody(message, chunk, encoding, callback, isLast = false) {
    if (chunk === null) api.nodeErrors.requireChunk(chunk);
    if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
      throw wrongType('chunk', 'string or an instance of Buffer or Uint8Array', chunk);
    }
    if (message.finished) return refuse(message, streamError('ERR_STREAM_WRITE_AFTER_END'), callback);
    if (message.destroyed) return refuse(message, streamError('ERR_STREAM_DESTROYED', 'write'), callback);
    const bytes = typeof chunk === 'string' ? api.nodeBuffers.from(chunk, encoding) : chunk;
    if (!message._header) {
      if (isLast) message._contentLength = bytes.length;
      message._implicitHeader();
    }
    checkLength(message, bytes.length, isLast);
    if (!message._hasBody) {
      nextTick(callback);
      return true;
    }
    // The writes of one tick leave together.
    const { socket } = message;
    if (!isLast && socket && !socket.writableCorked) {
      socket.cork();
      nextTick(() => socket.uncork());
    }
    if (!message.chunkedEncoding || !bytes.length) return send(message, bytes, undefined, callback);
    send(message, `${bytes.length.toString(16)}\r\n`);
    send(message, bytes);
    return send(message, '\r\n', undefined, callback);
  }

  class OutgoingMessage extends Stream {
    static _pairsOf = pairsOf;
    static _requireUnsent = requireUnsent;
    static _send = send;

    /** @returns {Loose} */
    get connection() {
      return this.socket;
    }

    set connection(socket) {
      this.socket = socket;
    }

    get headersSent() {
      return Boolean(this._header);
    }

    get closed() {
      return this._closed;
    }

    get writableEnded() {
      return this.finished;
    }

    get writableFinished() {
      return this.finished && this.writableLength === 0;
    }

    get writableLength() {
      return this.outputSize + (this.socket?.writableLength ?? 0);
    }

    get writableHighWaterMark() {
      return this.socket?.writableHighWaterMark ?? this._highWaterMark;
    }

    get writableCorked() {
      return this.socket?.writableCorked ?? 0;
    }

    get writableNeedDrain() {
      return !this.destroyed && !this.finished && this._needsDrain;
    }

    get writableObjectMode() {
      return false;
    }

    /** @param {string} name @param {unknown} value */
    setHeader(name, value) {
      requireUnsent(this, 'set');
      validateHeaderName(name);
      validateHeaderValue(name, value);
      this._fields.set(name.toLowerCase(), [name, value]);
      return this;
    }

    /** @param {Headers | Map<string, unknown>} headers */
    setHeaders(headers) {
      requireUnsent(this, 'set');
      if (typeof headers?.get !== 'function') throw wrongType('headers', 'an instance of Headers or Map', headers);
      const [cookies, others] = [true, false].map((is) =>
        [...headers].filter(([name]) => (name === 'set-cookie') === is),
      );
      others.forEach(([name, value]) => this.setHeader(name, value));
      return cookies.length
        ? this.setHeader(
            'set-cookie',
            cookies.flatMap(([, value]) => value),
          )
        : this;
    }

    /** @param {string} name @param {unknown} value */
    appendHeader(name, value) {
      requireUnsent(this, 'append');
      validateHeaderName(name);
      validateHeaderValue(name, value);
      const field = this._fields.get(name.toLowerCase());
      return field ? this.setHeader(field[0], [field[1], value].flat()) : this.setHeader(name, value);
    }

    /** @param {string} name */
    getHeader(name) {
      requireType('name', 'string', name);
      return this._fields.get(name.toLowerCase())?.[1];
    }

    /** @param {string} name */
    hasHeader(name) {
      return this.getHeader(name) !== undefined;
    }

    getHeaderNames() {
      return [...this._fields.keys()];
    }

    getRawHeaderNames() {
      return [...this._fields.values()].map(([name]) => name);
    }

    getHeaders() {
      return Object.setPrototypeOf(Object.fromEntries([...this._fields].map(([key, [, value]]) => [key, value])), null);
    }

    /** @param {string} name */
    removeHeader(name) {
      requireType('name', 'string', name);
      requireUnsent(this, 'remove');
      this._removed.add(name.toLowerCase());
      this._fields.delete(name.toLowerCase());
    }

    /** @param {unknown} trailers */
    addTrailers(trailers) {
      this._trailer = linesOf(pairsOf(trailers))
        .map((line) => `${line}\r\n`)
        .join('');
    }

    /** Settles the head. @param {string} firstLine @param {[string, any][]} pairs */
    _storeHeader(firstLine, pairs = [...this._fields.values()]) {
      const given = Object.fromEntries(pairs.map(([name, value]) => [`${name}`.toLowerCase(), value]));
      const lines = [firstLine, ...linesOf(pairs)];
      if (this.sendDate && !given.date && !this._removed.has('date')) lines.push(`Date: ${api.httpDate()}`);
      this.chunkedEncoding = lists(given['transfer-encoding'], 'chunked');
      if (this.chunkedEncoding && [204, 304].includes(this.statusCode))
        [this.chunkedEncoding, this.shouldKeepAlive] = [false, false];
      lines.push(...connectionLines(this, given), ...framingLines(this, given));
      if (given.trailer && !this.chunkedEncoding) {
        throw coded(Error, 'ERR_HTTP_TRAILER_INVALID', 'Trailers are invalid with this transfer encoding');
      }
      [this._header, this._promisedLength] = [`${lines.join('\r\n')}\r\n\r\n`, given['content-length']];
      if (given.expect) send(this, '');
    }

    _implicitHeader() {
      throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_implicitHeader()');
    }

    flushHeaders() {
      if (!this._header) this._implicitHeader();
      send(this, '');
    }

    /** Returns whether the socket has room for more. */
    _flushOutput() {
      const { socket } = this;
      const writes = /** @type {unknown[][]} */ (this._output.splice(0));
      this.outputSize = 0;
      if (writes.length === 1) return socket.write(...writes[0]);
      socket.cork();
      const hasRoom = writes.map((write) => socket.write(...write)).at(-1);
      socket.uncork();
      return hasRoom;
    }

    /** Called when it has been given its socket. */
    _flush() {
      if (!this.socket?.writable) return;
      const hasRoom = this._flushOutput();
      if (this.finished) this.emit('prefinish');
      else if (hasRoom) this._drained();
    }

    _drained() {
      if (!this._needsDrain || this.finished) return;
      this._needsDrain = false;
      this.emit('drain');
    }

    /** @param {unknown} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      const callback = rest.find((it) => typeof it === 'function') ?? nothing;
      const hasRoom = writeBody(this, chunk, typeof rest[0] === 'string' ? rest[0] : 'utf8', callback);
      this._needsDrain ||= !hasRoom;
      return hasRoom;
    }

    /** @param {any[]} args */
    end(...args) {
      const callback = args.find((it) => typeof it === 'function');
      const [chunk, encoding] = args.filter((it) => it !== callback || it === undefined);
      if (this.finished) {
        if (chunk) refuse(this, streamError('ERR_STREAM_WRITE_AFTER_END'), callback ?? nothing);
        else if (this.writableFinished) callback?.(streamError('ERR_STREAM_ALREADY_FINISHED', 'end'));
        else if (callback) this.on('finish', callback);
        return this;
      }
      const { socket } = this;
      socket?.cork();
      if (chunk) writeBody(this, chunk, encoding || 'utf8', nothing, true);
      else if (!this._header) {
        this._contentLength = 0;
        this._implicitHeader();
      }
      if (callback) this.once('finish', callback);
      checkLength(this, 0, true);
      const finish = () => this.socket?._hadError || this.emit('finish');
      if (this._hasBody && this.chunkedEncoding) send(this, `0\r\n${this._trailer}\r\n`, undefined, finish);
      else if (!this._headerSent || this.writableLength || chunk) send(this, '', undefined, finish);
      else nextTick(finish);
      for (let corks = this.writableCorked; corks > 0; corks--) socket.uncork();
      this.finished = true;
      if (!this._output.length && socket?._httpMessage === this) this.emit('prefinish');
      return this;
    }

    cork() {
      this.socket?.cork();
    }

    uncork() {
      this.socket?.uncork();
    }

    /** @param {(socket: Loose) => void} steps */
    _withSocket(steps) {
      if (this.socket) steps(this.socket);
      else this.once('socket', steps);
      return this;
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      if (callback) this.on('timeout', callback);
      return this._withSocket((socket) => socket.setTimeout(delay));
    }

    /** @param {unknown} [error] */
    destroy(error) {
      if (this.destroyed) return this;
      [this.destroyed, this.errored] = [true, error];
      return this._withSocket((socket) => socket.destroy(error));
    }

    _emitClose() {
      if (this._closed) return;
      [this.destroyed, this._closed] = [true, true];
      this.emit('close');
    }

    pipe() {
      this.emit('error', coded(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
    }

    [Symbol.for('nodejs.rejection')](/** @type {unknown} */ error) {
      this.destroy(error);
    }
  }

  return {
    HttpOutgoingMessage: callable(OutgoingMessage, (message, options) => {
      Stream.call(message);
      Object.assign(message, {
        chunkedEncoding: false,
        destroyed: false,
        errored: null,
        finished: false,
        outputSize: 0,
        sendDate: false,
        shouldKeepAlive: true,
        socket: null,
        strictContentLength: false,
        useChunkedEncodingByDefault: true,
        writable: true,
        _bodySize: 0,
        _closed: false,
        _contentLength: null,
        _fields: new Map(),
        _hasBody: true,
        _header: null,
        _headerSent: false,
        _highWaterMark: options?.highWaterMark ?? getDefaultHighWaterMark(false),
        _last: false,
        _needsDrain: false,
        _output: [],
        _removed: new Set(),
        _trailer: '',
      });
    }),
  };
};
