// What `using` calls, the disposable stacks, and SuppressedError.
// https://tc39.es/proposal-explicit-resource-management/

'use strict';

/** @param {Helper} helper */
({ call }) => {
  /** @typedef {{ value: unknown, method: Function | undefined, isAsync: boolean }} Resource */

  /** @param {object} object @param {PropertyKey} key @param {unknown} value */
  const define = (object, key, value, writable = true) =>
    Object.defineProperty(object, key, { value, writable, configurable: true });

  /** @param {unknown} error @param {unknown} suppressed @param {string} message */
  function SuppressedError(error, suppressed, message) {
    const made = Reflect.construct(Error, [message], new.target ?? SuppressedError);
    define(made, 'error', error);
    return define(made, 'suppressed', suppressed);
  }
  Object.setPrototypeOf(SuppressedError, Error);
  Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
  Object.defineProperty(SuppressedError, 'prototype', { writable: false });
  define(SuppressedError.prototype, 'name', 'SuppressedError');
  define(SuppressedError.prototype, 'message', '');

  /** @param {any} method @param {string} name @returns {Function} */
  function callable(method, name) {
    if (typeof method !== 'function') throw new TypeError(`${name} is not a function`);
    return method;
  }

  /**
   * https://tc39.es/proposal-explicit-resource-management/#sec-getdisposemethod
   * @param {any} value @param {boolean} isAsync
   */
  function getDisposeMethod(value, isAsync) {
    if (typeof value !== 'object' && typeof value !== 'function') {
      throw new TypeError('An object is expected with `using` declarations');
    }
    const asyncMethod = isAsync ? value[Symbol.asyncDispose] : undefined;
    if (asyncMethod !== undefined && asyncMethod !== null) return callable(asyncMethod, 'Symbol(Symbol.asyncDispose)');
    const method = callable(value[Symbol.dispose], 'Symbol(Symbol.dispose)');
    return isAsync
      ? async () => {
          call(value, method);
        }
      : method;
  }

  /** The standard's DisposeCapability. Whoever disposes does the awaiting, so that no tick is added. */
  class Resources {
    /** The newest, which leads to the rest. @type {Resource & { older: any } | undefined} */
    newest;
    /** @type {{ error: unknown } | undefined} */
    failure;
    needsAwait = false;
    hasAwaited = false;
    /** What is to be awaited, after `advance` returns true. @type {unknown} */
    pending;

    /** @param {unknown} value @param {Function | undefined} method @param {boolean} isAsync */
    add(value, method, isAsync) {
      this.newest = { value, method, isAsync, older: this.newest };
    }

    /** @template T @param {T} value @param {boolean} isAsync */
    use(value, isAsync) {
      if (value !== null && value !== undefined) this.add(value, getDisposeMethod(value, isAsync), isAsync);
      else if (isAsync) this.add(undefined, undefined, true);
      return value;
    }

    /** @param {unknown} error */
    fail(error) {
      const message = 'An error was suppressed during disposal';
      this.failure = { error: this.failure ? SuppressedError(error, this.failure.error, message) : error };
    }

    /**
     * Disposes until there is something to await.
     * https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources
     */
    advance() {
      for (;;) {
        const resource = this.newest;
        if (this.needsAwait && !this.hasAwaited && !resource?.isAsync) {
          this.needsAwait = false;
          this.pending = undefined;
          return true;
        }
        if (!resource) return false;
        this.newest = resource.older;
        if (!resource.method) this.needsAwait = true;
        else if (this.dispose(resource) && resource.isAsync) return (this.hasAwaited = true);
      }
    }

    /** Returns false if that threw. @param {Resource} resource */
    dispose({ value, method }) {
      try {
        this.pending = call(value, method);
        return true;
      } catch (error) {
        this.fail(error);
        return false;
      }
    }

    finish() {
      if (this.failure) throw this.failure.error;
    }
  }

  /** Each call makes a class with a brand of its own. @param {string} name @param {boolean} isAsync */
  function makeStack(name, isAsync) {
    /** @param {Resources | undefined} resources @param {string} method */
    function pending(resources, method) {
      if (resources) return resources;
      throw new ReferenceError(`Cannot call ${name}.prototype.${method} on an already-disposed ${name}`);
    }
    /** @type {(stack: any) => Resources | undefined} */
    let takeResources;

    const Stack = class {
      /** Undefined once it is disposed. @type {Resources | undefined} */
      #resources = new Resources();

      static {
        takeResources = (stack) => {
          const resources = stack.#resources;
          stack.#resources = undefined;
          return resources;
        };
      }

      get disposed() {
        return !this.#resources;
      }

      /** @param {unknown} value */
      use(value) {
        return pending(this.#resources, 'use').use(value, isAsync);
      }

      /** @param {unknown} value @param {Function} onDispose */
      adopt(value, onDispose) {
        const resources = pending(this.#resources, 'adopt');
        callable(onDispose, 'onDispose');
        resources.add(undefined, () => onDispose(value), isAsync);
        return value;
      }

      /** @param {Function} onDispose */
      defer(onDispose) {
        pending(this.#resources, 'defer').add(undefined, callable(onDispose, 'onDispose'), isAsync);
      }

      move() {
        const resources = pending(takeResources(this), 'move');
        const moved = new Stack();
        moved.#resources = resources;
        return moved;
      }
    };

    const methods = {
      dispose() {
        const resources = takeResources(this);
        resources?.advance();
        resources?.finish();
      },
      async disposeAsync() {
        const resources = takeResources(this);
        while (resources?.advance()) {
          try {
            // Observable: the standard awaits.
            await resources.pending;
          } catch (error) {
            resources.fail(error);
          }
        }
        resources?.finish();
      },
    };
    const dispose = isAsync ? methods.disposeAsync : methods.dispose;
    define(Stack.prototype, dispose.name, dispose);
    define(Stack.prototype, isAsync ? Symbol.asyncDispose : Symbol.dispose, dispose);
    define(Stack.prototype, Symbol.toStringTag, name, false);
    return define(Stack, 'name', name, false);
  }

  /** @param {any} iterator */
  const returnMethod = (iterator) => {
    const method = iterator.return ?? undefined;
    return method === undefined ? method : callable(method, 'return');
  };

  return {
    resources: () => new Resources(),
    AsyncDisposableStack: makeStack('AsyncDisposableStack', true),
    DisposableStack: makeStack('DisposableStack', false),
    SuppressedError,

    '[Symbol.dispose]'() {
      const method = returnMethod(this);
      if (method) call(this, method);
    },

    async '[Symbol.asyncDispose]'() {
      const method = returnMethod(this);
      // Observable: the standard awaits.
      if (method) await call(this, method);
    },
  };
};
