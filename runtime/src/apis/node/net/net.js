// TCP, from https://nodejs.org/docs/latest-v20.x/api/net.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeErrors, NodeSocket: Socket } = api;
  const { ATTACH, FACTS, RELEASE, START, Handle } = api.nodeHandles;
  const { addressOf, checkOptions, lookUp, parseArguments, portOf, stopOnAbort, systemError } = api.nodeHandles;
  const DEFAULT_BACKLOG = 511;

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
      api.setReading(value[0], true);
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
      if (pauseOnConnect) socket.pause();
      else socket.read(0);
      return void this.emit('connection', socket);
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
