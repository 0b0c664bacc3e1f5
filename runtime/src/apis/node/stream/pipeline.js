// https://nodejs.org/docs/latest-v20.x/api/stream.html#streampipelinesource-transforms-destination-callback
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { aborted, coded, requireFunction, requireSignal, wrongType } = api.nodeErrors;
  const { finished, hasReadableSide, isRead, isReadable, isStream, isWebStream, tearDown } = api.streamEnds;
  const { isIterable } = api.streamIteration;
  const { joinErrors, streamError } = api.streamLifetime;
  const isPremature = (/** @type {any} */ error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';
  const SOURCES = 'an instance of Readable, Iterable, AsyncIterable, ReadableStream, or TransformStream';

  /** @param {string} wanted @param {string} name @param {any} value */
  function wrongResult(wanted, name, value) {
    const got = value?.constructor?.name ? `an instance of ${value.constructor.name}` : `${value}`;
    const message = `Expected ${wanted} to be returned from the "${name}" function but got ${got}.`;
    return coded(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  }

  // Observable: Node awaits the script's iterable, and each drain.
  /** @param {any} iterable @param {Loose} sink @param {boolean} endsIt @param {AnyFunction} done */
  async function pump(iterable, sink, endsIt, done) {
    /** @type {unknown} */
    let failure;
    /** @type {(() => void) | undefined} */
    let wake;
    /** @param {unknown} [error] */
    function changed(error) {
      failure = error || failure;
      wake?.();
    }
    const change = () =>
      new Promise((resolve, reject) => {
        wake = () => (failure ? reject(failure) : resolve(undefined));
        if (failure) wake();
      });
    sink.on('drain', changed);
    const stopWatching = finished(sink, { readable: false }, changed);
    try {
      if (sink.writableNeedDrain) await change();
      for await (const chunk of iterable) if (!sink.write(chunk)) await change();
      if (endsIt) {
        sink.end();
        await change();
      }
      done();
    } catch (error) {
      done(joinErrors(failure, error));
    } finally {
      stopWatching();
      sink.off('drain', changed);
    }
  }

  // Observable: Node awaits the script's iterable, and the writer.
  /** @param {any} iterable @param {WritableStream} sink @param {boolean} endsIt @param {AnyFunction} done */
  async function pumpToWeb(iterable, sink, endsIt, done) {
    const writer = sink.getWriter();
    try {
      for await (const chunk of iterable) {
        await writer.ready;
        writer.write(chunk).catch(() => {});
      }
      await writer.ready;
      if (endsIt) await writer.close();
      done();
    } catch (error) {
      await writer.abort(error).then(() => done(error), done);
    }
  }

  class Pipeline {
    /** @type {any} */
    #error;
    /** @type {unknown} */
    #value;
    /** How many ends are still to be told of. As in Node 20, an error counts as one too. */
    #open = 0;
    /** @type {((error: unknown) => void)[]} */
    #teardowns = [];
    /** The listeners of a last stream that can be read, which must not swallow its later errors. */
    #cleanups = /** @type {AnyFunction[]} */ ([]);
    #controller = new api.AbortController();
    #callback;
    #stopListening;

    /** @param {AnyFunction} callback @param {AbortSignal} [signal] */
    constructor(callback, signal) {
      this.#callback = callback;
      const abort = () => this.#note(aborted(signal), false);
      if (signal?.aborted) api.queueMicrotask(abort);
      else this.#stopListening = signal && api.listenForAbort(signal, abort);
    }

    /** @param {unknown} error @param {boolean} isLast */
    #note(error, isLast) {
      if (error && (!this.#error || isPremature(this.#error))) this.#error = error;
      if (!this.#error && !isLast) return;
      while (this.#teardowns.length) this.#teardowns.shift()(this.#error);
      this.#stopListening?.();
      this.#controller.abort();
      if (!isLast) return;
      if (!this.#error) this.#cleanups.forEach((cleanup) => cleanup());
      const callback = this.#callback;
      this.#callback = () => {};
      nextTick(callback, this.#error, this.#value);
    }

    #done = (/** @type {unknown} */ error = undefined) => this.#note(error, --this.#open === 0);

    /** Returns the last stream. @param {any[]} stages @param {boolean} endsLast */
    run(stages, endsLast) {
      return stages.reduce((output, stage, index) => {
        const [isFirst, isLast] = [index === 0, index === stages.length - 1];
        const endsIt = !isLast || endsLast;
        if (isStream(stage)) this.#watch(stage, { isFirst, isLast, endsIt });
        if (isFirst) return this.#sourceOf(stage);
        const input = api.kindOf(output) === 'TransformStream' ? output.readable : output;
        if (typeof stage === 'function') return this.#call(stage, input, isLast ? -1 : index);
        if (!isStream(stage) && !isWebStream(stage)) return api.nodeDuplexes.Duplex.from(stage);
        if (isStream(stage) && hasReadableSide(input)) this.#pipe(input, stage, endsIt, isLast);
        else if (!isIterable(input)) throw wrongType('val', SOURCES, input);
        else {
          this.#open++;
          if (isStream(stage)) pump(input, stage, endsIt, this.#done);
          else pumpToWeb(input, stage.writable ?? stage, endsIt, this.#done);
        }
        return stage;
      }, undefined);
    }

    /** @param {any} stage */
    #sourceOf(stage) {
      if (typeof stage !== 'function') {
        const isUsable = isIterable(stage) || hasReadableSide(stage) || api.kindOf(stage) === 'TransformStream';
        return isUsable ? stage : api.nodeDuplexes.Duplex.from(stage);
      }
      const source = stage({ signal: this.#controller.signal });
      if (!isIterable(source)) throw wrongResult('Iterable, AsyncIterable or Stream', 'source', source);
      return source;
    }

    /** @param {Loose} stream @param {Record<string, boolean>} place */
    #watch(stream, { isFirst, isLast, endsIt }) {
      const cleanups = isLast && isReadable(stream) ? this.#cleanups : [];
      if (endsIt) {
        let isOver = false;
        stream.on('close', () => (isOver = true));
        const sides = { readable: !isLast, writable: !isFirst };
        cleanups.push(finished(stream, sides, (/** @type {unknown} */ error) => (isOver = !error)));
        this.#teardowns.push(
          (error) => isOver || tearDown(stream, error || streamError('ERR_STREAM_DESTROYED', 'pipe')),
        );
      }
      const failed = (/** @type {any} */ error) =>
        error && error.name !== 'AbortError' && !isPremature(error) && this.#done(error);
      stream.on('error', failed);
      cleanups.push(() => stream.removeListener('error', failed));
    }

    /** @param {AnyFunction} stage @param {any} input @param {number} index It is negative for the last stage. */
    #call(stage, input, index) {
      if (!isIterable(input)) throw wrongType('val', 'an instance of Readable, Iterable, or AsyncIterable', input);
      const result = stage(input, { signal: this.#controller.signal });
      const isAsyncIterable = typeof result?.[Symbol.asyncIterator] === 'function';
      if (index >= 0 && !isAsyncIterable) throw wrongResult('AsyncIterable', `transform[${index - 1}]`, result);
      if (index >= 0) return result;

      const output = new api.nodeDuplexes.PassThrough({ objectMode: true });
      this.#open++;
      // Observable: as in Node, the function may return any thenable.
      if (typeof result?.then === 'function') {
        output.on('error', () => {});
        const succeed = (/** @type {unknown} */ value) => {
          this.#value = value;
          if (value !== null && value !== undefined) output.write(value);
          output.end();
          this.#done();
        };
        result.then(succeed, (/** @type {unknown} */ error) => {
          output.destroy(error);
          this.#done(error);
        });
      } else if (isAsyncIterable) pump(result, output, true, this.#done);
      else throw wrongResult('AsyncIterable or Promise', 'destination', result);
      this.#watch(output, { isFirst: false, isLast: true, endsIt: true });
      return output;
    }

    /** @param {Loose} source @param {Loose} sink @param {boolean} endsIt @param {boolean} isLast */
    #pipe(source, sink, endsIt, isLast) {
      let hasEnded = false;
      const end = () => {
        hasEnded = true;
        sink.end();
      };
      this.#open += 2;
      sink.on('close', () => hasEnded || this.#done(streamError('ERR_STREAM_PREMATURE_CLOSE')));
      source.pipe(sink, { end: false });
      if (!endsIt) this.#done();
      else if (isRead(source)) nextTick(end);
      else source.once('end', end);
      finished(source, { readable: true, writable: false }, (/** @type {unknown} */ error) => {
        const state = source._readableState;
        // It has closed with data that is still to be read.
        if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted) {
          source.once('end', this.#done).once('error', this.#done);
        } else this.#done(error);
      });
      const cleanup = finished(sink, { readable: false, writable: true }, this.#done);
      if (isLast && isReadable(sink)) this.#cleanups.push(cleanup);
    }
  }

  /** @param {any[]} given @param {AnyFunction} callback @param {Loose} [options] */
  function start(given, callback, options) {
    const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
    if (stages.length < 2) throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "streams" argument must be specified');
    requireSignal('options.signal', options?.signal);
    return new Pipeline(callback, options?.signal).run(stages, options?.end !== false);
  }

  /** @param {any[]} args */
  function pipeline(...args) {
    requireFunction('streams[stream.length - 1]', args.at(-1));
    return start(args.slice(0, -1), args.at(-1));
  }

  /** @param {any[]} args */
  function promisePipeline(...args) {
    const last = args.at(-1);
    const hasOptions = typeof last === 'object' && last && !isStream(last) && !isIterable(last) && !isWebStream(last);
    return new Promise((resolve, reject) => {
      const options = hasOptions ? args.pop() : undefined;
      start(args, (error, value) => (error ? reject(error) : resolve(value)), options);
    });
  }

  return { streamPipeline: { pipeline, promisePipeline } };
};
