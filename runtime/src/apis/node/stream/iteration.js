// From a readable stream to an async iterator, and back.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#streams-compatibility-with-async-generators-and-async-iterators
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { requireChunk, wrongType } = api.nodeErrors;

  /** @param {any} value */
  const isIterable = (value) => typeof (value?.[Symbol.asyncIterator] ?? value?.[Symbol.iterator]) === 'function';

  // Observable: Node's streams await too.
  /** @param {Loose} stream @param {boolean} destroysOnReturn */
  async function* chunksOf(stream, destroysOnReturn) {
    /** Null once the stream has ended well. @type {unknown} */
    let outcome;
    let wake = () => {};
    const announce = () => wake();
    stream.on('readable', announce);
    const stopWatching = api.streamEnds.finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
      outcome = error || null;
      wake();
    });
    try {
      while (true) {
        const chunk = stream.destroyed ? null : stream.read();
        if (chunk !== null) yield chunk;
        else if (outcome) throw outcome;
        else if (outcome === null) return;
        else await new Promise((resolve) => (wake = () => resolve(undefined)));
      }
    } catch (error) {
      outcome = api.streamLifetime.joinErrors(outcome, error);
      throw outcome;
    } finally {
      const destroys = (outcome || destroysOnReturn) && (outcome === undefined || stream._readableState.autoDestroy);
      if (destroys) api.streamEnds.tearDown(stream, null);
      else {
        stream.off('readable', announce);
        stopWatching();
      }
    }
  }

  /** @param {Loose} stream @param {boolean} destroysOnReturn */
  const iterate = (stream, destroysOnReturn) => Object.assign(chunksOf(stream, destroysOnReturn), { stream });

  // Observable: Node drives the script's own iterator, and awaits what it gives.
  /** @param {LooseClass} Kind @param {any} iterable @param {Loose} [options] */
  function readableFrom(Kind, iterable, options) {
    if (typeof iterable === 'string' || iterable instanceof api.Buffer) {
      /** @this {Loose} */
      const read = function () {
        this.push(iterable);
        this.push(null);
      };
      return new Kind({ objectMode: true, ...options, read });
    }
    if (!isIterable(iterable)) throw wrongType('iterable', 'an instance of Iterable', iterable);
    const isAsync = Boolean(iterable[Symbol.asyncIterator]);
    const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
    const stream = new Kind({ objectMode: true, highWaterMark: 1, ...options });
    let isPumping = false;

    /** @returns {Promise<void>} */
    async function pump() {
      isPumping = true;
      try {
        for (let hasRoom = true; hasRoom;) {
          const { value, done } = isAsync ? await iterator.next() : iterator.next();
          if (done) return void stream.push(null);
          const chunk = typeof value?.then === 'function' && !isAsync ? await value : value;
          if (chunk === null) requireChunk(chunk);
          hasRoom = stream.push(chunk);
        }
        isPumping = false;
      } catch (error) {
        stream.destroy(error);
      }
    }

    /** @param {unknown} error */
    async function close(error) {
      if (error !== null && error !== undefined && typeof iterator.throw === 'function') {
        const { value, done } = await iterator.throw(error);
        await value;
        if (done) return;
      }
      if (typeof iterator.return === 'function') await (await iterator.return()).value;
    }

    stream._read = () => isPumping || pump();
    stream._destroy = (/** @type {unknown} */ error, /** @type {AnyFunction} */ done) =>
      promiseThen(
        close(error),
        () => nextTick(done, error),
        (other) => nextTick(done, other || error),
      );
    return stream;
  }

  return { streamIteration: { isIterable, iterate, readableFrom } };
};
