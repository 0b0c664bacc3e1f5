// TCP, from https://nodejs.org/docs/latest-v20.x/api/net.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { Buffer, nextTick, nodeErrors, nodeEvents: EventEmitter } = api;
  const HIGH_WATER_MARK = 1 << 14;
  // Between these classes only.
  const ATTACH = Symbol('attach');
  const FACTS = Symbol('facts');
  const RELEASE = Symbol('release');
  const START = Symbol('start');
  const addressOf = (/** @type {string} */ address, /** @type {number} */ port) => ({ address, family: `IPv${api.ipVersion(address)}`, port });

  /** @param {string} syscall @param {Failure} failure @param {{address?: string, port?: number}} place */
  function systemError(syscall, { code, description, errno }, place = {}) {
    const reason = syscall === 'listen' || errno === undefined ? `${code}: ${description}` : code;
    return Object.assign(new Error(`${syscall} ${reason}${place.address ? ` ${place.address}:${place.port}` : ''}`), { errno, code, syscall }, place);
  }

  /** From `(port, host, callback)` or `(options, callback)`. @param {any[]} args @returns {[{port: number, host?: string}, AnyFunction?]} */
  function parseArguments(args) {
    const { port = 0, path, ...rest } = Object(args[0]) === args[0] && typeof args[0] !== 'function' ? args[0] : { port: args.find((it) => typeof it !== 'function'), host: typeof args[1] === 'string' ? args[1] : undefined };
    if (path || Number.isNaN(Number(port))) throw nodeErrors.coded(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', 'jsloop has TCP sockets only');
    if (!(Number.isInteger(Number(port)) && port >= 0 && port < 65536)) throw nodeErrors.coded(RangeError, 'ERR_SOCKET_BAD_PORT', `Port should be >= 0 and < 65536. Received ${port}.`);
    return [{ ...rest, port: Number(port) }, args.findLast((it) => typeof it === 'function')];
  }

  /** @param {string} host @param {(error: Error | null, ip?: string) => void} then */
  function lookUp(host, then) {
    if (api.ipVersion(host)) return nextTick(then, null, host);
    const notFound = (/** @type {Failure} */ failure) => systemError('getaddrinfo', failure.code === 'EACCES' ? failure : { code: 'ENOTFOUND', description: host });
    return api.lookUp(host, ({ value, failure }) => then(failure ? notFound(failure) : null, value));
  }

  class Handle extends EventEmitter {
    /** @type {SocketFacts | undefined} */
    [FACTS];
    #isReferenced = true;

    [START]() {
      api.setReading(this[FACTS][0], true);
      return this.#setReferenced(this.#isReferenced);
    }

    /** @param {boolean} isReferenced */
    #setReferenced(isReferenced) {
      if (this[FACTS]) api.referenceSocket(this[FACTS][0], isReferenced);
      this.#isReferenced = isReferenced;
      return this;
    }

    ref() { return this.#setReferenced(true) }
    unref() { return this.#setReferenced(false) }
  }

  class Socket extends Handle {
    /** Chunks that nobody has taken, and null for the end. @type {(Uint8Array | null)[]} */
    #unread = [];
    /** The first may be on its way. @type {{bytes: Uint8Array, callback?: AnyFunction}[]} */
    #unsent = [];
    /** @type {boolean | null} */
    #isFlowing = null;
    #decode = (/** @type {Uint8Array} */ bytes) => /** @type {any} */ (bytes);
    #needsDrain = false;
    /** @type {any} */
    #idleTimer;
    /** @type {any} */
    server;
    connecting = false;
    destroyed = false;
    readableEnded = false;
    writableEnded = false;
    writableFinished = false;
    bytesRead = 0;
    bytesWritten = 0;

    constructor({ allowHalfOpen = false } = {}) {
      super();
      this.allowHalfOpen = allowHalfOpen;
    }

    get localAddress() { return this[FACTS]?.[1] }
    get localPort() { return this[FACTS]?.[2] }
    get remoteAddress() { return this[FACTS]?.[3] }
    get remotePort() { return this[FACTS]?.[4] }
    get readable() { return !this.destroyed && !this.readableEnded }
    get writable() { return !this.destroyed && !this.writableEnded }
    get writableLength() { return this.#unsent.reduce((sum, it) => sum + it.bytes.length, 0) }
    address() { return this[FACTS] ? addressOf(this.localAddress, this.localPort) : {} }

    /** @param {SocketFacts} facts */
    [ATTACH](facts) {
      this[FACTS] = facts;
      api.watchSocket(facts[0], 'read of a socket', (event, { value, failure }) => {
        if (this.destroyed) return;
        this.#idleTimer?.refresh();
        if (failure) this.destroy(systemError(event === 'data' ? 'read' : 'write', failure));
        else if (event === 'sent') this.#sent(false);
        else this.#receive(value.byteLength ? Buffer.from(value) : null);
      });
      return this[START]();
    }

    /** @param {any[]} args */
    connect(...args) {
      const [{ port, host = 'localhost' }, callback] = parseArguments(args);
      if (callback) this.once('connect', callback);
      this.connecting = true;
      lookUp(host, (error, address) => {
        if (!api.ipVersion(host)) this.emit('lookup', error, address, api.ipVersion(`${address}`), host);
        if (error || this.destroyed) return void this.destroy(error);
        api.connectTo(address, port, ({ value, failure }) => {
          if (failure) return void this.destroy(systemError('connect', failure, { address, port }));
          if (this.destroyed) return api.closeSocket(value[0]);
          this.connecting = false;
          this[ATTACH](value).emit('connect');
          this.#send(false);
          this.emit('ready');
        });
      });
      return this;
    }

    /** @param {Uint8Array | null} chunk */
    #receive(chunk) {
      this.bytesRead += chunk?.length ?? 0;
      this.#unread.push(chunk);
      this.#flow();
      if (chunk && this.#unread.reduce((sum, it) => sum + it.length, 0) >= HIGH_WATER_MARK) api.setReading(this[FACTS][0], false);
    }

    #flow() {
      while (this.#isFlowing && this.#unread[0] && !this.destroyed) this.emit('data', this.#decode(this.#unread.shift()));
      if (this.#unread[0] !== null) return;
      this.#unread.shift();
      nextTick(() => {
        if (this.destroyed) return;
        this.readableEnded = true;
        this.emit('end');
        if (this.writableFinished) this.destroy();
        else if (!this.allowHalfOpen) nextTick(() => this.writable && this.end());
      });
    }

    /** @param {string | symbol} type @param {AnyFunction} listener */
    on(type, listener) {
      super.on(type, listener);
      return type === 'data' && this.#isFlowing === null ? this.resume() : this;
    }

    /** @param {string | symbol} type @param {AnyFunction} listener */
    once(type, listener) {
      super.once(type, listener);
      return type === 'data' && this.#isFlowing === null ? this.resume() : this;
    }

    pause() {
      this.#isFlowing = false;
      return this;
    }

    resume() {
      this.#isFlowing = true;
      nextTick(() => {
        if (this.#unread.at(-1)) api.setReading(this[FACTS][0], true);
        this.#flow();
      });
      return this;
    }

    setEncoding(encoding = 'utf8') {
      const decoder = /^utf-?8$/i.test(encoding) && new api.TextDecoder();
      this.#decode = (bytes) => (decoder ? decoder.decode(bytes, { stream: true }) : Buffer.from(bytes).toString(encoding));
      return this;
    }

    /** @param {any} destination */
    pipe(destination, { end = true } = {}) {
      this.on('data', (chunk) => destination.write(chunk) === false && destination.once('drain', this.pause().resume.bind(this)));
      if (end) this.once('end', () => destination.end?.());
      return destination;
    }

    async *[Symbol.asyncIterator]() {
      const chunks = EventEmitter.on(this, 'data', { close: ['end', 'close'] });
      try {
        for await (const [chunk] of chunks) yield chunk;
      } finally {
        this.destroy();
      }
    }

    /** @param {unknown} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) throw nodeErrors.wrongType('chunk', 'string or an instance of Buffer', chunk);
      const callback = rest.find((it) => typeof it === 'function');
      if (!this.writable) {
        const error = this.writableEnded ? nodeErrors.coded(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end') : nodeErrors.coded(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
        if (callback) nextTick(callback, error);
        this.destroy(error);
        return false;
      }
      const bytes = Buffer.from(chunk, rest[0]);
      this.bytesWritten += bytes.length;
      this.#idleTimer?.refresh();
      this.#unsent.push({ bytes, callback });
      const hasRoom = this.writableLength < HIGH_WATER_MARK;
      this.#needsDrain ||= !hasRoom;
      if (this.#unsent.length === 1) this.#send(true);
      return hasRoom;
    }

    /** @param {boolean} isWithinWrite @returns {void} */
    #send(isWithinWrite) {
      if (!this[FACTS] || this.destroyed) return;
      if (!this.#unsent.length) return void (this.writableEnded && this.#shutDown());
      const { value, failure } = api.sendBytes(this[FACTS][0], this.#unsent[0].bytes);
      if (failure) this.destroy(systemError('write', failure));
      else if (value) this.#sent(isWithinWrite);
    }

    /** @param {boolean} isWithinWrite */
    #sent(isWithinWrite) {
      const { callback } = this.#unsent.shift();
      const announce = () => {
        if (this.#needsDrain && !this.#unsent.length && this.writable) this.emit(((this.#needsDrain = false), 'drain'));
        callback?.(null);
      };
      const [hasMore, hasEnded] = [this.#unsent.length > 0, this.writableEnded];
      if (isWithinWrite) nextTick(announce);
      else announce();
      if (hasMore || hasEnded) this.#send(false);
    }

    /** @param {any[]} args */
    end(...args) {
      if (typeof args.at(-1) === 'function') this.prependOnceListener('finish', args.pop());
      if (args[0] !== undefined && args[0] !== null) this.write(args[0], args[1]);
      if (!this.writable) return this;
      this.writableEnded = true;
      if (!this.#unsent.length) this.#send(true);
      return this;
    }

    #shutDown() {
      api.shutDown(this[FACTS][0]);
      api.queueInPhase('pending', 'end of a shutdown', () => nextTick(() => {
        if (this.destroyed) return;
        this.writableFinished = true;
        this.emit('finish');
        if (this.readableEnded) this.destroy();
      }));
    }

    /** @param {unknown} [error] */
    destroy(error) {
      if (this.destroyed) return this;
      [this.destroyed, this.connecting] = [true, false];
      this.#idleTimer?.close();
      if (this[FACTS]) api.closeSocket(this[FACTS][0]);
      api.queueInPhase('close', "socket's `close` event", () => this.emit('close', Boolean(error)));
      if (error) nextTick(() => this.emit('error', error));
      this.server?.[RELEASE]();
      return this;
    }

    /** @param {number} delay @param {AnyFunction} [callback] */
    setTimeout(delay, callback) {
      this.#idleTimer?.close();
      this.#idleTimer = delay > 0 ? api.nodeTimers.setTimeout(() => this.emit('timeout'), delay).unref() : undefined;
      return callback ? this.once('timeout', callback) : this;
    }

    /** No socket here ever delays a write. */
    setNoDelay() {
      return this;
    }
  }

  class Server extends Handle {
    #options;
    #connections = 0;

    /** @param {any[]} args */
    constructor(...args) {
      super();
      this.#options = args.find((it) => typeof it === 'object') ?? {};
      args.filter((it) => typeof it === 'function').forEach((it) => this.on('connection', it));
    }

    get listening() { return Boolean(this[FACTS]) }
    address() { return this[FACTS] ? addressOf(this[FACTS][1], this[FACTS][2]) : null }

    /** @param {any[]} args */
    listen(...args) {
      if (this[FACTS]) throw nodeErrors.coded(Error, 'ERR_SERVER_ALREADY_LISTEN', 'Listen method has been called more than once without closing.');
      const [{ port, host }, callback] = parseArguments(args);
      if (callback) this.once('listening', callback);
      if (host) lookUp(host, (error, address) => (error ? this.emit('error', error) : this.#bind(address, port)));
      else this.#bind('', port);
      return this;
    }

    /** @param {string} address @param {number} port */
    #bind(address, port) {
      const { value, failure } = api.listenOn(address, port);
      if (failure) return nextTick(() => this.emit('error', systemError('listen', failure, { address: address || '::', port })));
      this[FACTS] = value;
      api.watchSocket(value[0], 'wait for a connection', (_, accepted) => {
        if (accepted.failure) return void this.emit('error', systemError('accept', accepted.failure));
        if (!this[FACTS]) return api.closeSocket(accepted.value[0]);
        this.#connections++;
        this.emit('connection', Object.assign(new Socket(this.#options), { server: this })[ATTACH](accepted.value));
      });
      this[START]();
      return nextTick(() => this[FACTS] && this.emit('listening'));
    }

    /** @param {AnyFunction} [callback] */
    close(callback) {
      const errors = this[FACTS] ? [] : [nodeErrors.coded(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
      if (callback) this.once('close', () => callback(...errors));
      if (this[FACTS]) api.closeSocket(this[FACTS][0]);
      this[FACTS] = undefined;
      this.#closeIfDrained();
      return this;
    }

    [RELEASE]() {
      this.#connections--;
      this.#closeIfDrained();
    }

    #closeIfDrained() {
      if (!this[FACTS] && !this.#connections) nextTick(() => this.emit('close'));
    }

    /** @param {AnyFunction} callback */
    getConnections(callback) {
      nextTick(callback, null, this.#connections);
      return this;
    }
  }

  const connect = (/** @type {any[]} */ ...args) => new Socket(typeof args[0] === 'object' ? args[0] : {}).connect(...args);
  const isIP = (/** @type {unknown} */ text) => api.ipVersion(`${text}`);
  return {
    nodeNet: {
      Server, Socket, connect, createConnection: connect, isIP,
      createServer: (/** @type {any[]} */ ...args) => new Server(...args),
      isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
      isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
    },
  };
};
