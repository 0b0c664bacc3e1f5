// TCP, from https://nodejs.org/docs/latest-v20.x/api/net.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeErrors, NodeSocket: Socket } = api;
  const { Handle, addressOf, checkOptions, lookUp, parseArguments, portOf, stopOnAbort, systemError } = api.nodeHandles;
  const DEFAULT_BACKLOG = 511;

  /** @param {Loose} server @param {SocketFacts} facts */
  function accept(server, facts) {
    if (server._connections >= (server.maxConnections ?? Infinity)) {
      const [id, localAddress, localPort, remoteAddress, remotePort] = facts;
      const { family } = addressOf(localAddress, localPort);
      server.emit('drop', {
        localAddress,
        localPort,
        localFamily: family,
        remoteAddress,
        remotePort,
        remoteFamily: family,
      });
      return api.closeSocket(id);
    }
    const { allowHalfOpen, highWaterMark, keepAlive, keepAliveInitialDelay, pauseOnConnect } = server._options;
    const socket = new Socket({ allowHalfOpen, highWaterMark, keepAlive, keepAliveInitialDelay });
    Object.assign(socket, { server, _server: server })._attach(facts);
    server._connections++;
    if (pauseOnConnect) socket.pause();
    else socket.read(0);
    return void server.emit('connection', socket);
  }

  /** @param {Loose} server @param {string} address @param {number} port @param {number} backlog */
  function bind(server, address, port, backlog) {
    const { value, failure } = api.listenOn(address, port, backlog);
    if (failure)
      return nextTick(() => server.emit('error', systemError('listen', failure, { address: address || '::', port })));
    /** @param {string} _event @param {Outcome} accepted */
    function connected(_event, accepted) {
      if (accepted.failure) server.emit('error', systemError('accept', accepted.failure));
      else if (server._handle) accept(server, accepted.value);
      else api.closeSocket(accepted.value[0]);
    }
    server._handle = new Handle().open(value, 'wait for a connection', server._isReferenced, connected);
    server._handle.setReading(true);
    return nextTick(() => server._handle && server.emit('listening'));
  }

  /** @param {Loose} server */
  function closeIfDrained(server) {
    if (!server._handle && !server._connections) nextTick(() => server.emit('close'));
  }

  const Server = api.nodeClasses.callable(
    class Server extends api.nodeEvents {
      get listening() {
        return Boolean(this._handle);
      }

      address() {
        return this._handle ? addressOf(this._handle.facts[1], this._handle.facts[2]) : null;
      }

      /** @param {any[]} args */
      listen(...args) {
        const again = 'Listen method has been called more than once without closing.';
        if (this._handle) throw nodeErrors.coded(Error, 'ERR_SERVER_ALREADY_LISTEN', again);
        const { options, callback } = parseArguments(args);
        const { host, signal } = options;
        if (!('port' in options)) throw nodeErrors.wrongValue('options', options, 'must have the property "port"');
        const [port, backlog] = [portOf(options.port ?? 0), options.backlog || DEFAULT_BACKLOG];
        if (callback) this.once('listening', callback);
        stopOnAbort(signal, this, () => this.close());
        // It stands for this call, which `close` calls off.
        const attempt = (this._attempt = {});
        /** @param {Error | null} error @param {string} [ip] */
        const found = (error, ip) =>
          attempt === this._attempt && (error ? this.emit('error', error) : bind(this, ip, port, backlog));
        if (host) lookUp(host, found);
        else found(null, '');
        return this;
      }

      /** @param {AnyFunction} [callback] */
      close(callback) {
        const errors = this._handle
          ? []
          : [nodeErrors.coded(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
        if (typeof callback === 'function') this.once('close', () => callback.apply(this, errors));
        this._handle?.close();
        [this._attempt, this._handle] = [undefined, null];
        closeIfDrained(this);
        return this;
      }

      /** @param {unknown} error @param {string} type @param {Loose} socket */
      [Symbol.for('nodejs.rejection')](error, type, socket) {
        if (type === 'connection') socket.destroy(error);
        else this.emit('error', error);
      }

      /** One of its connections has gone. */
      _release() {
        this._connections--;
        closeIfDrained(this);
      }

      /** @param {AnyFunction} callback */
      getConnections(callback) {
        nextTick(callback, null, this._connections);
        return this;
      }

      ref() {
        return Socket.prototype.ref.call(this);
      }

      unref() {
        return Socket.prototype.unref.call(this);
      }
    },
    (server, ...args) => {
      api.nodeEvents.call(server);
      const options = checkOptions(args.find((it) => typeof it === 'object') ?? {});
      Object.assign(server, { _options: options, _connections: 0, _handle: null, _isReferenced: true });
      args.filter((it) => typeof it === 'function').forEach((it) => server.on('connection', it));
    },
  );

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
