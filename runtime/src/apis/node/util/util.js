// Some of https://nodejs.org/docs/latest-v20.x/api/util.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const custom = Symbol.for('nodejs.util.promisify.custom');

  /** @param {any} original */
  function promisify(original) {
    api.nodeErrors.requireFunction('original', original);
    /** @this {unknown} @param {unknown[]} args */
    function promised(...args) {
      return new Promise((resolve, reject) =>
        original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
          error ? reject(error) : resolve(value),
        ),
      );
    }
    if (original[custom]) {
      api.nodeErrors.requireType('util.promisify.custom', 'function', original[custom]);
      return Object.defineProperty(original[custom], custom, { value: original[custom], configurable: true });
    }
    const { prototype: _, ...own } = Object.getOwnPropertyDescriptors(original);
    return Object.defineProperties(promised, { ...own, [custom]: { value: promised, configurable: true } });
  }

  /** @param {(...args: unknown[]) => Promise<unknown>} original */
  function callbackify(original) {
    api.nodeErrors.requireFunction('original', original);
    return /** @this {unknown} @param {any[]} args */ function (...args) {
      api.nodeErrors.requireFunction('last', args.at(-1));
      const callback = args.pop().bind(this);
      const asError = (/** @type {unknown} */ reason) =>
        reason ||
        Object.assign(
          api.nodeErrors.coded(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'),
          { reason },
        );
      // Observable: as in Node, the function may return any thenable.
      original.apply(this, args).then(
        (value) => api.nextTick(callback, null, value),
        (reason) => api.nextTick(callback, asError(reason)),
      );
    };
  }

  /** @param {Function} child @param {Function} parent */
  function inherits(child, parent) {
    api.nodeErrors.requireFunction('ctor', child);
    api.nodeErrors.requireType('superCtor.prototype', 'object', parent?.prototype);
    Object.setPrototypeOf(
      Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true }).prototype,
      parent.prototype,
    );
  }

  const { TextDecoder, TextEncoder, formatForNode: format, inspectForNode: inspect } = api;
  const types = {
    isPromise: (/** @type {unknown} */ value) => api.promiseState(value) !== null,
    isNativeError: Error.isError,
    isProxy: api.isProxy,
  };
  /** @param {AbortSignal} signal @param {object} resource */
  function aborted(signal, resource) {
    api.nodeErrors.requireSignal('signal', signal ?? null);
    api.nodeErrors.requireType('resource', 'object', Object(resource) === resource ? {} : resource);
    return new Promise((resolve) => (signal.aborted ? resolve(undefined) : api.listenForAbort(signal, resolve)));
  }

  return {
    laterUtil: {
      _extend: (/** @type {object} */ target, /** @type {unknown} */ source) => Object.assign(target, source),
      aborted,
      formatWithOptions: api.formatWithOptions,
      isArray: Array.isArray,
      isDeepStrictEqual: (/** @type {unknown} */ a, /** @type {unknown} */ b) => api.isDeepEqual(a, b, true),
      toUSVString: (/** @type {unknown} */ text) => `${text}`.toWellFormed(),
    },
    basicTypes: types,
    nodeUtil: {
      TextDecoder,
      TextEncoder,
      callbackify,
      format,
      inherits,
      inspect,
      promisify: Object.assign(promisify, { custom }),
      types,
    },
  };
};
