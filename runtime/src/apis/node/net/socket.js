// https://nodejs.org/docs/latest-v20.x/api/net.html#class-netsocket
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeBuffers, nodeErrors } = api;
  const { Duplex } = api.nodeDuplexes;
  const { Handle, addressOf, checkOptions, lookUp, parseArguments, portOf, stopOnAbort, systemError } = api.nodeHandles;
  const READY_STATES = ['closed', 'readOnly', 'writeOnly', 'open'];

  /** @param {{chunk: any, encoding: string}} write */
  const bytesOf = ({ chunk, encoding }) => (typeof chunk === 'string' ? nodeBuffers.from(chunk, encoding) : chunk);

  /** It is empty at the end. @param {Loose} socket @param {ArrayBuffer} bytes */
  function receive(socket, bytes) {
    socket.bytesRead += bytes.byteLength;
    if (!bytes.byteLength) {
      socket.push(null);
      socket.read(0);
    } else if (socket._consumer) socket._consumer(nodeBuffers.from(bytes));
    else if (!socket.push(nodeBuffers.from(bytes))) socket._handle?.setReading(false);
  }

  /** @param {Loose} socket @param {Failure} [failure] */
  function sent(socket, failure) {
    const done = socket._whenSent;
    socket._whenSent = undefined;
    done?.(failure && systemError('write', failure));
  }

  /** @param {Loose} socket @param {() => void} steps */
  function onceConnected(socket, steps) {
    if (socket._handle?.facts) steps();
    else socket.once('connect', steps);
  }

  class Socket extends Duplex {
    get localAddress() {
      return this._facts?.[1];
    }

    get localPort() {
      return this._facts?.[2];
    }

    get localFamily() {
      return this.address().family;
    }

    get remoteAddress() {
      return this._facts?.[3];
    }

    get remotePort() {
      return this._facts?.[4];
    }

    get remoteFamily() {
      return this.remoteAddress && `IPv${api.ipVersion(this.remoteAddress)}`;
    }

    get bufferSize() {
      return this._handle ? this.writableLength : undefined;
    }

    get pending() {
      return !this._handle || this.connecting;
    }

    get readyState() {
      return this.connecting ? 'opening' : READY_STATES[Number(this.readable) + 2 * Number(this.writable)];
    }

    get bytesWritten() {
      return this.writableBuffer.reduce(
        (/** @type {number} */ sum, /** @type {any} */ it) => sum + bytesOf(it).length,
        this._bytesSent,
      );
    }

    address() {
      return this.localAddress ? addressOf(this.localAddress, this.localPort) : {};
    }

    /** The name is what the views call its reads. @param {SocketFacts} facts */
    _attach(facts, name = 'read of a socket') {
      this._facts = facts;
      this._handle ??= new Handle();
      this._handle.open(
        facts,
        name,
        this._isReferenced,
        (/** @type {string} */ event, /** @type {Outcome} */ outcome) => {
          if (this.destroyed) return;
          this._idleTimer?.refresh();
          if (event === 'sent') sent(this, outcome.failure);
          else if (outcome.failure) this.destroy(systemError('read', outcome.failure));
          else receive(this, outcome.value);
        },
      );
      if (this._keepAlive) this.setKeepAlive(this._keepAlive.isOn, this._keepAlive.delay);
      return this;
    }

    /** @param {any[]} args */
    connect(...args) {
      const { options, callback } = parseArguments(args);
      if (options.port === undefined) throw nodeErrors.coded(TypeError, 'ERR_MISSING_ARGS', 'A port must be given');
      if (this._handle || this.destroyed) throw nodeErrors.unsupported('a way to reuse a socket');
      const [port, host] = [portOf(options.port), options.host || 'localhost'];
      const family = Number(`${options.family ?? 0}`.replace('IPv', ''));
      if (callback) this.once('connect', callback);
      [this.connecting, this._handle] = [true, new Handle()];
      /** @param {Error | null} error @param {string} [address] */
      const found = (error, address) => {
        if (!api.ipVersion(host)) this.emit('lookup', error, address, api.ipVersion(`${address}`), host);
        if (error || this.destroyed) return void this.destroy(error);
        return api.connectTo(address, port, ({ value, failure }) => {
          if (failure) return void this.destroy(systemError('connect', failure, { address, port }));
          if (this.destroyed) return api.closeSocket(value[0]);
          this.connecting = false;
          this._idleTimer?.refresh();
          this._attach(value).emit('connect');
          this.emit('ready');
          return void (this.isPaused() || this.read(0));
        });
      };
      lookUp(host, found, family);
      return this;
    }

    _read() {
      onceConnected(this, () => this._handle?.setReading(true));
    }

    /** @param {{chunk: any, encoding: string}[]} writes @param {AnyFunction} done */
    _writev(writes, done) {
      if (!this._handle) return done(nodeErrors.coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
      const bytes = writes.length > 1 ? nodeBuffers.concat(writes.map(bytesOf)) : bytesOf(writes[0]);
      this._bytesSent += bytes.length;
      this._whenSent = done;
      return onceConnected(this, () => {
        if (!this._handle) return;
        this._idleTimer?.refresh();
        const { value: isSent, failure } = api.sendBytes(this._facts[0], bytes);
        if (isSent || failure) sent(this, failure);
      });
    }

    /** @param {AnyFunction} done */
    _final(done) {
      if (!this._handle) return done();
      return onceConnected(this, () => {
        api.shutDown(this._facts[0]);
        api.queueInPhase('pending', 'end of a shutdown', done);
      });
    }

    /** @param {unknown} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      if (!this.readableEnded || !this.writableEnded || this.allowHalfOpen || this._readableState.readable === false) {
        return super.write(chunk, ...rest);
      }
      const error = nodeErrors.coded(Error, 'EPIPE', 'This socket has been ended by the other party');
      const callback = rest.find((it) => typeof it === 'function');
      if (callback) nextTick(callback, error);
      this.destroy(error);
      return false;
    }

    destroySoon() {
      if (this.writable) this.end();
      if (this.writableFinished) this.destroy();
      else this.once('finish', () => this.destroy());
    }

    resetAndDestroy() {
      throw nodeErrors.unsupported('`resetAndDestroy` of a socket');
    }

    /** @param {unknown} error @param {AnyFunction} done */
    _destroy(error, done) {
      const handle = this._handle;
      [this.connecting, this._handle] = [false, null];
      this._idleTimer?.close();
      handle?.close();
      done(error);
      if (handle) api.queueInPhase('close', "socket's `close` event", () => this._emitClose(Boolean(error)));
      else nextTick(() => this.emit('close'));
      this._server?._release();
    }

    /** @param {boolean} hadError */
    _emitClose(hadError) {
      const early = 'Socket closed before the connection was established';
      if (this._facts) sent(this);
      this.emit('close', hadError);
      this._whenSent?.(nodeErrors.coded(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', early));
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      if (this.destroyed) return this;
      nodeErrors.requireType('msecs', 'number', delay);
      if (!(delay >= 0 && delay < Infinity)) throw nodeErrors.outOfRange('msecs', 'finite and >= 0', delay);
      this.timeout = delay;
      this._idleTimer?.close();
      this._idleTimer = delay > 0 ? api.nodeTimers.setTimeout(() => this.emit('timeout'), delay).unref() : undefined;
      if (!callback) return this;
      return delay > 0 ? this.once('timeout', callback) : this.off('timeout', callback);
    }

    /** No socket here ever delays a write. */
    setNoDelay() {
      return this;
    }

    setKeepAlive(isOn = false, delay = 0) {
      this._keepAlive = { isOn, delay };
      if (this._handle?.facts) api.keepSocketAlive(this._facts[0], Boolean(isOn), delay / 1000);
      return this;
    }

    ref() {
      this._isReferenced = true;
      this._handle?.setReferenced(true);
      return this;
    }

    unref() {
      this._isReferenced = false;
      this._handle?.setReferenced(false);
      return this;
    }
  }

  return {
    NodeSocket: api.nodeClasses.callable(Socket, (socket, given) => {
      const options = checkOptions(given ?? {});
      Object.assign(socket, { connecting: false, bytesRead: 0, _bytesSent: 0, _handle: null, _isReferenced: true });
      if (options.keepAlive) socket.setKeepAlive(true, options.keepAliveInitialDelay);
      const fixed = {
        autoDestroy: true,
        decodeStrings: false,
        emitClose: false,
        signal: /** @type {undefined} */ (undefined),
      };
      Duplex.call(socket, { ...options, ...fixed, allowHalfOpen: Boolean(options.allowHalfOpen) });
      stopOnAbort(options.signal, socket, () => socket.destroy(nodeErrors.aborted(options.signal)));
    }),
  };
};
