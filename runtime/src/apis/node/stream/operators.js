// The methods that treat a readable stream as a collection. Each takes the stream first.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#readablemapfn-options
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { aborted, coded, outOfRange, requireInteger, requireSignal, requireType, wrongType } = api.nodeErrors;
  const [SKIPPED, END] = [Symbol('skipped'), Symbol('end')];

  /** @param {Loose} [options] @returns {AbortSignal | undefined} */
  function signalOf(options) {
    requireType('options', 'object', options ?? {});
    requireSignal('options.signal', options?.signal ?? undefined);
    return options?.signal ?? undefined;
  }
  /** @param {AbortSignal} [signal] */
  function throwIfAborted(signal) {
    if (signal?.aborted) throw aborted(signal);
  }
  /** @param {unknown} call */
  function requireCallback(call, name = 'fn') {
    if (typeof call !== 'function') throw wrongType(name, 'function or an instance of AsyncFunction', call);
  }
  /** @param {unknown} given */
  function countOf(given) {
    if (Number(given) < 0) throw outOfRange('number', '>= 0', Number(given));
    return Number(given) || 0;
  }

  /** What one side of a queue waits on until the other has moved. */
  class Gate {
    /** @type {AnyFunction | undefined} */
    #open;

    wait() {
      return new Promise((resolve) => (this.#open = resolve));
    }

    open() {
      this.#open?.();
    }
  }

  // Observable: Node awaits the stream, and what the function gives.
  /** @param {any} stream @param {AnyFunction} call @param {number[]} limits @param {AbortSignal} [given] */
  async function* mapping(stream, call, [mostRunning, mostQueued], given) {
    const signal = api.newSignal(given);
    const [queue, producer, consumer] = [/** @type {unknown[]} */ ([]), new Gate(), new Gate()];
    let [running, isOver] = [0, false];
    const hasRoom = () => running < mostRunning && queue.length < mostQueued;
    const letProduce = () => !isOver && hasRoom() && producer.open();
    function settled() {
      running--;
      letProduce();
    }
    const failed = () => (isOver = true);
    /** @param {Promise<unknown>} promise */
    function enqueue(promise) {
      running++;
      promiseThen(promise, settled, failed);
      queue.push(promise);
      consumer.open();
    }
    async function produce() {
      try {
        for await (const chunk of stream) {
          if (isOver) return;
          throwIfAborted(signal);
          const result = call(chunk, { signal });
          if (result === SKIPPED) continue;
          enqueue(Promise.resolve(result));
          if (!hasRoom()) await producer.wait();
        }
        queue.push(END);
      } catch (error) {
        enqueue(Promise.reject(error));
      } finally {
        isOver = true;
        consumer.open();
      }
    }
    produce();
    try {
      while (true) {
        while (queue.length) {
          const result = await queue[0];
          if (result === END) return;
          throwIfAborted(signal);
          if (result !== SKIPPED) yield result;
          queue.shift();
          letProduce();
        }
        await consumer.wait();
      }
    } finally {
      isOver = true;
      producer.open();
    }
  }

  /** @param {Loose} stream @param {AnyFunction} call @param {Loose} [options] */
  function map(stream, call, options) {
    requireCallback(call);
    const signal = signalOf(options);
    const concurrency = requireInteger('options.concurrency', Math.floor(options?.concurrency ?? 1), 1);
    const ahead = requireInteger('options.highWaterMark', Math.floor(options?.highWaterMark ?? concurrency - 1), 0);
    return mapping(stream, call, [concurrency, concurrency + ahead], signal);
  }

  // Observable: Node awaits the stream, and what the function gives.
  /** Each gives an async iterable. @type {Record<string, (stream: any, ...args: any[]) => any>} */
  const lazy = {
    map,
    filter(stream, call, options) {
      requireCallback(call);
      return map(stream, async (chunk, extra) => ((await call(chunk, extra)) ? chunk : SKIPPED), options);
    },
    flatMap(stream, call, options) {
      const lists = map(stream, call, options);
      return (async function* () {
        for await (const list of lists) yield* /** @type {any} */ (list);
      })();
    },
    drop(stream, count, options) {
      let [signal, left] = [signalOf(options), countOf(count)];
      return (async function* () {
        throwIfAborted(signal);
        for await (const chunk of stream) {
          throwIfAborted(signal);
          if (left-- <= 0) yield chunk;
        }
      })();
    },
    take(stream, count, options) {
      let [signal, left] = [signalOf(options), countOf(count)];
      return (async function* () {
        throwIfAborted(signal);
        for await (const chunk of stream) {
          throwIfAborted(signal);
          if (left-- > 0) yield chunk;
          if (left <= 0) return;
        }
      })();
    },
    asIndexedPairs() {
      throw api.nodeErrors.unsupported('`asIndexedPairs` of a readable stream');
    },
  };

  // Observable: as above.
  /** @type {Record<string, (stream: any, ...args: any[]) => any>} */
  const streamOperators = {
    async some(stream, call, options) {
      for await (const _ of lazy.filter(stream, call, options)) return true;
      return false;
    },
    async every(stream, call, options) {
      requireCallback(call);
      const fails = async (/** @type {unknown[]} */ ...args) => !(await call(...args));
      return !(await streamOperators.some(stream, fails, options));
    },
    async find(stream, call, options) {
      for await (const chunk of lazy.filter(stream, call, options)) return chunk;
      return undefined;
    },
    async forEach(stream, call, options) {
      requireCallback(call);
      for await (const _ of map(stream, async (chunk, extra) => (await call(chunk, extra), SKIPPED), options));
    },
    async reduce(stream, reducer, ...rest) {
      requireCallback(reducer, 'reducer');
      const given = signalOf(rest[1]);
      const signal = api.newSignal(given);
      let [hasTotal, total] = [rest.length > 0, rest[0]];
      throwIfAborted(given);
      for await (const chunk of stream) {
        throwIfAborted(given);
        total = hasTotal ? await reducer(total, chunk, { signal }) : chunk;
        hasTotal = true;
      }
      if (hasTotal) return total;
      throw coded(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
    },
    async toArray(stream, options) {
      const [signal, all] = [signalOf(options), /** @type {unknown[]} */ ([])];
      for await (const chunk of stream) {
        throwIfAborted(signal);
        all.push(chunk);
      }
      return all;
    },
    compose(stream, other, options) {
      const [signal, composed] = [signalOf(options), api.streamComposing.compose(stream, other)];
      return api.NodeReadable.from(signal ? api.streamLifetime.addAbortSignal(signal, composed) : composed);
    },
  };
  for (const [name, operate] of Object.entries(lazy)) {
    streamOperators[name] = (stream, ...args) => api.NodeReadable.from(operate(stream, ...args));
  }

  return { streamOperators };
};
