// One connection of an HTTP server: its requests, and their responses in the same order.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { STATUS_CODES, connectionReset, lists } = api.httpProtocol;
  /** Node keeps a connection this much longer than it tells the client. */
  const KEEP_ALIVE_MARGIN = 1000;
  /** @type {Record<string, number>} */
  const STATUS_OF_ERROR = {
    HPE_HEADER_OVERFLOW: 431,
    HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
    ERR_HTTP_REQUEST_TIMEOUT: 408,
  };

  class Connection {
    #server;
    #parser;
    /** The requests that have not been answered. @type {Loose[]} */
    #requests = [];
    /** The responses that wait for an earlier one to end. @type {Loose[]} */
    #responses = [];
    #count = 0;
    #isKeptAlive = false;
    /** The time at which the request that is arriving began. @type {number | undefined} */
    #began;
    /** @type {Loose | undefined} */
    #deadline;
    /** @type {Record<string, AnyFunction>} */
    #listeners = {
      close: () => this.#closed(),
      data: (bytes) => this.socket._consumer || this.#receive(bytes),
      drain: () => this.socket._httpMessage?._drained(),
      end: () => this.#ended(),
      error: (error) => this.#fail(error),
      timeout: () => this.#timedOut(),
    };

    /** @param {Loose} server @param {Loose} socket */
    constructor(server, socket) {
      this.#server = socket.server = server;
      this.socket = socket;
      // Node's parser reads a TCP socket directly, and lets the ticks run after each piece of a body.
      const isDirect = socket instanceof api.NodeSocket && Boolean(socket._handle) && !socket.readableLength;
      this.#parser = new api.HttpParser(socket, true, {
        Message: server._httpOptions.IncomingMessage,
        largestHead: server._httpOptions.maxHeaderSize,
        takeHead: (/** @type {Loose} */ request, /** @type {boolean} */ keepsAlive) =>
          this.#takeRequest(request, keepsAlive),
        afterPiece: isDirect ? api.drainTicks : undefined,
      });
      if (server.timeout) socket.setTimeout?.(server.timeout);
      if (isDirect) {
        socket._consumer = (/** @type {Uint8Array} */ bytes) => {
          const isOverheard = socket.listenerCount('data') > 1;
          this.#receive(bytes);
          if (isOverheard && socket._consumer) socket.emit('data', bytes);
        };
        this.#listeners.pause = () => socket._handle?.setReading(false);
        this.#listeners.resume = () => socket._handle?.setReading(!socket.isPaused());
      }
      Object.entries(this.#listeners).forEach(([type, listener]) => socket.on(type, listener));
      server._httpConnections.add(this);
      this.#watchArrival();
    }

    get isIdle() {
      return this.#parser.isIdle && this.socket._httpMessage?.finished !== false;
    }

    /** @param {Uint8Array} bytes */
    #receive(bytes) {
      if (this.#isKeptAlive) this.socket.setTimeout(this.#server.timeout || 0);
      this.#isKeptAlive = false;
      const error = this.#parser.feed(bytes);
      if (error) this.#fail(error);
      else if (this.#parser.rest) this.#handOver();
      else {
        this.#watchArrival();
        this.#holdBackIfFlooded();
      }
    }

    /** A client that sends requests and reads no responses must not fill the memory. */
    #holdBackIfFlooded() {
      const { socket } = this;
      const unsent = this.#responses.reduce((sum, response) => sum + response.outputSize, socket.writableLength);
      const wasHeldBack = socket._isHeldBack;
      socket._isHeldBack = this.#responses.length > 0 && unsent >= socket.writableHighWaterMark;
      if (socket._isHeldBack) socket.pause();
      else if (wasHeldBack) socket.resume();
    }

    /** A connection has only so long for its first request, and a request that has begun for its rest. */
    #watchArrival() {
      this.#deadline?.close();
      this.#began = this.#parser.isIdle ? undefined : (this.#began ?? api.now());
      const { connectionsCheckingInterval: interval, headersTimeout, requestTimeout } = this.#server;
      const limit = this.#parser.message?.complete === false ? requestTimeout : headersTimeout || requestTimeout;
      if (this.#began === undefined || !limit || !this.#server.listening) return;
      // Node looks for such requests only now and then.
      const since = this.#server._listeningSince;
      const due = since + (Math.floor((this.#began + limit - since) / interval) + 1) * interval;
      const expire = () => this.#fail(api.nodeErrors.coded(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
      this.#deadline = api.nodeTimers.setTimeout(expire, due - api.now()).unref();
    }

    /** @param {Loose} request @param {boolean} keepsAlive */
    #takeRequest(request, keepsAlive) {
      const [server, socket] = [this.#server, this.socket];
      request.joinDuplicateHeaders = server._httpOptions.joinDuplicateHeaders;
      request.upgrade &&= request.method === 'CONNECT' || server.listenerCount('upgrade') > 0;
      if (request.upgrade) return 'upgrade';
      this.#requests.push(request);
      const response = new server._httpOptions.ServerResponse(request, { highWaterMark: socket.writableHighWaterMark });
      const { keepAliveTimeout: _keepAliveTimeout, maxRequestsPerSocket: _maxRequestsPerSocket } = server;
      Object.assign(response, { shouldKeepAlive: keepsAlive, _keepAliveTimeout, _maxRequestsPerSocket });
      if (socket._httpMessage) this.#responses.push(response);
      else response.assignSocket(socket);
      response.on('finish', () => this.#answered(request, response));
      if (!this.#count++) api.noteSlowWork();
      if (request.httpVersionMinor === 0 || this.#isForScript(request, response))
        server.emit('request', request, response);
      return 'body';
    }

    /** Answers what HTTP/1.1 has the server itself answer. @param {Loose} request @param {Loose} response */
    #isForScript(request, response) {
      const [server, { expect, host }] = [this.#server, request.headers];
      /** @param {number} status @param {object} [headers] */
      const answer = (status, headers) => !response.writeHead(status, headers).end();
      if (host === undefined && server.requireHostHeader) return answer(400, { Connection: 'close' });
      const most = server.maxRequestsPerSocket > 0 ? server.maxRequestsPerSocket : Infinity;
      response.maxRequestsOnConnectionReached = this.#count >= most;
      if (this.#count > most) {
        server.emit('dropRequest', request, this.socket);
        return answer(503);
      }
      if (expect === undefined) return true;
      if (!lists(expect, '100-continue')) return !server.emit('checkExpectation', request, response) && answer(417);
      response._awaitsContinue = true;
      if (server.emit('checkContinue', request, response)) return false;
      response.writeContinue();
      return true;
    }

    /** @param {Loose} request @param {Loose} response */
    #answered(request, response) {
      const { socket } = this;
      this.#requests.shift();
      if (!request._consuming) request._dump();
      response.detachSocket(socket);
      nextTick(() => response._emitClose());
      if (response._last) socket[socket.destroySoon ? 'destroySoon' : 'end']();
      else if (this.#responses.length) this.#responses.shift().assignSocket(socket);
      else if (this.#server.keepAliveTimeout && socket.setTimeout) {
        socket.setTimeout(this.#server.keepAliveTimeout + KEEP_ALIVE_MARGIN);
        this.#isKeptAlive = true;
      }
      if (socket._isHeldBack) this.#holdBackIfFlooded();
    }

    /** The connection is no longer HTTP's. */
    #handOver() {
      const [server, socket, { message, rest }] = [this.#server, this.socket, this.#parser];
      Object.entries(this.#listeners).forEach(([type, listener]) => socket.removeListener(type, listener));
      [socket._consumer, socket.readableFlowing] = [undefined, null];
      this.#forget();
      if (!server.emit(message.method === 'CONNECT' ? 'connect' : 'upgrade', message, socket, rest)) socket.destroy();
    }

    #timedOut() {
      const { socket } = this;
      const request = this.#parser.message?.complete === false ? this.#parser.message : undefined;
      const heard = [request, socket._httpMessage, this.#server].map((emitter) => emitter?.emit('timeout', socket));
      if (!heard.includes(true)) socket.destroy();
    }

    #ended() {
      const error = this.#parser.finish();
      if (error) this.#fail(error);
      else this.socket.end();
    }

    /** @param {any} error */
    #fail(error) {
      const { socket } = this;
      socket.removeListener('error', this.#listeners.error).on('error', () => {});
      if (this.#server.emit('clientError', error, socket)) return;
      const status = STATUS_OF_ERROR[error.code] ?? 400;
      if (socket.writable && !socket._httpMessage?._headerSent) {
        socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
      }
      socket.destroy(error);
    }

    #closed() {
      this.#requests.splice(0).forEach((request) => request.destroy(connectionReset('aborted')));
      this.#forget();
    }

    #forget() {
      this.#deadline?.close();
      this.#server._httpConnections.delete(this);
    }
  }

  return {
    serveHttpConnection: (/** @type {Loose} */ server, /** @type {Loose} */ socket) => new Connection(server, socket),
  };
};
