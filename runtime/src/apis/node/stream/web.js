// Between Node's streams and the web's.
// https://nodejs.org/docs/latest-v20.x/api/stream.html#streamreadablefromwebreadablestream-options
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick } = api;
  const { aborted, wrongType } = api.nodeErrors;
  const { finished, hasReadableSide, hasWritableSide, isReadable, isWritable, tearDown } = api.streamEnds;
  const nothing = () => {};
  const asAbort = (/** @type {any} */ error) => (error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? aborted() : error);

  /** @param {any} stream @param {'ReadableStream' | 'WritableStream'} kind */
  function requireWeb(stream, kind) {
    const name = kind === 'ReadableStream' ? 'readableStream' : 'writableStream';
    if (api.kindOf(stream) !== kind) throw wrongType(name, `an instance of ${kind}`, stream);
    return stream;
  }

  /** Makes one of Node's streams that reads from one of the web's, writes to one, or does both. */
  function fromWeb(/** @type {LooseClass} */ Kind, /** @type {Loose} */ { readable, writable }, options = {}) {
    const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
    const open = new Set([reader, writer].filter(Boolean));
    const failed = (/** @type {unknown} */ error) => tearDown(stream, error);
    const stream = new Kind({
      ...(reader && writer && { allowHalfOpen: false }),
      ...options,
      read: () => promiseThen(reader.read(), ({ done, value }) => stream.push(done ? null : value), failed),
      write: (/** @type {unknown} */ chunk, /** @type {string} */ _, /** @type {AnyFunction} */ done) =>
        promiseThen(writer.ready, () => promiseThen(writer.write(chunk), () => done(), done), done),
      final: (/** @type {AnyFunction} */ done) =>
        open.has(writer) ? promiseThen(writer.close(), () => done(), done) : done(),
      destroy(/** @type {unknown} */ error, /** @type {AnyFunction} */ done) {
        const stop = (/** @type {Loose} */ it) =>
          it === reader ? it.cancel(error) : error ? it.abort(error) : it.close();
        const stopping = [...open].map(stop);
        const stopped = () => stopping.pop() && !stopping.length && nextTick(done, error);
        if (stopping.length) stopping.forEach((it) => promiseThen(it, stopped, stopped));
        else done(error);
      },
    });
    for (const part of open)
      promiseThen(
        part.closed,
        () => open.delete(part),
        (error) => open.delete(part) && failed(error),
      );
    return stream;
  }

  /** @param {Loose} stream @param {Loose} [options] */
  function readableToWeb(stream, options) {
    if (!hasReadableSide(stream)) throw wrongType('streamReadable', 'an instance of stream.Readable', stream);
    const { readableHighWaterMark: highWaterMark, readableObjectMode: isOfObjects } = stream;
    let isCanceled = false;
    /** @param {ReadableStreamDefaultController} controller */
    function start(controller) {
      if (!isReadable(stream)) return controller.close();
      stream.pause().on('error', nothing);
      finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
        if (error) controller.error(asAbort(error));
        else if (!isCanceled) controller.close();
      });
      return void stream.on('data', (/** @type {any} */ chunk) => {
        if (isCanceled) return;
        controller.enqueue(!isOfObjects && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    }
    /** @param {unknown} reason */
    function cancel(reason) {
      isCanceled = true;
      tearDown(stream, reason);
    }
    return new api.ReadableStream(
      { start, cancel, pull: () => void stream.resume() },
      options?.strategy ?? { highWaterMark },
    );
  }

  /** @param {Loose} stream */
  function writableToWeb(stream) {
    if (!hasWritableSide(stream)) throw wrongType('streamWritable', 'an instance of stream.Writable', stream);
    /** For room, or for the end. @type {PromiseWithResolvers<void> | undefined} */
    let wait;
    const change = () => (wait = Promise.withResolvers()).promise;
    /** @param {WritableStreamDefaultController} controller */
    function start(controller) {
      stream.on('error', nothing).on('drain', () => wait?.resolve());
      finished(stream, { readable: false }, (/** @type {unknown} */ error) => {
        if (!error && wait && stream.writableEnded) return wait.resolve();
        const reason = asAbort(error) ?? aborted();
        wait?.reject(reason);
        return controller.error(reason);
      });
    }
    const sink = {
      start,
      write: (/** @type {unknown} */ chunk) => (stream.write(chunk) ? undefined : change()),
      abort: (/** @type {unknown} */ reason) => tearDown(stream, reason),
      close() {
        if (!isWritable(stream)) return undefined;
        stream.end();
        return change();
      },
    };
    return new api.WritableStream(sink, { highWaterMark: stream.writableHighWaterMark });
  }

  /** @type {Record<string, (stream: any, options?: Loose) => unknown>} */
  const streamAdapters = {
    readableToWeb,
    writableToWeb,
    readableFromWeb: (it, options) =>
      fromWeb(api.NodeReadable, { readable: requireWeb(it, 'ReadableStream') }, options),
    writableFromWeb: (it, options) =>
      fromWeb(api.NodeWritable, { writable: requireWeb(it, 'WritableStream') }, options),
    duplexFromWeb(pair, options) {
      requireWeb(pair?.readable, 'ReadableStream');
      requireWeb(pair.writable, 'WritableStream');
      return fromWeb(api.nodeDuplexes.Duplex, pair, options);
    },
  };
  return { streamAdapters };
};
