// TCP, from https://nodejs.org/docs/latest-v20.x/api/net.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeBuffers, nodeErrors, nodeEvents: EventEmitter } = api;
  const HIGH_WATER_MARK = 1 << 14;
  const DEFAULT_BACKLOG = 511;
  /** Node's options that would change what a socket does, were they set. */
  const LACKING = [
    'blockList',
    'fd',
    'handle',
    'hints',
    'ipv6Only',
    'keepAlive',
    'localAddress',
    'localPort',
    'lookup',
    'objectMode',
    'onread',
    'readableAll',
    'readableObjectMode',
    'reusePort',
    'writableAll',
    'writableObjectMode',
  ];
  // Between these classes only.
  const ATTACH = Symbol('attach');
  const FACTS = Symbol('facts');
  const RELEASE = Symbol('release');
  const START = Symbol('start');
  const addressOf = (/** @type {string} */ address, /** @type {number} */ port) => ({
    address,
    family: `IPv${api.ipVersion(address)}`,
    port,
  });

  /** @param {string} syscall @param {Failure} failure @param {{address?: string, port?: number}} place */
  function systemError(syscall, { code, description, errno }, place = {}) {
    const reason = syscall === 'listen' || errno === undefined ? `${code}: ${description}` : code;
    return Object.assign(
      new Error(`${syscall} ${reason}${place.address ? ` ${place.address}:${place.port}` : ''}`),
      { errno, code, syscall },
      place,
    );
  }

  /** @param {Record<string, any>} options */
  function checkOptions(options) {
    const name = LACKING.find((it) => options[it] || (it === 'fd' && options.fd === 0));
    if (name) throw nodeErrors.unsupported(`the option \`${name}\` of sockets`);
    nodeErrors.requireSignal('options.signal', options.signal);
    return options;
  }

  /** From `(port, host, backlog, callback)` or `(options, callback)`. @param {any[]} args */
  function parseArguments(args) {
    const [first, ...rest] = args.filter((it) => typeof it !== 'function');
    const [host, backlog] = ['string', 'number'].map((type) => rest.find((it) => typeof it === type));
    const options = checkOptions(typeof first === 'object' && first ? first : { port: first, host, backlog });
    if (options.path || (typeof first === 'string' && Number.isNaN(Number(first)))) {
      throw nodeErrors.unsupported('sockets other than TCP');
    }
    return { options, callback: args.findLast((it) => typeof it === 'function') };
  }

  /** @param {any} given */
  function portOf(given) {
    const port = typeof given === 'number' || (typeof given === 'string' && given.trim()) ? Number(given) : NaN;
    if (Number.isInteger(port) && port >= 0 && port < 65536) return port;
    throw nodeErrors.coded(RangeError, 'ERR_SOCKET_BAD_PORT', `Port should be >= 0 and < 65536. Received ${given}.`);
  }

  /** @param {AbortSignal | undefined} signal @param {Emitter} emitter @param {() => void} stop @returns {void} */
  function stopOnAbort(signal, emitter, stop) {
    if (signal?.aborted) nextTick(stop);
    else signal?.addEventListener('abort', stop);
    if (signal) emitter.once('close', () => signal.removeEventListener('abort', stop));
  }

  /** @param {string} host @param {(error: Error | null, ip?: string) => void} then */
  function lookUp(host, then, family = 0) {
    if (api.ipVersion(host)) return nextTick(then, null, host);
    const notFound = (/** @type {Failure} */ failure) =>
      systemError('getaddrinfo', failure.code === 'EACCES' ? failure : { code: 'ENOTFOUND', description: host });
    return api.lookUp(host, family, ({ value, failure }) => then(failure ? notFound(failure) : null, value));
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

    ref() {
      return this.#setReferenced(true);
    }
    unref() {
      return this.#setReferenced(false);
    }
  }

  class Socket extends Handle {
    /** Chunks that nobody has taken, and null for the end. @type {(Uint8Array | null)[]} */
    #unread = [];
    /** The first may be on its way. @type {{bytes: Uint8Array, callback?: AnyFunction}[]} */
    #unsent = [];
    /** @type {boolean | null} */
    #isFlowing = null;
    /** @type {((bytes: Uint8Array | null) => string) | undefined} */
    #decode;
    #defaultEncoding = 'utf8';
    #readLimit;
    #writeLimit;
    /** The callbacks of `end`. @type {AnyFunction[]} */
    #awaitingFinish = [];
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

    /** @param {Record<string, any>} options */
    constructor(options = {}) {
      super();
      const { allowHalfOpen, highWaterMark, signal } = checkOptions(options);
      this.allowHalfOpen = Boolean(allowHalfOpen);
      const limit = (/** @type {string} */ name) => highWaterMark ?? options[name] ?? HIGH_WATER_MARK;
      this.#readLimit = nodeErrors.requireInteger('options.highWaterMark', limit('readableHighWaterMark'), 0);
      this.#writeLimit = nodeErrors.requireInteger('options.highWaterMark', limit('writableHighWaterMark'), 0);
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
    get readable() {
      return !this.destroyed && !this.readableEnded;
    }
    get writable() {
      return !this.destroyed && !this.writableEnded;
    }
    get writableLength() {
      return this.#unsent.reduce((sum, it) => sum + it.bytes.length, 0);
    }
    address() {
      return this[FACTS] ? addressOf(this.localAddress, this.localPort) : {};
    }

    /** @param {SocketFacts} facts */
    [ATTACH](facts) {
      this[FACTS] = facts;
      api.watchSocket(facts[0], 'read of a socket', (event, { value, failure }) => {
        if (this.destroyed) return;
        this.#idleTimer?.refresh();
        if (failure) this.destroy(systemError(event === 'data' ? 'read' : 'write', failure));
        else if (event === 'sent') this.#sent(false);
        else this.#receive(value.byteLength ? nodeBuffers.from(value) : null);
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
      this.connecting = true;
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
            this.#send(false);
            this.emit('ready');
          });
        },
        family,
      );
      return this;
    }

    /** @param {Uint8Array | null} chunk */
    #receive(chunk) {
      this.bytesRead += chunk?.length ?? 0;
      this.#unread.push(chunk);
      this.#flow();
      if (!chunk || !this.#unread.length) return;
      const waiting = this.#unread.reduce((sum, it) => sum + it.length, 0);
      if (waiting >= this.#readLimit) api.setReading(this[FACTS][0], false);
    }

    #flow() {
      const emitData = (/** @type {Uint8Array | null} */ bytes) => {
        const data = this.#decode ? this.#decode(bytes) : bytes;
        if (data?.length) this.emit('data', data);
      };
      while (this.#isFlowing && this.#unread[0] && !this.destroyed) emitData(this.#unread.shift());
      if (this.#unread[0] !== null) return;
      emitData(this.#unread.shift());
      nextTick(() => {
        if (this.destroyed) return;
        this.readableEnded = true;
        this.emit('end');
        if (this.writableFinished) this.destroy();
        else if (!this.allowHalfOpen) nextTick(() => this.writable && this.end());
      });
    }

    /** @param {string | symbol} type */
    #noteListener(type) {
      if (type === 'readable') throw nodeErrors.unsupported("a socket's `readable` event. Listen for `data`");
      return type === 'data' && this.#isFlowing === null ? this.resume() : this;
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

    /** @param {string} [encoding] */
    setEncoding(encoding) {
      this.#decode = api.nodeEncodings.createDecoder(encoding ?? 'utf8');
      return this;
    }

    /** @param {any} destination */
    pipe(destination, { end = true } = {}) {
      this.on(
        'data',
        (chunk) => destination.write(chunk) === false && destination.once('drain', this.pause().resume.bind(this)),
      );
      if (end) this.once('end', () => destination.end?.());
      return destination;
    }

    async *[Symbol.asyncIterator]() {
      const chunks = api.iterateEvents(this, 'data', { close: ['end', 'close'] });
      if (this.readableEnded) return;
      if (this.destroyed) throw nodeErrors.coded(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');
      if (this.#isFlowing === false) this.resume();
      try {
        // Observable: Node's streams await too.
        for await (const [chunk] of chunks) yield chunk;
      } finally {
        this.destroy();
      }
    }

    /** @param {any} chunk @param {any[]} rest */
    write(chunk, ...rest) {
      nodeErrors.requireChunk(chunk);
      const callback = rest.find((it) => typeof it === 'function');
      if (!this.writable) {
        const error = this.writableEnded
          ? nodeErrors.coded(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
          : nodeErrors.coded(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
        if (callback) nextTick(callback, error);
        this.destroy(error);
        return false;
      }
      const bytes =
        typeof chunk === 'string'
          ? nodeBuffers.from(chunk, typeof rest[0] === 'string' ? rest[0] : this.#defaultEncoding)
          : new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength).slice();
      this.bytesWritten += bytes.length;
      this.#idleTimer?.refresh();
      this.#unsent.push({ bytes, callback });
      const hasRoom = this.writableLength < this.#writeLimit;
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
      const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
      if (callback && (this.writableFinished || this.destroyed)) {
        const code = this.writableFinished ? 'ERR_STREAM_ALREADY_FINISHED' : 'ERR_STREAM_DESTROYED';
        nextTick(callback, nodeErrors.coded(Error, code, 'Cannot call end after a stream was finished or destroyed'));
      } else if (callback) this.#awaitingFinish.push(callback);
      if (args[0] !== undefined && args[0] !== null) this.write(args[0], args[1]);
      if (!this.writable) return this;
      this.writableEnded = true;
      if (!this.#unsent.length) this.#send(true);
      return this;
    }

    #shutDown() {
      api.shutDown(this[FACTS][0]);
      api.queueInPhase('pending', 'end of a shutdown', () =>
        nextTick(() => {
          if (this.destroyed) return;
          this.writableFinished = true;
          for (const callback of this.#awaitingFinish.splice(0)) callback(null);
          this.emit('finish');
          if (this.readableEnded) this.destroy();
        }),
      );
    }

    /** @param {unknown} [error] */
    destroy(error) {
      if (this.destroyed) return this;
      [this.destroyed, this.connecting] = [true, false];
      this.#idleTimer?.close();
      if (this[FACTS]) api.closeSocket(this[FACTS][0]);
      api.queueInPhase('close', "socket's `close` event", () => this.emit('close', Boolean(error)));
      const abandoned = [...this.#unsent.splice(0).map((write) => write.callback), ...this.#awaitingFinish.splice(0)];
      for (const callback of abandoned.filter(Boolean)) {
        nextTick(callback, error ?? nodeErrors.coded(Error, 'ERR_STREAM_DESTROYED', 'The socket was destroyed'));
      }
      if (error) nextTick(() => this.emit('error', error));
      this.server?.[RELEASE]();
      return this;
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

  class Server extends Handle {
    #options;
    #connections = 0;
    /** @type {number | undefined} */
    maxConnections;
    /** Stands for the last `listen`, which `close` calls off. @type {object | undefined} */
    #attempt;

    /** @param {any[]} args */
    constructor(...args) {
      super();
      this.#options = checkOptions(args.find((it) => typeof it === 'object') ?? {});
      args.filter((it) => typeof it === 'function').forEach((it) => this.on('connection', it));
    }

    get listening() {
      return Boolean(this[FACTS]);
    }
    address() {
      return this[FACTS] ? addressOf(this[FACTS][1], this[FACTS][2]) : null;
    }

    /** @param {any[]} args */
    listen(...args) {
      if (this[FACTS])
        throw nodeErrors.coded(
          Error,
          'ERR_SERVER_ALREADY_LISTEN',
          'Listen method has been called more than once without closing.',
        );
      const { options, callback } = parseArguments(args);
      const { host, signal } = options;
      if (!('port' in options)) throw nodeErrors.wrongValue('options', options, 'must have the property "port"');
      const bind = this.#bind.bind(this, portOf(options.port ?? 0), options.backlog || DEFAULT_BACKLOG);
      if (callback) this.once('listening', callback);
      stopOnAbort(signal, this, () => this.close());
      const attempt = (this.#attempt = {});
      if (!host) bind('');
      else lookUp(host, (error, ip) => attempt === this.#attempt && (error ? this.emit('error', error) : bind(ip)));
      return this;
    }

    /** @param {number} port @param {number} backlog @param {string} address */
    #bind(port, backlog, address) {
      const { value, failure } = api.listenOn(address, port, backlog);
      if (failure)
        return nextTick(() => this.emit('error', systemError('listen', failure, { address: address || '::', port })));
      this[FACTS] = value;
      api.watchSocket(value[0], 'wait for a connection', (_, accepted) => {
        if (accepted.failure) return void this.emit('error', systemError('accept', accepted.failure));
        if (!this[FACTS]) return api.closeSocket(accepted.value[0]);
        return this.#accept(accepted.value);
      });
      this[START]();
      return nextTick(() => this[FACTS] && this.emit('listening'));
    }

    /** @param {SocketFacts} facts */
    #accept(facts) {
      if (this.#connections >= (this.maxConnections ?? Infinity)) {
        const [id, localAddress, localPort, remoteAddress, remotePort] = facts;
        this.emit('drop', { localAddress, localPort, remoteAddress, remotePort });
        return api.closeSocket(id);
      }
      const { allowHalfOpen, highWaterMark, pauseOnConnect } = this.#options;
      const socket = Object.assign(new Socket({ allowHalfOpen, highWaterMark }), { server: this })[ATTACH](facts);
      this.#connections++;
      return void this.emit('connection', pauseOnConnect ? socket.pause() : socket);
    }

    /** @param {AnyFunction} [callback] */
    close(callback) {
      this.#attempt = undefined;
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

  /** @param {any[]} args */
  function connect(...args) {
    const { options } = parseArguments(args);
    const socket = new Socket(options);
    return (options.timeout ? socket.setTimeout(options.timeout) : socket).connect(...args);
  }

  const isIP = (/** @type {unknown} */ text) => api.ipVersion(`${text}`);
  return {
    nodeNet: {
      Server,
      Socket,
      connect,
      createConnection: connect,
      isIP,
      createServer: (/** @type {any[]} */ ...args) => new Server(...args),
      isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
      isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
    },
  };
};
