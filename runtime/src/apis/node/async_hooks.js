// The context is a map from each storage to its store. It never changes, and the host carries it to callbacks.
// https://nodejs.org/docs/latest-v20.x/api/async_context.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { currentContext, enterContext } = api;
  const { requireFunction, requireType, unsupported } = api.nodeErrors;

  /** @param {Context} context @param {AnyFunction} call @param {unknown} self @param {unknown[]} args */
  function within(context, call, self, args) {
    const outer = enterContext(context);
    try {
      return Reflect.apply(call, self, args);
    } finally {
      enterContext(outer);
    }
  }

  /** https://nodejs.org/docs/latest-v20.x/api/async_context.html#class-asyncresource */
  class AsyncResource {
    #context = currentContext();

    /** @param {string} type */
    constructor(type) {
      requireType('type', 'string', type);
    }

    /** @param {AnyFunction} call @param {string} [type] @param {unknown} [self] */
    static bind(call, type, self) {
      return new AsyncResource(type || 'bound').bind(call, self);
    }

    /** @param {AnyFunction} call @param {unknown} [self] @param {unknown[]} args */
    runInAsyncScope(call, self, ...args) {
      return within(this.#context, call, self, args);
    }

    /** @param {AnyFunction} call @param {unknown} [self] */
    bind(call, self) {
      requireFunction('fn', call);
      const run = this.runInAsyncScope.bind(this, call);
      /** @this {unknown} @param {unknown[]} args */
      function bound(...args) {
        return run(self === undefined ? this : self, ...args);
      }
      return Object.assign(Object.defineProperty(bound, 'length', { value: call.length }), { asyncResource: this });
    }

    /** It would tell the hooks, and there can be none. */
    emitDestroy() {
      return this;
    }

    asyncId() {
      throw unsupported('`asyncId` of an AsyncResource');
    }

    triggerAsyncId() {
      throw unsupported('`triggerAsyncId` of an AsyncResource');
    }
  }

  /** https://nodejs.org/docs/latest-v20.x/api/async_context.html#class-asynclocalstorage */
  class AsyncLocalStorage {
    /** Its key in a context. With a new one, it has no store anywhere. */
    #key = {};

    /** @param {AnyFunction} call */
    static bind(call) {
      return AsyncResource.bind(call);
    }

    static snapshot() {
      return AsyncResource.bind((/** @type {AnyFunction} */ call, /** @type {unknown[]} */ ...args) => call(...args));
    }

    getStore() {
      return currentContext()?.get(this.#key);
    }

    /** @param {unknown} store */
    enterWith(store) {
      enterContext(new Map(currentContext()).set(this.#key, store));
    }

    /** What the callback enters in other storages outlasts it. */
    run(/** @type {unknown} */ store, /** @type {AnyFunction} */ call, /** @type {unknown[]} */ ...args) {
      const before = this.getStore();
      this.enterWith(store);
      try {
        return Reflect.apply(call, null, args);
      } finally {
        this.enterWith(before);
      }
    }

    /** @param {AnyFunction} call @param {unknown[]} args */
    exit(call, ...args) {
      return this.run(undefined, call, ...args);
    }

    disable() {
      this.#key = {};
    }
  }

  return { nodeAsyncHooks: { AsyncLocalStorage, AsyncResource, within } };
};
