// What TCP sockets and servers share.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeErrors, nodeEvents: EventEmitter } = api;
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
    else if (signal) emitter.once('close', api.listenForAbort(signal, stop));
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

  return {
    nodeHandles: {
      ATTACH,
      FACTS,
      RELEASE,
      START,
      Handle,
      addressOf,
      checkOptions,
      lookUp,
      parseArguments,
      portOf,
      stopOnAbort,
      systemError,
    },
  };
};
