// https://nodejs.org/docs/latest-v20.x/api/diagnostics_channel.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { requireFunction, unsupported, wrongType } = api.nodeErrors;
  const STAGES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  /** Node itself publishes on these, and jsloop does not. */
  const OF_NODE = /^(tracing:)?(child_process$|worker_threads$|(console|http|module|net|udp)\.)/;
  /** @type {Map<string | symbol, Channel>} */
  const channels = new Map();

  /** What a subscriber throws must not reach the publisher. @param {() => unknown} steps */
  function shielded(steps) {
    try {
      return steps();
    } catch (error) {
      return api.nextTick(() => {
        throw error;
      });
    }
  }

  class Channel {
    /** @type {AnyFunction[]} */
    #subscribers = [];
    /** @type {Map<Loose, AnyFunction>} */
    #stores = new Map();

    /** @param {string | symbol} name */
    constructor(name) {
      this.name = name;
    }

    get hasSubscribers() {
      return this.#subscribers.length + this.#stores.size > 0;
    }

    #requirePublisher() {
      if (OF_NODE.test(String(this.name))) throw unsupported(`the diagnostics channel ${String(this.name)}`);
    }

    /** @param {AnyFunction} subscriber */
    subscribe(subscriber) {
      requireFunction('subscription', subscriber);
      this.#requirePublisher();
      this.#subscribers = [...this.#subscribers, subscriber];
    }

    /** @param {AnyFunction} subscriber */
    unsubscribe(subscriber) {
      const index = this.#subscribers.indexOf(subscriber);
      if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
      return index >= 0;
    }

    /** @param {Loose} storage */
    bindStore(storage, transform = (/** @type {unknown} */ data) => data) {
      this.#requirePublisher();
      this.#stores.set(storage, transform);
    }

    /** @param {Loose} storage */
    unbindStore(storage) {
      return this.#stores.delete(storage);
    }

    /** @param {unknown} data */
    publish(data) {
      this.#subscribers.forEach((subscriber) => shielded(() => subscriber(data, this.name)));
    }

    /** @param {unknown} data @param {AnyFunction} call @param {unknown} [self] @param {unknown[]} args */
    runStores(data, call, self, ...args) {
      const innermost = () => {
        this.publish(data);
        return Reflect.apply(call, self, args);
      };
      /** @param {() => unknown} inner @param {[Loose, AnyFunction]} binding */
      const wrap =
        (inner, [storage, transform]) =>
        () =>
          storage.run(
            shielded(() => transform(data)),
            inner,
          );
      return [...this.#stores].reduce(wrap, innermost)();
    }
  }

  /** @param {string | symbol} name */
  function channel(name) {
    if (typeof name !== 'string' && typeof name !== 'symbol') throw wrongType('channel', 'string or symbol', name);
    if (!channels.has(name)) channels.set(name, new Channel(name));
    return channels.get(name);
  }

  /** Publishes the start and the end of a call, and its failure. */
  function trace(/** @type {Loose} */ tracing, /** @type {Loose} */ context, /** @type {() => unknown} */ call) {
    return tracing.start.runStores(context, () => {
      try {
        return call();
      } catch (error) {
        tracing.error.publish(Object.assign(context, { error }));
        throw error;
      } finally {
        tracing.end.publish(context);
      }
    });
  }

  /** @param {string | Loose} given */
  function tracingChannel(given) {
    const stages = STAGES.map((stage) => [
      stage,
      typeof given === 'string' ? channel(`tracing:${given}:${stage}`) : given[stage],
    ]);
    /** @type {Loose} */
    const tracing = {
      ...Object.fromEntries(stages),
      get hasSubscribers() {
        return STAGES.some((stage) => tracing[stage].hasSubscribers);
      },
      subscribe: (/** @type {Loose} */ all) => STAGES.forEach((it) => all[it] && tracing[it].subscribe(all[it])),
      unsubscribe: (/** @type {Loose} */ all) =>
        !STAGES.map((it) => !all[it] || tracing[it].unsubscribe(all[it])).includes(false),

      /** @param {AnyFunction} call @param {Loose} context @param {unknown} [self] @param {unknown[]} args */
      traceSync(call, context = {}, self = undefined, ...args) {
        if (!tracing.hasSubscribers) return Reflect.apply(call, self, args);
        return trace(tracing, context, () => (context.result = Reflect.apply(call, self, args)));
      },

      /** @param {AnyFunction} call @param {Loose} context @param {unknown} [self] @param {unknown[]} args */
      tracePromise(call, context = {}, self = undefined, ...args) {
        if (!tracing.hasSubscribers) return Reflect.apply(call, self, args);
        const settled = () => [tracing.asyncStart, tracing.asyncEnd].forEach((it) => it.publish(context));
        const succeed = (/** @type {unknown} */ result) => {
          context.result = result;
          settled();
          return result;
        };
        const fail = (/** @type {unknown} */ error) => {
          tracing.error.publish(Object.assign(context, { error }));
          settled();
          return Promise.reject(error);
        };
        return trace(tracing, context, () =>
          promiseThen(Promise.resolve(Reflect.apply(call, self, args)), succeed, fail),
        );
      },

      traceCallback() {
        throw unsupported('`traceCallback` of a tracing channel');
      },
    };
    return tracing;
  }

  return {
    nodeDiagnostics: {
      Channel,
      channel,
      hasSubscribers: (/** @type {string} */ name) => Boolean(channels.get(name)?.hasSubscribers),
      subscribe: (/** @type {string} */ name, /** @type {AnyFunction} */ subscriber) =>
        channel(name).subscribe(subscriber),
      tracingChannel,
      unsubscribe: (/** @type {string} */ name, /** @type {AnyFunction} */ subscriber) =>
        channel(name).unsubscribe(subscriber),
    },
  };
};
