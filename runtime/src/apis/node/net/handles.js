// What TCP sockets and servers share.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeErrors } = api;
  /** Node's options that would change what a socket does, were they set. */
  const LACKING = [
    'blockList',
    'fd',
    'handle',
    'hints',
    'ipv6Only',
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

  /** @param {AbortSignal | undefined} signal @param {Loose} emitter @param {() => void} stop @returns {void} */
  function stopOnAbort(signal, emitter, stop) {
    if (signal?.aborted) nextTick(stop);
    else if (signal) emitter.once('close', api.listenForAbort(signal, stop));
  }

  /** Of several addresses, one of IPv4 is preferred. @type {NodeInternal['nodeHandles']['lookUp']} */
  function lookUp(host, then, family = 0) {
    if (api.ipVersion(host)) return nextTick(then, null, host);
    return api.nodeDns.lookup(host, { family, order: 'ipv4first' }, then);
  }

  /** The host's socket or pipe. A socket that is connecting has one that is not yet open. */
  class Handle {
    /** @type {SocketFacts | undefined} */
    facts;

    /** @param {SocketFacts} facts @param {string} name @param {boolean} isReferenced @param {AnyFunction} callback */
    open(facts, name, isReferenced, callback) {
      this.facts = facts;
      api.watchSocket(facts[0], name, callback);
      this.setReferenced(isReferenced);
      return this;
    }

    /** @param {boolean} isReading */
    setReading(isReading) {
      if (this.facts) api.setReading(this.facts[0], isReading);
    }

    /** @param {boolean} isReferenced */
    setReferenced(isReferenced) {
      if (this.facts) api.referenceSocket(this.facts[0], isReferenced);
    }

    close() {
      if (this.facts) api.closeSocket(this.facts[0]);
    }
  }

  return { nodeHandles: { Handle, addressOf, checkOptions, lookUp, parseArguments, portOf, stopOnAbort, systemError } };
};
