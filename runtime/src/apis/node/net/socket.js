// https://nodejs.org/docs/latest-v20.x/api/net.html#class-netsocket

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeBuffers, nodeErrors } = api;
  const { ATTACH, FACTS, RELEASE, START, Handle } = api.nodeHandles;
  const { addressOf, checkOptions, lookUp, parseArguments, portOf, stopOnAbort, systemError } = api.nodeHandles;
  const HIGH_WATER_MARK = 1 << 14;
  const READY_STATES = ['closed', 'readOnly', 'writeOnly', 'open'];

  class Socket extends Handle {
    #reader;
    #writer;
    #defaultEncoding = 'utf8';
    /** Takes the outcome of the write that is on its way. @type {((error?: Error) => void) | undefined} */
    #whenSent;
    /** Whether it has been accepted, or told to connect. */
    #isUsed = false;
    /** @type {any} */
    #idleTimer;
    /** @type {any} */
    server;
    connecting = false;
    destroyed = false;
    /** @type {unknown} */
    errored = null;
    bytesRead = 0;
    bytesWritten = 0;

    /** @param {Record<string, any>} options */
    constructor(options = {}) {
      super();
      const { allowHalfOpen, highWaterMark, signal } = checkOptions(options);
      this.allowHalfOpen = Boolean(allowHalfOpen);
      const limit = (/** @type {string} */ name) =>
        nodeErrors.requireInteger('options.highWaterMark', highWaterMark ?? options[name] ?? HIGH_WATER_MARK, 0);
      this.#reader = new api.SocketReader(this, limit('readableHighWaterMark'), {
        ask: () => this.#onceConnected(() => api.setReading(this[FACTS][0], true)),
        ended: () => {
          if (this.writableFinished) this.destroy();
          else if (this.writable && !this.allowHalfOpen) nextTick(() => this.writable && this.end());
        },
      });
      this.#writer = new api.SocketWriter(this, limit('writableHighWaterMark'), {
        send: this.#send.bind(this),
        shutDown: this.#shutDown.bind(this),
        finished: () => this.readableEnded && this.destroy(),
      });
      if (options.encoding) this.setEncoding(options.encoding);
      if (options.defaultEncoding) this.#defaultEncoding = options.defaultEncoding;
      stopOnAbort(signal, this, () => this.destroy(nodeErrors.aborted(signal)));
    }

    get localAddress() {
      return this[FACTS]?.[1];
    }
    get localPort() {
      return this[FACTS]?.[2];
    }
    get remoteAddress() {
      return this[FACTS]?.[3];
    }
    get remotePort() {
      return this[FACTS]?.[4];
    }
    get remoteFamily() {
      return this[FACTS] && `IPv${api.ipVersion(this.remoteAddress)}`;
    }
    get pending() {
      return !this[FACTS] || this.destroyed;
    }
    get readyState() {
      return this.connecting ? 'opening' : READY_STATES[Number(this.readable) + 2 * Number(this.writable)];
    }
    get closed() {
      return this.#reader.isClosed;
    }
    get readable() {
      return !this.destroyed && !this.readableEnded;
    }
    get readableEnded() {
      return this.#reader.hasEnded;
    }
    get readableEncoding() {
      return this.#reader.encoding;
    }
    get readableFlowing() {
      return this.#reader.flowing;
    }
    get readableHighWaterMark() {
      return this.#reader.limit;
    }
    get readableLength() {
      return this.#reader.length;
    }
    get writable() {
      return !this.destroyed && !this.writableEnded;
    }
    get writableCorked() {
      return this.#writer.corks;
    }
    get writableEnded() {
      return this.#writer.isEnding;
    }
    get writableFinished() {
      return this.#writer.hasFinished;
    }
    get writableHighWaterMark() {
      return this.#writer.limit;
    }
    get writableLength() {
      return this.#writer.length;
    }
    get writableNeedDrain() {
      return this.writable && this.#writer.needsDrain;
    }
    address() {
      return this[FACTS] ? addressOf(this.localAddress, this.localPort) : {};
    }

    /** @param {SocketFacts} facts */
    [ATTACH](facts) {
      [this[FACTS], this.#isUsed] = [facts, true];
      api.watchSocket(facts[0], 'read of a socket', (event, { value, failure }) => {
        if (this.destroyed) return;
        this.#idleTimer?.refresh();
        if (event === 'sent') this.#sent(failure);
        else if (failure) this.destroy(systemError('read', failure));
        else this.#receive(value);
      });
      return this[START]();
    }

    /** @param {any[]} args */
    connect(...args) {
      const { options, callback } = parseArguments(args);
      if (options.port === undefined) throw nodeErrors.coded(TypeError, 'ERR_MISSING_ARGS', 'A port must be given');
      if (this[FACTS] || this.connecting || this.destroyed) throw nodeErrors.unsupported('a way to reuse a socket');
      const [port, host] = [portOf(options.port), options.host || 'localhost'];
      const family = Number(`${options.family ?? 0}`.replace('IPv', ''));
      if (callback) this.once('connect', callback);
      [this.connecting, this.#isUsed] = [true, true];
      lookUp(
        host,
        (error, address) => {
          if (!api.ipVersion(host)) this.emit('lookup', error, address, api.ipVersion(`${address}`), host);
          if (error || this.destroyed) return void this.destroy(error);
          api.connectTo(address, port, ({ value, failure }) => {
            if (failure) return void this.destroy(systemError('connect', failure, { address, port }));
            if (this.destroyed) return api.closeSocket(value[0]);
            this.connecting = false;
            this[ATTACH](value).emit('connect');
            this.emit('ready');
            if (!this.isPaused()) this.read(0);
          });
        },
        family,
      );
      return this;
    }

    /** @param {() => void} steps */
    #onceConnected(steps) {
      if (this[FACTS]) steps();
      else this.once('connect', steps);
    }

    /** It is empty at the end. @param {ArrayBuffer} bytes */
    #receive(bytes) {
      this.bytesRead += bytes.byteLength;
      const hasRoom = this.#reader.receive(bytes.byteLength ? nodeBuffers.from(bytes) : null);
      if (!hasRoom) api.setReading(this[FACTS][0], false);
    }

    /** @param {Uint8Array} bytes @param {(error?: Error) => void} done */
    #send(bytes, done) {
      if (!this.#isUsed) return done(nodeErrors.coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
      this.#whenSent = done;
      return this.#onceConnected(() => {
        this.#idleTimer?.refresh();
        const { value: isSent, failure } = api.sendBytes(this[FACTS][0], bytes);
        if (!this.destroyed && (isSent || failure)) this.#sent(failure);
      });
    }

    /** @param {Failure} [failure] */
    #sent(failure) {
      const done = this.#whenSent;
      this.#whenSent = undefined;
      done(failure && systemError('write', failure));
    }

    /** @param {() => void} done */
    #shutDown(done) {
      if (!this.#isUsed) return done();
      return this.#onceConnected(() => {
        api.shutDown(this[FACTS][0]);
        api.queueInPhase('pending', 'end of a shutdown', done);
      });
    }

    /** @param {string | symbol} type @param {AnyFunction} listener */
    on(type, listener) {
      return super.on(type, listener).#noteListener(type);
    }
    /** @param {string | symbol} type @param {AnyFunction} listener */
    addListener(type, listener) {
      return this.on(type, listener);
    }
    /** @param {string | symbol} type @param {AnyFunction} listener */
    once(type, listener) {
      return super.once(type, listener).#noteListener(type);
    }

    /** @param {string | symbol} type */
    #noteListener(type) {
      this.#reader.listenerAdded(type);
      return this;
    }

    /** @param {string | symbol} type @param {AnyFunction} listener */
    off(type, listener) {
      super.off(type, listener);
      this.#reader.listenerRemoved(type);
      return this;
    }
    /** @param {string | symbol} type @param {AnyFunction} listener */
    removeListener(type, listener) {
      return this.off(type, listener);
    }
    /** @param {(string | symbol)[]} type */
    removeAllListeners(...type) {
      super.removeAllListeners(...type);
      this.#reader.listenerRemoved(type[0]);
      return this;
    }

    /** @param {unknown} [size] */
    read(size) {
      const count = Number.parseInt(`${size}`, 10);
      return this.#reader.read(Number.isNaN(count) ? undefined : count);
    }

    /** @param {unknown} chunk @param {string} [encoding] */
    unshift(chunk, encoding) {
      this.#reader.unshift(chunk, encoding);
    }

    isPaused() {
      return this.#reader.isPaused;
    }

    pause() {
      this.#reader.pause();
      return this;
    }

    resume() {
      this.#reader.resume();
      return this;
    }

    /** @param {string} [encoding] */
    setEncoding(encoding) {
      this.#reader.setEncoding(encoding ?? 'utf8');
      return this;
    }

    /** @param {any} destination */
    pipe(destination, { end = true } = {}) {
      this.#reader.pipe(destination, end);
      return destination;
    }

    /** @param {any} [destination] */
    unpipe(destination) {
      this.#reader.unpipe(destination);
      return this;
    }

    [Symbol.asyncIterator]() {
      return this.#reader.iterate();
    }

    /** @param {any} chunk @param {unknown} encoding @param {AnyFunction} [callback] */
    #writeOf(chunk, encoding, callback) {
      nodeErrors.requireChunk(chunk);
      const isText = typeof chunk === 'string';
      const bytes = isText
        ? nodeBuffers.from(chunk, typeof encoding === 'string' ? encoding : this.#defaultEncoding)
        : new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength).slice();
      if (this.writable) this.bytesWritten += bytes.length;
      return { bytes, size: isText ? chunk.length : bytes.length, callback };
    }

    /** @param {any} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      const callback = rest.find((it) => typeof it === 'function');
      if (this.readableEnded && this.writableEnded && !this.allowHalfOpen) {
        const error = nodeErrors.coded(Error, 'EPIPE', 'This socket has been ended by the other party');
        if (callback) nextTick(callback, error);
        this.destroy(error);
        return false;
      }
      return !this.#writer.write(this.#writeOf(chunk, rest[0], callback)) && this.#writer.hasRoom;
    }

    cork() {
      this.#writer.corks++;
    }

    uncork() {
      this.#writer.uncork();
    }

    /** @param {any[]} args */
    end(...args) {
      const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
      const hasChunk = args[0] !== undefined && args[0] !== null;
      this.#writer.end(hasChunk ? this.#writeOf(args[0], args[1]) : undefined, callback);
      return this;
    }

    destroySoon() {
      if (this.writable) this.end();
      if (this.writableFinished) this.destroy();
      else this.once('finish', () => this.destroy());
    }

    /** @param {unknown} [error] */
    destroy(error) {
      if (this.destroyed) return this;
      [this.destroyed, this.connecting, this.errored] = [true, false, error || null];
      this.#writer.abandon();
      this.#idleTimer?.close();
      if (this[FACTS]) api.closeSocket(this[FACTS][0]);
      nextTick(() => {
        this.#reader.isClosed = true;
        if (error) this.emit('error', error);
      });
      if (this.#isUsed) api.queueInPhase('close', "socket's `close` event", () => this.#closed(Boolean(error)));
      else nextTick(() => this.emit('close'));
      this.server?.[RELEASE]();
      return this;
    }

    /** @param {boolean} hadError */
    #closed(hadError) {
      const early = 'Socket closed before the connection was established';
      if (this[FACTS]) this.#whenSent?.();
      this.emit('close', hadError);
      if (!this[FACTS]) this.#whenSent?.(nodeErrors.coded(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', early));
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      nodeErrors.requireType('msecs', 'number', delay);
      if (!(delay >= 0 && delay < Infinity)) throw nodeErrors.outOfRange('msecs', 'finite and >= 0', delay);
      this.#idleTimer?.close();
      this.#idleTimer = delay > 0 ? api.nodeTimers.setTimeout(() => this.emit('timeout'), delay).unref() : undefined;
      if (!callback) return this;
      return delay > 0 ? this.once('timeout', callback) : this.off('timeout', callback);
    }

    /** No socket here ever delays a write. */
    setNoDelay() {
      return this;
    }
  }

  return { NodeSocket: Socket };
};
