// https://nodejs.org/docs/latest-v20.x/api/dns.html#dnslookuphostname-options-callback
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { refuseOptions, requireFunction, requireType, wrongValue } = api.nodeErrors;
  const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
  const EAI_NONAME = -3008;
  let usualOrder = 'verbatim';

  /** @param {string} name @param {any} order */
  function orderOf(name, order) {
    if (!ORDERS.includes(order)) throw wrongValue(name, order, `must be one of: '${ORDERS.join("', '")}'`);
    return order;
  }

  /** @param {any} given */
  function optionsOf(given) {
    const options = typeof given === 'number' ? { family: given } : (given ?? {});
    requireType('options', 'object', options);
    if (options.hints) refuseOptions(options, 'hints', 'a lookup');
    const family = Number(`${options.family ?? 0}`.replace('IPv', ''));
    if (![0, 4, 6].includes(family)) throw wrongValue('options.family', options.family, 'must be one of: 0, 4, 6');
    const byFlag = (options.verbatim ?? null) === null ? usualOrder : ORDERS[Number(!options.verbatim)];
    return { all: Boolean(options.all), family, order: orderOf('options.order', options.order ?? byFlag) };
  }

  /** @param {string} hostname @param {Failure} [failure] */
  function errorOf(hostname, failure) {
    if (failure?.code === 'EACCES') return api.nodeHandles.systemError('getaddrinfo', failure);
    const facts = { errno: EAI_NONAME, code: 'ENOTFOUND', syscall: 'getaddrinfo', hostname };
    return Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), facts);
  }

  /**
   * Only a name needs the pool.
   * @param {any} hostname @param {unknown} given @param {AnyFunction} atHand @param {AnyFunction} found
   */
  function find(hostname, given, atHand, found) {
    requireType('hostname', 'string', hostname || '');
    const { all, family, order } = optionsOf(given);
    const entryOf = (/** @type {string} */ address) => ({ address, family: api.ipVersion(address) });
    if (!hostname) return atHand(null, all ? [] : { address: null, family: family || 4 });
    if (api.ipVersion(hostname)) return atHand(null, all ? [entryOf(hostname)] : entryOf(hostname));
    return api.lookUp(hostname, ({ value = [], failure }) => {
      const entries = value.map(entryOf).filter((it) => !family || it.family === family);
      if (order !== 'verbatim') entries.sort((a, b) => (a.family - b.family) * (order === 'ipv4first' ? 1 : -1));
      return entries.length ? found(null, all ? entries : entries[0]) : found(errorOf(hostname, failure));
    });
  }

  /** @param {unknown} hostname @param {any[]} rest */
  function lookup(hostname, ...rest) {
    const callback = rest.pop();
    requireFunction('callback', callback);
    /** @param {Error | null} error @param {any} [result] */
    function tell(error, result) {
      if (error) callback(error);
      else callback(null, ...(Array.isArray(result) ? [result] : [result.address, result.family]));
    }
    find(hostname, rest[0], (error, result) => api.nextTick(tell, error, result), tell);
  }

  /** @param {unknown} hostname @param {unknown} [options] */
  function promiseLookup(hostname, options) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const settle = (/** @type {Error} */ error, /** @type {unknown} */ result) =>
      error ? reject(error) : resolve(result);
    find(hostname, options, settle, settle);
    return promise;
  }
  Object.defineProperty(lookup, Symbol.for('nodejs.util.promisify.custom'), { value: promiseLookup });

  const shared = {
    getDefaultResultOrder: () => usualOrder,
    setDefaultResultOrder: (/** @type {unknown} */ order) => {
      usualOrder = orderOf('dnsOrder', order);
    },
  };
  return { nodeDns: { ...shared, NOTFOUND: 'ENOTFOUND', lookup, promises: { ...shared, lookup: promiseLookup } } };
};
