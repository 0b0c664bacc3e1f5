// https://nodejs.org/docs/latest-v20.x/api/http.html#class-httpclientrequest
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, HttpOutgoingMessage: OutgoingMessage } = api;
  const { coded, refuseOptions, requireInteger, requireType, wrongType } = api.nodeErrors;
  const { connectionReset, validateHeaderName } = api.httpProtocol;
  const USUALLY_EMPTY = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT'];

  /** A request on its socket, until the response has ended. */
  class Exchange {
    #request;
    #socket;
    #parser;
    /** The socket may have been opened for another request. */
    #context = api.currentContext();
    /** @type {Record<string, AnyFunction>} */
    #listeners = {
      error: (error) => this.#fail(error),
      data: (bytes) => this.#receive(bytes),
      end: () => this.#ended(),
      close: () => this.#closed(),
      drain: () => this.#request._drained(),
      timeout: () => this.#request.res?.emit('timeout'),
    };

    /** @param {Loose} request @param {Loose} socket */
    constructor(request, socket) {
      this.#request = request;
      this.#socket = socket;
      [request.socket, socket._httpMessage] = [socket, request];
      this.#parser = new api.HttpParser(socket, false, {
        largestHead: request.maxHeaderSize,
        takeHead: (/** @type {Loose} */ response, /** @type {boolean} */ keepsAlive) =>
          this.#takeResponse(response, keepsAlive),
      });
      for (const [type, listener] of Object.entries(this.#listeners)) {
        this.#listeners[type] = (value) => api.nodeAsyncHooks.within(this.#context, listener, undefined, [value]);
        socket.on(type, this.#listeners[type]);
      }
    }

    /** @param {string[]} types */
    #stopListening(types = Object.keys(this.#listeners)) {
      types.forEach((type) => this.#socket.removeListener(type, this.#listeners[type]));
    }

    /** @param {Uint8Array} bytes */
    #receive(bytes) {
      const error = this.#parser.feed(bytes);
      if (error) {
        this.#socket.destroy();
        this.#fail(error);
      } else if (this.#parser.rest) this.#handOver();
      else if (this.#request.res?.complete) this.#stopListening(['data', 'end', 'drain']);
    }

    /** @param {Loose} response @param {boolean} keepsAlive */
    #takeResponse(response, keepsAlive) {
      const [request, { statusCode }] = [this.#request, response];
      response.joinDuplicateHeaders = request.joinDuplicateHeaders;
      if (request.res) {
        this.#socket.destroy();
        return 'none';
      }
      if (response.upgrade || request.method === 'CONNECT') return 'upgrade';
      if (statusCode < 200 && statusCode !== 101) {
        if (statusCode === 100) request.emit('continue');
        const { statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = response;
        request.emit('information', {
          statusCode,
          statusMessage,
          httpVersion,
          httpVersionMajor,
          httpVersionMinor,
          headers,
          rawHeaders,
        });
        return 'none';
      }
      request.shouldKeepAlive &&= keepsAlive;
      [request.res, response.req] = [response, request];
      response.on('end', () => this.#release());
      request.on('finish', () => response.readableEnded && this.#release());
      if (!request.reusedSocket) api.noteSlowWork();
      if (request.aborted || !request.emit('response', response)) response._dump();
      return request.method === 'HEAD' ? 'none' : 'body';
    }

    /** The connection is no longer HTTP's. */
    #handOver() {
      const [request, socket, { message, rest }] = [this.#request, this.#socket, this.#parser];
      const type = request.method === 'CONNECT' ? 'connect' : 'upgrade';
      request.res = message;
      this.#stopListening(['data', 'end', 'drain']);
      if (!request.listenerCount(type)) return void socket.destroy();
      this.#stopListening();
      socket.removeListener('timeout', request._timedOut).emit('agentRemove');
      [socket._httpMessage, socket.readableFlowing] = [null, null];
      request.emit(type, message, socket, rest);
      return request._emitClose();
    }

    #release() {
      const [request, socket] = [this.#request, this.#socket];
      if (!request.shouldKeepAlive)
        return void (socket.writable && socket[socket.destroySoon ? 'destroySoon' : 'end']());
      if (!request.writableFinished || request.res.aborted || !request.res.socket) return undefined;
      if (request._awaitsTimeout) socket.setTimeout(0, request._timedOut);
      this.#stopListening();
      [request.destroyed, request.res.socket] = [true, null];
      return nextTick(() => {
        request._emitClose();
        socket.emit('free');
      });
    }

    /** @param {unknown} error */
    #fail(error) {
      this.#socket._hadError = true;
      this.#request.emit('error', error);
      this.#parser.finish();
      this.#stopListening(['data', 'end']);
    }

    #hangUp() {
      if (this.#request.res || this.#socket._hadError) return;
      this.#socket._hadError = true;
      this.#request.emit('error', connectionReset('socket hang up'));
    }

    #ended() {
      this.#hangUp();
      this.#parser.finish();
      this.#socket.destroy();
    }

    #closed() {
      const [request, { res: response }] = [this.#request, this.#request];
      request.destroyed = true;
      if (response?.readable && !response.complete) response.destroy(connectionReset('aborted'));
      this.#hangUp();
      request._emitClose();
    }
  }

  /** For a request that was destroyed before it had a socket. */
  function giveUp(/** @type {Loose} */ request, /** @type {Loose} */ socket, /** @type {unknown} */ error) {
    const tell = () => {
      if (error || !request.aborted) request.emit('error', error || connectionReset('socket hang up'));
      request._emitClose();
    };
    if (socket && request.agent && !socket.destroyed) socket.emit('free');
    else if (socket) return void api.streamEnds.finished(socket.destroy(error), tell);
    return tell();
  }

  class ClientRequest extends OutgoingMessage {
    _implicitHeader() {
      OutgoingMessage._requireUnsent(this, 'render');
      this._storeHeader(`${this.method} ${this.path} HTTP/1.1`);
    }

    /** @param {Loose | undefined} socket @param {unknown} [error] */
    onSocket(socket, error) {
      nextTick(() => {
        this.destroyed ||= Boolean(error);
        if (this.destroyed) return giveUp(this, socket, error || this.errored);
        this._exchange = new Exchange(this, socket);
        if (this.timeout !== undefined || this.agent?.options?.timeout) this._awaitTimeout();
        this.emit('socket', socket);
        return this._flush();
      });
    }

    _awaitTimeout() {
      if (!this._awaitsTimeout)
        this._withSocket((/** @type {Loose} */ socket) => socket.once('timeout', this._timedOut));
      this._awaitsTimeout = true;
    }

    /** @param {(socket: Loose) => void} steps */
    _onceConnected(steps) {
      return this._withSocket((/** @type {Loose} */ it) =>
        it.connecting ? it.once('connect', () => steps(it)) : steps(it),
      );
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      requireType('msecs', 'number', delay);
      if (this.res?.readableEnded) return this;
      this._awaitTimeout();
      if (callback) this.once('timeout', callback);
      return this._onceConnected((socket) => socket.setTimeout(delay));
    }

    /** @param {AnyFunction} [callback] */
    clearTimeout(callback) {
      this.setTimeout(0, callback);
    }

    /** @param {unknown[]} args */
    setNoDelay(...args) {
      this._onceConnected((socket) => socket.setNoDelay(...args));
    }

    /** @param {unknown[]} args */
    setSocketKeepAlive(...args) {
      this._onceConnected((socket) => socket.setKeepAlive(...args));
    }

    abort() {
      if (!this.aborted) nextTick(() => this.emit('abort'));
      this.aborted = true;
      this.destroy();
    }

    /** @param {unknown} [error] */
    destroy(error) {
      if (this.destroyed) return this;
      [this.destroyed, this.errored] = [true, error];
      this.res?._dump();
      this.socket?.destroy(error);
      return this;
    }
  }

  /** From `(url, options, callback)`, of which any may be left out. @param {any[]} args @returns {Loose} */
  function optionsOf([first, second]) {
    const url = typeof first === 'string' ? new api.URL(first) : first;
    if (url instanceof api.URL)
      return { ...url, ...api.nodeLegacyUrl.urlToHttpOptions(url), ...(typeof second === 'object' && second) };
    return { ...(typeof first === 'object' && first) };
  }

  /** @param {Loose} options */
  function agentOf({ agent, createConnection }) {
    if (agent === false) return new api.HttpAgent();
    if (agent && typeof agent.addRequest !== 'function')
      throw wrongType('options.agent', 'an instance of Agent', agent);
    return agent ?? (typeof createConnection === 'function' ? undefined : api.nodeHttp.globalAgent);
  }

  /** @param {Loose} request @param {Loose} options @param {number} usualPort */
  function setHeaders(request, { auth, headers, host, port, setHost = true }, usualPort) {
    if (Array.isArray(headers)) {
      return request._storeHeader(`${request.method} ${request.path} HTTP/1.1`, OutgoingMessage._pairsOf(headers));
    }
    Object.entries(headers ?? {}).forEach(([name, value]) => request.setHeader(name, value));
    const name = api.ipVersion(host) === 6 ? `[${host}]` : host;
    if (setHost && !request.getHeader('host'))
      request.setHeader('Host', Number(port) === usualPort ? name : `${name}:${port}`);
    if (auth && !request.getHeader('authorization')) {
      request.setHeader('Authorization', `Basic ${api.nodeBuffers.from(auth).toString('base64')}`);
    }
    return request.getHeader('expect') && request._implicitHeader();
  }

  /** @param {Loose} request @param {any[]} args */
  function setUp(request, ...args) {
    const [options, callback] = [optionsOf(args), args.find((it) => typeof it === 'function')];
    OutgoingMessage.call(request, options);
    refuseOptions(options, 'insecureHTTPParser socketPath uniqueHeaders', 'an HTTP request');
    const { joinDuplicateHeaders, maxHeaderSize, signal, timeout } = options;
    const [agent, method, path, protocol] = [
      agentOf(options),
      options.method || 'GET',
      options.path || '/',
      options.protocol || 'http:',
    ];
    if (/[^!-\xff]/.test(path))
      throw coded(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
    if (protocol !== (agent?.protocol ?? 'http:')) {
      throw coded(
        TypeError,
        'ERR_INVALID_PROTOCOL',
        `Protocol "${protocol}" not supported. Expected "${agent?.protocol ?? 'http:'}"`,
      );
    }
    requireType('options.method', 'string', method);
    validateHeaderName(method, 'Method');
    if (timeout !== undefined) requireInteger('timeout', Math.trunc(timeout), 0);
    const usualPort = options.defaultPort || agent?.defaultPort || 80;
    Object.assign(options, { host: options.hostname || options.host || 'localhost', port: options.port || usualPort });
    requireType('options.host', 'string', options.host);
    Object.assign(request, { agent, host: options.host, method: method.toUpperCase(), path, protocol, timeout });
    Object.assign(request, { aborted: false, joinDuplicateHeaders, maxHeaderSize, res: null, reusedSocket: false });
    request.useChunkedEncodingByDefault = !USUALLY_EMPTY.includes(request.method);
    request.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
    request._timedOut = () => request.emit('timeout');
    if (callback) request.once('response', callback);
    if (signal) api.streamLifetime.addAbortSignal(signal, request);
    setHeaders(request, options, usualPort);
    if (agent) return agent.addRequest(request, options);
    let isOpened = false;
    const opened = (/** @type {unknown} */ error, /** @type {Loose} */ socket) => {
      if (!isOpened) request.onSocket(socket, error);
      isOpened = true;
    };
    const socket = options.createConnection({ ...options, path: undefined, signal: undefined }, opened);
    return socket && opened(null, socket);
  }

  return { HttpClientRequest: api.nodeClasses.callable(ClientRequest, setUp) };
};
