// https://w3c.github.io/web-locks/#api

/** @param {Api} api */
(api) => {
  'use strict';
  /** Keeps the page's names apart from those that IndexedDB locks. */
  const PREFIX = 'page ';
  const GRANT = '`locks.request` grant';

  class Lock {
    /** @param {string} name @param {string} mode */
    constructor(name, mode) {
      this.name = name;
      this.mode = mode;
    }
  }
  api.define(Lock, { readonly: ['name', 'mode'] });

  /** @param {any} given */
  function readOptions(given) {
    const options = api.dictionary(given);
    const ifAvailable = Boolean(options.ifAvailable);
    const mode = api.enumeration(options.mode, 'LockMode', ['exclusive', 'shared']);
    const { signal } = options;
    if (signal !== undefined && !api.is(signal, 'AbortSignal')) throw new TypeError('The signal is no AbortSignal.');
    return { ifAvailable, mode, signal, steal: Boolean(options.steal) };
  }

  /** @param {string} name @param {ReturnType<typeof readOptions>} options */
  function objectionTo(name, { ifAvailable, mode, signal, steal }) {
    if (name.startsWith('-')) return "Names cannot start with '-'.";
    if (steal && ifAvailable) return "The 'steal' and 'ifAvailable' options cannot be used together.";
    if (steal && mode !== 'exclusive') return "The 'steal' option may only be used with 'exclusive' locks.";
    if (signal && (steal || ifAvailable)) {
      return `The 'signal' and '${steal ? 'steal' : 'ifAvailable'}' options cannot be used together.`;
    }
    return undefined;
  }

  function requireBucket() {
    if (!api.hasBucket())
      throw new api.DOMException('Access to the Locks API is denied in this context.', 'SecurityError');
  }

  /** A promise of what the callback gives or throws. @param {Function} callback @param {Lock | null} lock */
  function invoke(callback, lock) {
    try {
      return Promise.resolve(callback(api.wrap(lock)));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /**
   * https://w3c.github.io/web-locks/#request-a-lock
   * @param {Lock} lock @param {ReturnType<typeof readOptions>} options @param {Function} callback
   */
  function requestLock(lock, { ifAvailable, signal, steal }, callback) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const wanted = { names: [PREFIX + lock.name], isExclusive: lock.mode === 'exclusive', steals: steal };
    if (ifAvailable && !api.isLockAvailable(wanted.names[0], wanted.isExclusive)) {
      api.queueAnswer('web locks', '`locks.request` refusal', function* () {
        yield () => resolve(invoke(callback, null));
      });
      return promise;
    }
    /** @param {(outcome: unknown) => void} settle */
    const releasing = (settle) => (/** @type {unknown} */ outcome) => {
      api.releaseLock(id);
      settle(outcome);
    };
    const id = api.requestLock('web locks', GRANT, wanted, function* (news) {
      stopListening?.();
      yield news === 'granted'
        ? () => promiseThen(invoke(callback, lock), releasing(resolve), releasing(reject))
        : () => reject(new api.DOMException("Lock broken by another request with the 'steal' option.", 'AbortError'));
    });
    const stopListening = signal && api.whenAborted(signal, () => releasing(reject)(api.abortReason(signal)));
    return promise;
  }

  class LockManager {
    /** @param {string} name @param {any} second @param {any[]} more */
    request(name, second, ...more) {
      name = `${name}`;
      const [options, callback] = more.length ? [readOptions(second), more[0]] : [readOptions(undefined), second];
      if (typeof callback !== 'function') throw new TypeError('The callback is not a function.');
      requireBucket();
      const objection = objectionTo(name, options);
      if (objection) throw new api.DOMException(objection, 'NotSupportedError');
      if (options.signal && api.abortReason(options.signal) !== undefined) throw api.abortReason(options.signal);
      return requestLock(new Lock(name, options.mode), options, callback);
    }

    query() {
      requireBucket();
      /** @type {{held: LockInfo[], pending: LockInfo[]}} */
      const snapshot = { held: [], pending: [] };
      for (const [name, isExclusive, isHeld, client] of api.listLocks(PREFIX)) {
        const mode = isExclusive ? 'exclusive' : 'shared';
        snapshot[isHeld ? 'held' : 'pending'].push({ clientId: `${client}`, mode, name });
      }
      return new Promise((resolve) => api.queueAnswer('web locks', '`locks.query` result', () => resolve(snapshot)));
    }
  }
  api.define(LockManager, { promises: ['request', 'query'] });

  return { Lock, LockManager, lockManager: new LockManager() };
};
