// Duplexes that are made of other things.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#streamduplexfromsrc
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { aborted, coded, unsupported, wrongType, wrongValue } = api.nodeErrors;
  const { Duplex } = api.nodeDuplexes;
  const { finished, hasReadableSide, hasWritableSide, isReadable, isStream, isWebStream, isWritable } = api.streamEnds;
  const { tearDown } = api.streamEnds;
  const { isIterable, readableFrom } = api.streamIteration;

  /** What is written to the duplex goes to `sink`, and `_final` waits for the `finish` of `last`. */
  function forwardWrites(/** @type {Loose} */ duplex, /** @type {Loose} */ sink, /** @type {Loose} */ last) {
    /** @type {Record<string, AnyFunction | undefined>} */
    const waiting = {};
    duplex._write = (/** @type {unknown} */ chunk, /** @type {string} */ encoding, /** @type {AnyFunction} */ done) =>
      sink.write(chunk, encoding) ? done() : (waiting.drain = done);
    duplex._final = (/** @type {AnyFunction} */ done) => {
      sink.end();
      waiting.finish = done;
    };
    /** @param {string} type */
    const answer = (type) => () => {
      const done = waiting[type];
      waiting[type] = undefined;
      done?.();
    };
    sink.on('drain', answer('drain'));
    if (last === sink) sink.on('finish', answer('finish'));
    else finished(last, answer('finish'));
  }

  /** @param {Loose} duplex @param {Loose} source */
  function forwardReads(duplex, source) {
    let isStarved = false;
    duplex._read = () => {
      isStarved = false;
      for (let chunk; (chunk = source.read()) !== null;) if (!duplex.push(chunk)) return;
      isStarved = true;
    };
    source.on('readable', () => isStarved && duplex._read());
    source.on('end', () => duplex.push(null));
  }

  /** @param {Loose | undefined} sink @param {Loose | undefined} source */
  const duplexFor = (sink, source) =>
    new Duplex({
      readable: Boolean(isReadable(source)),
      readableObjectMode: Boolean(source?.readableObjectMode),
      writable: Boolean(isWritable(sink)),
      writableObjectMode: Boolean(sink?.writableObjectMode),
    });

  /** @param {Loose | undefined} sink @param {Loose | undefined} source */
  function join(sink, source) {
    const duplex = duplexFor(sink, source);
    const open = new Set([duplex.writable && 'sink', duplex.readable && 'source'].filter(Boolean));
    /** @type {AnyFunction | undefined} */
    let whenClosed;
    /** @param {string} part @param {Loose} [other] */
    const ended = (part, other) => (/** @type {unknown} */ error) => {
      open.delete(part);
      if (error) tearDown(other, error);
      if (whenClosed) whenClosed(error);
      else if (error) duplex.destroy(error);
    };
    if (open.has('sink')) {
      finished(sink, ended('sink', source));
      forwardWrites(duplex, sink, sink);
    }
    if (open.has('source')) {
      finished(source, ended('source', source));
      forwardReads(duplex, source);
    }
    duplex._destroy = (/** @type {unknown} */ error, /** @type {AnyFunction} */ done) => {
      if (!open.size) return done(error);
      whenClosed = done;
      const reason = error || aborted();
      return [sink, source].forEach((it) => tearDown(it, reason));
    };
    return duplex;
  }

  // Observable: Node feeds the function from an async generator, and awaits its result.
  /** @param {AnyFunction} call */
  function fromFunction(call) {
    const controller = new api.AbortController();
    const { signal } = controller;
    /** @type {PromiseWithResolvers<{chunk?: unknown, isEnd?: boolean, done: AnyFunction}>} */
    let handOver = Promise.withResolvers();
    async function* written() {
      while (true) {
        const { chunk, isEnd, done } = await handOver.promise;
        nextTick(done);
        if (isEnd) return;
        if (signal.aborted) throw aborted(signal);
        handOver = Promise.withResolvers();
        yield chunk;
      }
    }
    const result = call(written(), { signal });
    if (isStream(result)) return result;
    const sink = {
      objectMode: true,
      write: (/** @type {unknown} */ chunk, /** @type {string} */ _, /** @type {AnyFunction} */ done) =>
        handOver.resolve({ chunk, done }),
      final: (/** @type {AnyFunction} */ done) => handOver.resolve({ isEnd: true, done }),
      destroy(/** @type {unknown} */ error, /** @type {AnyFunction} */ done) {
        controller.abort();
        done(error);
      },
    };
    if (isIterable(result)) return readableFrom(Duplex, result, sink);
    if (typeof result?.then !== 'function') {
      throw coded(
        TypeError,
        'ERR_INVALID_RETURN_VALUE',
        'Expected Iterable, AsyncIterable or AsyncFunction to be returned',
      );
    }
    const outcome = Promise.resolve(result).then(
      () => {},
      (/** @type {unknown} */ error) => tearDown(duplex, error),
    );
    const final = (/** @type {AnyFunction} */ done) =>
      sink.final(() => promiseThen(outcome, () => nextTick(done, null)));
    const duplex = new Duplex({ ...sink, readable: false, final });
    return duplex;
  }

  /** @param {any} body @returns {Loose} */
  function duplexFrom(body) {
    if (hasReadableSide(body) && hasWritableSide(body) && body._readableState) return body;
    if (isStream(body)) return join(hasWritableSide(body) ? body : undefined, hasReadableSide(body) ? body : undefined);
    if (api.kindOf(body) === 'ReadableStream') return join(undefined, api.NodeReadable.fromWeb(body));
    if (api.kindOf(body) === 'WritableStream') return join(api.NodeWritable.fromWeb(body), undefined);
    if (typeof body === 'function') return fromFunction(body);
    if (api.is(body, 'Blob')) return duplexFrom(promiseThen(body.arrayBuffer()));
    if (isIterable(body)) return readableFrom(Duplex, body, { writable: false });
    if (isWebStream(body?.readable) && isWebStream(body.writable)) return Duplex.fromWeb(body);
    if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
      const part = (/** @type {unknown} */ it) => (!it || isStream(it) ? it : duplexFrom(it));
      return join(part(body.writable), part(body.readable));
    }
    // Observable: as in Node, it may be any thenable.
    if (typeof body?.then === 'function') {
      const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
      const give = (/** @type {unknown} */ value) => [value ?? null, null].forEach((it) => duplex.push(it));
      body.then(give, (/** @type {unknown} */ error) => tearDown(duplex, error));
      return duplex;
    }
    throw wrongType('body', 'an instance of Blob, Stream, Iterable, AsyncIterable, Function, or Promise', body);
  }

  /** https://nodejs.org/docs/latest-v20.x/api/stream.html#streamcomposestreams @param {any[]} given */
  function compose(...given) {
    if (!given.length) throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "streams" argument must be specified');
    if (given.length === 1) return duplexFrom(given[0]);
    if (given.some(isWebStream)) throw unsupported('a way to compose web streams. Convert them with `fromWeb`');
    const last = given.length - 1;
    const stages = given.map((it, at) => (typeof it === 'function' && (at === 0 || at === last) ? duplexFrom(it) : it));
    stages.forEach((stage, at) => {
      if (!isStream(stage)) return;
      if (at < last && !isReadable(stage)) throw wrongValue(`streams[${at}]`, given[at], 'must be readable');
      if (at > 0 && !isWritable(stage)) throw wrongValue(`streams[${at}]`, given[at], 'must be writable');
    });
    /** @type {AnyFunction | undefined} */
    let whenClosed;
    let isOver = false;
    const tail = api.streamPipeline.pipeline(stages, (/** @type {unknown} */ error) => {
      isOver = true;
      if (whenClosed) whenClosed(error);
      else if (error || (!duplex.readable && !duplex.writable)) duplex.destroy(error);
    });
    const duplex = duplexFor(stages[0], tail);
    if (duplex.writable) forwardWrites(duplex, stages[0], tail);
    if (duplex.readable) forwardReads(duplex, tail);
    duplex._destroy = (/** @type {unknown} */ error, /** @type {AnyFunction} */ done) => {
      if (isOver) return done(error);
      whenClosed = (other) => done(error || other);
      return tearDown(tail, error || aborted());
    };
    return duplex;
  }

  return { streamComposing: { compose, duplexFrom } };
};
