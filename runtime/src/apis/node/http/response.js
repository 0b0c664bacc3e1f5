// https://nodejs.org/docs/latest-v20.x/api/http.html#class-httpserverresponse
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { HttpOutgoingMessage: OutgoingMessage } = api;
  const { coded, unsupported } = api.nodeErrors;
  const { STATUS_CODES, lists, requirePrintable } = api.httpProtocol;

  /** @this {Loose} */
  function passOnClose() {
    this._httpMessage?._emitClose();
  }

  class ServerResponse extends OutgoingMessage {
    /** @param {Loose} socket */
    assignSocket(socket) {
      if (socket._httpMessage)
        throw coded(Error, 'ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
      [socket._httpMessage, this.socket] = [this, socket];
      socket.on('close', passOnClose);
      this.emit('socket', socket);
      this._flush();
    }

    /** @param {Loose} socket */
    detachSocket(socket) {
      socket.removeListener('close', passOnClose);
      [socket._httpMessage, this.socket] = [null, null];
    }

    /** @param {AnyFunction} [callback] */
    writeContinue(callback) {
      OutgoingMessage._send(this, 'HTTP/1.1 100 Continue\r\n\r\n', undefined, callback);
      this._awaitsContinue = false;
    }

    /** @param {AnyFunction} [callback] */
    writeProcessing(callback) {
      OutgoingMessage._send(this, 'HTTP/1.1 102 Processing\r\n\r\n', undefined, callback);
    }

    writeEarlyHints() {
      throw unsupported('`writeEarlyHints` of a response');
    }

    _implicitHeader() {
      this.writeHead(this.statusCode);
    }

    /** @param {any} given @param {any[]} rest */
    writeHead(given, ...rest) {
      OutgoingMessage._requireUnsent(this, 'write');
      const status = given | 0;
      if (status < 100 || status > 999)
        throw coded(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${given}`);
      const hasReason = typeof rest[0] === 'string';
      this.statusMessage = hasReason ? rest[0] : this.statusMessage || STATUS_CODES[status] || 'unknown';
      this.statusCode = status;
      requirePrintable(this.statusMessage, 'statusMessage');
      const pairs = /** @type {[string, unknown][]} */ (
        OutgoingMessage._pairsOf(hasReason ? rest[1] : (rest[1] ?? rest[0]))
      );
      // They are kept only if others have been set.
      const isMerged = this._fields.size > 0;
      if (isMerged) {
        pairs.forEach(([name]) => this._fields.has(name.toLowerCase()) && this.setHeader(name, []));
        pairs.forEach(([name, value]) =>
          this.getHeader(name)?.length ? this.appendHeader(name, value) : this.setHeader(name, value),
        );
      }
      if (status < 200 || status === 204 || status === 304) this._hasBody = false;
      // The client may yet send the body that it held back.
      if (this._awaitsContinue) this.shouldKeepAlive = false;
      this._storeHeader(`HTTP/1.1 ${status} ${this.statusMessage}`, isMerged ? undefined : pairs);
      return this;
    }
  }
  Object.assign(ServerResponse.prototype, { statusCode: 200, statusMessage: undefined });

  return {
    HttpServerResponse: api.nodeClasses.callable(ServerResponse, (response, request, options) => {
      OutgoingMessage.call(response, options);
      Object.assign(response, { req: request, sendDate: true, _hasBody: request.method !== 'HEAD' });
      if (request.httpVersionMinor === 0) {
        Object.assign(response, {
          useChunkedEncodingByDefault: lists(request.headers.te, 'chunked'),
          shouldKeepAlive: false,
        });
      }
    }),
  };
};
