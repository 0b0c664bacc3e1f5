// https://nodejs.org/docs/latest-v20.x/api/events.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** @typedef {string | symbol} Type */
  /** A listener, or for `once` the wrapper of one. @typedef {AnyFunction & {listener?: AnyFunction}} Entry */
  /** @typedef {{lists: Map<Type, Entry[]>, most?: number, captures?: boolean, warned: Set<Type>}} State */
  const [STATE, errorMonitor, captureRejectionSymbol] = [
    Symbol('listeners'),
    Symbol('events.errorMonitor'),
    Symbol.for('nodejs.rejection'),
  ];

  /**
   * Made at first need, since old code mixes the methods in and calls no constructor.
   * @type {(emitter: any) => State}
   */
  const stateOf = (emitter) =>
    (Object.hasOwn(emitter, STATE)
      ? emitter
      : Object.defineProperty(emitter, STATE, { value: { lists: new Map(), warned: new Set() } }))[STATE];
  /** An option of `on`, with which it gives the first argument of each event and not a list. */
  const FIRST_ALONE = Symbol.for('nodejs.kFirstEventParam');

  /** Node keeps listeners in an object, so 1 and '1' are one type. */
  const keyOf = (/** @type {unknown} */ type) => (typeof type === 'symbol' ? type : `${type}`);
  /** @type {(emitter: object, type: Type) => Entry[]} */
  const entriesOf = (emitter, type) => stateOf(emitter).lists.get(keyOf(type)) ?? [];
  /** @type {(entry: Entry, listener: unknown) => boolean} */
  const holds = (entry, listener) => entry === listener || entry.listener === listener;

  /** @param {string} name @param {any} most */
  function checkedLimit(name, most) {
    api.nodeErrors.requireType(name, 'number', most);
    if (!(most >= 0)) throw api.nodeErrors.outOfRange(name, '>= 0', most);
    return most;
  }

  /**
   * Not a class, so that it can be called on an object.
   * @this {object}
   * @param {{captureRejections?: boolean}} [options]
   */
  function EventEmitter(options) {
    const wanted = options?.captureRejections;
    if (wanted) api.nodeErrors.requireType('options.captureRejections', 'boolean', wanted);
    stateOf(this).captures = wanted || statics.captureRejections;
  }

  /** @param {any} emitter @param {Type} type @param {AnyFunction} listener @returns {Entry} */
  function wrapForOnce(emitter, type, listener) {
    api.nodeErrors.requireFunction('listener', listener);
    let hasRun = false;
    /** @param {unknown[]} args */
    function wrapper(...args) {
      if (hasRun) return undefined;
      hasRun = true;
      emitter.removeListener(type, wrapper);
      return Reflect.apply(listener, emitter, args);
    }
    return Object.assign(wrapper, { listener });
  }

  /** @param {any} emitter @param {Type} type @param {Entry} listener @param {boolean} goesFirst */
  function add(emitter, type, listener, goesFirst) {
    if (typeof listener !== 'function') throw api.nodeErrors.wrongType('listener', 'function', listener);
    const { lists, warned, most = statics.defaultMaxListeners } = stateOf(emitter);
    if (lists.has('newListener')) emitter.emit('newListener', type, listener.listener ?? listener);
    // A new list each time, so that an emit which is under way keeps its own.
    const list = goesFirst ? [listener, ...entriesOf(emitter, type)] : [...entriesOf(emitter, type), listener];
    lists.set(keyOf(type), list);
    if (most > 0 && list.length > most && !warned.has(type)) {
      warned.add(type);
      const message =
        `Possible EventEmitter memory leak detected. ${list.length} ${String(type)} listeners added. ` +
        'Use emitter.setMaxListeners() to increase limit';
      api.process.emitWarning(
        Object.assign(new Error(message), { name: 'MaxListenersExceededWarning', emitter, type, count: list.length }),
      );
    }
    return emitter;
  }

  /** @param {any} emitter @param {Type} type @param {Entry | undefined} entry */
  function remove(emitter, type, entry) {
    const [{ lists }, list] = [stateOf(emitter), entriesOf(emitter, type)];
    if (!list.includes(entry)) return emitter;
    if (list.length > 1) lists.set(keyOf(type), list.toSpliced(list.lastIndexOf(entry), 1));
    else lists.delete(keyOf(type));
    if (lists.has('removeListener')) emitter.emit('removeListener', type, entry.listener ?? entry);
    return emitter;
  }

  /** @param {any} emitter @param {unknown} error @param {Type} type @param {unknown[]} args */
  function emitRejection(emitter, error, type, args) {
    if (emitter[captureRejectionSymbol]) return emitter[captureRejectionSymbol](error, type, ...args);
    const state = stateOf(emitter);
    state.captures = false;
    try {
      return emitter.emit('error', error);
    } finally {
      state.captures = true;
    }
  }

  /** @type {Record<string, (this: any, type: any, ...args: any[]) => unknown>} */
  const methods = {
    on(type, listener) {
      return add(this, type, listener, false);
    },
    once(type, listener) {
      this.on(type, wrapForOnce(this, type, listener));
      return this;
    },
    prependListener(type, listener) {
      return add(this, type, listener, true);
    },
    prependOnceListener(type, listener) {
      this.prependListener(type, wrapForOnce(this, type, listener));
      return this;
    },
    off(type, listener) {
      if (typeof listener !== 'function') throw api.nodeErrors.wrongType('listener', 'function', listener);
      return remove(
        this,
        type,
        entriesOf(this, type).findLast((entry) => holds(entry, listener)),
      );
    },
    removeAllListeners(type) {
      const others = this.eventNames().filter((/** @type {Type} */ name) => name !== 'removeListener');
      const types = arguments.length ? [type] : [...others, 'removeListener'];
      types.forEach((each) =>
        entriesOf(this, each)
          .toReversed()
          .forEach((it) => remove(this, each, it)),
      );
      return this;
    },
    emit(type, ...args) {
      if (type === 'error' && entriesOf(this, errorMonitor).length) this.emit(errorMonitor, ...args);
      const list = entriesOf(this, type);
      if (type === 'error' && !list.length) {
        throw args[0] instanceof Error
          ? args[0]
          : Object.assign(
              api.nodeErrors.coded(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${api.inspectForNode(args[0])})`),
              { context: args[0] },
            );
      }
      for (const entry of list) {
        const result = Reflect.apply(entry, this, args);
        // Observable: as in Node, a listener may return any thenable.
        if (result && stateOf(this).captures)
          result?.then?.(undefined, (/** @type {unknown} */ error) =>
            api.nextTick(emitRejection, this, error, type, args),
          );
      }
      return list.length > 0;
    },
    listeners(type) {
      return entriesOf(this, type).map((it) => it.listener ?? it);
    },
    rawListeners(type) {
      return entriesOf(this, type).slice();
    },
    listenerCount(type, listener) {
      return entriesOf(this, type).filter((entry) => !listener || holds(entry, listener)).length;
    },
    eventNames() {
      return [...stateOf(this).lists.keys()];
    },
    getMaxListeners() {
      return stateOf(this).most ?? statics.defaultMaxListeners;
    },
    setMaxListeners(most) {
      stateOf(this).most = checkedLimit('setMaxListeners', most);
      return this;
    },
  };
  Object.assign(EventEmitter.prototype, methods, { addListener: methods.on, removeListener: methods.off });

  /**
   * On an emitter or an `EventTarget`. Returns a function that takes them all off.
   * @param {[any, Type, AnyFunction][]} wanted
   */
  function listen(wanted) {
    const [[emitter]] = wanted;
    if (!emitter?.on && !emitter?.addEventListener) {
      throw api.nodeErrors.wrongType('emitter', 'an instance of EventEmitter', emitter);
    }
    const all = wanted.filter(
      ([target, type]) => target && (target.on || type !== 'error' || wanted[0][1] === 'error'),
    );
    for (const [target, type, listener] of all) {
      if (target.on) target.on(type, listener);
      else target.addEventListener(type, listener);
      if (type === 'abort') api.resistStopping(target, listener);
    }
    return () =>
      all.forEach(([target, type, listener]) =>
        target.on ? target.removeListener(type, listener) : target.removeEventListener(type, listener),
      );
  }

  /** Throws if it has been aborted. @param {{signal?: AbortSignal}} options */
  function signalOf(options) {
    api.nodeErrors.requireType('options', 'object', options);
    const { signal } = options;
    api.nodeErrors.requireSignal('options.signal', signal);
    if (signal?.aborted) throw api.nodeErrors.aborted(signal);
    return signal;
  }

  /**
   * Async, as Node's is, for the sake of its ticks.
   * @param {any} emitter @param {Type} type @param {{signal?: AbortSignal}} options
   */
  async function once(emitter, type, options = {}) {
    const signal = signalOf(options);
    return new Promise((resolve, reject) => {
      const stop = listen([
        [emitter, type, (...args) => resolve((stop(), args))],
        [type !== 'error' && emitter, 'error', (error) => reject((stop(), error))],
        [signal, 'abort', () => reject((stop(), api.nodeErrors.aborted(signal)))],
      ]);
    });
  }

  /** @param {any} emitter @param {Type} type @param {Record<string | symbol, any>} options */
  function on(emitter, type, options = {}) {
    const [signal, { close = [] }] = [signalOf(options), options];
    const most = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
    const least = options.lowWaterMark ?? options.lowWatermark ?? 1;
    api.nodeErrors.requireInteger('options.highWaterMark', most, 1);
    api.nodeErrors.requireInteger('options.lowWaterMark', least, 1);
    let isPaused = false;
    const [unread, waiting] = [/** @type {unknown[][]} */ ([]), /** @type {PromiseWithResolvers<object>[]} */ ([])];
    let [errors, isOver] = [/** @type {unknown[]} */ ([]), false];
    const finish = () => {
      stop();
      isOver = true;
      waiting.splice(0).forEach((it) => it.resolve({ value: undefined, done: true }));
      return Promise.resolve({ value: undefined, done: true });
    };
    const fail = (/** @type {unknown} */ error) => {
      if (waiting.length) waiting.shift().reject(error);
      else errors = [error];
      finish();
    };
    const take = (/** @type {any[]} */ ...args) => {
      const value = options[FIRST_ALONE] ? args[0] : args;
      if (waiting.length) return waiting.shift().resolve({ value, done: false });
      if (unread.push(value) <= most || isPaused) return undefined;
      isPaused = true;
      return emitter.pause();
    };
    const takeUnread = () => {
      const value = unread.shift();
      if (isPaused && unread.length < least) {
        emitter.resume();
        isPaused = false;
      }
      return value;
    };
    const stop = listen([
      [emitter, type, take],
      [type !== 'error' && emitter, 'error', fail],
      [signal, 'abort', () => fail(api.nodeErrors.aborted(signal))],
      ...close.map((/** @type {Type} */ it) => /** @type {[any, Type, AnyFunction]} */ ([emitter, it, finish])),
    ]);
    return {
      next() {
        if (unread.length) return Promise.resolve({ value: takeUnread(), done: false });
        if (errors.length) return Promise.reject(errors.pop());
        return isOver ? finish() : waiting[waiting.push(Promise.withResolvers()) - 1].promise;
      },
      return: finish,
      throw: fail,
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  /** @type {NodeInternal['listenForAbort']} */
  function listenForAbort(signal, listener, options = { once: true }) {
    signal.addEventListener('abort', listener, options);
    api.resistStopping(signal, listener);
    return () => signal.removeEventListener('abort', listener);
  }

  /** @param {AbortSignal} signal @param {AnyFunction} listener */
  function addAbortListener(signal, listener) {
    if (signal === undefined) throw api.nodeErrors.wrongType('signal', 'an instance of AbortSignal', signal);
    api.nodeErrors.requireSignal('signal', signal);
    api.nodeErrors.requireFunction('listener', listener);
    if (signal.aborted) api.queueMicrotask(() => listener());
    const stopListening = signal.aborted ? undefined : listenForAbort(signal, listener);
    return { [Symbol.dispose]: () => stopListening?.() };
  }

  /** @param {any} emitter @param {Type} type */
  function getEventListeners(emitter, type) {
    if (typeof emitter?.listeners === 'function') return emitter.listeners(type);
    const listeners = api.listenersOf(emitter, String(type));
    if (!listeners) throw api.nodeErrors.wrongType('emitter', 'an instance of EventEmitter or EventTarget', emitter);
    return listeners;
  }

  const members = {
    EventEmitter,
    addAbortListener,
    captureRejections: false,
    captureRejectionSymbol,
    defaultMaxListeners: 10,
    errorMonitor,
    getEventListeners,
    getMaxListeners: (/** @type {Loose} */ emitter) => emitter.getMaxListeners?.() ?? defaultLimit,
    /** An event target here never warns. @param {number} most @param {Loose[]} targets */
    setMaxListeners(most, ...targets) {
      checkedLimit('setMaxListeners', most);
      if (!targets.length) defaultLimit = most;
      targets.forEach((target) => target.setMaxListeners?.(most));
    },
    listenerCount: (/** @type {Loose} */ emitter, /** @type {Type} */ type) => emitter.listenerCount(type),
    on,
    once,
  };
  /** @type {typeof members} */
  const statics = Object.assign(EventEmitter, members);
  let defaultLimit = 10;
  Object.defineProperty(EventEmitter, 'defaultMaxListeners', {
    get: () => defaultLimit,
    set(most) {
      defaultLimit = checkedLimit('defaultMaxListeners', most);
    },
  });
  return { listenForAbort, nodeEvents: EventEmitter };
};
