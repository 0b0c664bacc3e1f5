// https://streams.spec.whatwg.org/#readable-stream-from-iterable

/** @param {Api} api */
(api) => {
  'use strict';
  const { attempt, countTo, isObject, nothing, resolved } = api.streamTools;

  /** @param {any} result @param {string} source */
  function requireObject(result, source) {
    if (!isObject(result)) throw new TypeError(`${source} must give an object`);
    return result;
  }

  /** Node adapts an iterator that is not async with a generator, which shows in the order. @param {any} iterator */
  async function* adapt(iterator) {
    return yield* { [Symbol.iterator]: () => iterator };
  }

  /** https://tc39.es/ecma262/#sec-getiterator @param {any} iterable */
  function openAsync(iterable) {
    const asyncOpener = iterable?.[Symbol.asyncIterator];
    const open = asyncOpener ?? iterable?.[Symbol.iterator];
    if (typeof open !== 'function') throw new TypeError('The value must be iterable');
    const iterator = requireObject(Reflect.apply(open, iterable, []), 'The iterator method');
    return open === asyncOpener ? iterator : adapt(iterator);
  }

  /** @type {Api['streamFromIterable']} */
  function streamFromIterable(iterable) {
    const iterator = openAsync(iterable);
    const { next } = iterator;

    /** @param {ReadableControllerState} controller */
    const step = (controller) =>
      promiseThen(Promise.resolve(Reflect.apply(next, iterator, [])), (result) => {
        if (requireObject(result, 'iterator.next()').done) controller._close();
        else controller._enqueue(result.value);
      });

    /** @param {unknown} reason */
    function stop(reason) {
      const method = iterator.return;
      if (method === undefined || method === null) return resolved();
      const stopping = Promise.resolve(Reflect.apply(method, iterator, [reason]));
      return promiseThen(stopping, (result) => {
        requireObject(result, 'iterator.return()');
      });
    }

    return api.createReadableStream(
      {
        start: nothing,
        pull: (controller) => attempt(() => step(controller)),
        cancel: (reason) => attempt(() => stop(reason)),
      },
      countTo(0),
    );
  }

  return { streamFromIterable };
};
