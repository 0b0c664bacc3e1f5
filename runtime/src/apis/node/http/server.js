// https://nodejs.org/docs/latest-v20.x/api/http.html#class-httpserver
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { Server: NetServer } = api.nodeNet;
  const { refuseOptions, requireInteger, requireType } = api.nodeErrors;
  const TIMES = {
    requestTimeout: 300_000,
    headersTimeout: 60_000,
    keepAliveTimeout: 5000,
    connectionsCheckingInterval: 30_000,
  };

  class Server extends NetServer {
    /** @param {AnyFunction} [callback] */
    close(callback) {
      this.closeIdleConnections();
      return super.close(callback);
    }

    /** @param {unknown} error @param {string} type @param {Loose[]} args */
    [Symbol.for('nodejs.rejection')](error, type, ...args) {
      const [, response] = args;
      if (type !== 'request')
        return Reflect.apply(Reflect.get(NetServer.prototype, Symbol.for('nodejs.rejection')), this, [
          error,
          type,
          ...args,
        ]);
      if (response.headersSent || response.writableEnded) return response.destroy();
      response.getHeaderNames().forEach((/** @type {string} */ name) => response.removeHeader(name));
      response.statusCode = 500;
      return response.end(api.httpProtocol.STATUS_CODES[500]);
    }

    closeAllConnections() {
      for (const { socket } of this._httpConnections) socket.destroy();
    }

    closeIdleConnections() {
      for (const { isIdle, socket } of this._httpConnections) if (isIdle) socket.destroy();
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      this.timeout = delay;
      return callback ? this.on('timeout', callback) : this;
    }
  }

  return {
    HttpServer: api.nodeClasses.callable(Server, (server, given, listener) => {
      const [options, handler] = typeof given === 'function' ? [{}, given] : [given ?? {}, listener];
      requireType('options', 'object', options);
      refuseOptions(options, 'insecureHTTPParser rejectNonStandardBodyWrites uniqueHeaders', 'an HTTP server');
      const { highWaterMark, keepAlive, keepAliveInitialDelay, requireHostHeader = true } = options;
      NetServer.call(server, { allowHalfOpen: true, highWaterMark, keepAlive, keepAliveInitialDelay });
      for (const [name, usual] of Object.entries(TIMES)) server[name] = requireInteger(name, options[name] ?? usual, 0);
      if (options.headersTimeout === undefined)
        server.headersTimeout = Math.min(server.headersTimeout, server.requestTimeout);
      Object.assign(server, { timeout: 0, maxRequestsPerSocket: 0, requireHostHeader, _httpConnections: new Set() });
      server._httpOptions = { ...options, ServerResponse: options.ServerResponse ?? api.HttpServerResponse };
      if (handler) server.on('request', handler);
      server.on('connection', (/** @type {Loose} */ socket) => api.serveHttpConnection(server, socket));
      server.on('listening', () => (server._listeningSince = api.now()));
    }),
  };
};
