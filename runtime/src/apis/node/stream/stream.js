// https://nodejs.org/docs/latest-v20.x/api/stream.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { Stream } = api.nodeClasses;
  const { addAbortSignal, getDefaultHighWaterMark, setDefaultHighWaterMark } = api.streamLifetime;
  const { errorOf, finished, isDestroyed, isReadable, isStream, isWritable, promiseFinished, tearDown } =
    api.streamEnds;

  const pipeline = (/** @type {unknown[]} */ ...args) => api.streamPipeline.pipeline(...args);
  const promises = {
    finished: promiseFinished,
    pipeline: (/** @type {unknown[]} */ ...args) => api.streamPipeline.promisePipeline(...args),
  };
  for (const [name, call] of Object.entries({ finished, pipeline })) {
    Object.defineProperty(call, Symbol.for('nodejs.util.promisify.custom'), { value: Reflect.get(promises, name) });
  }

  Object.assign(Stream, api.nodeDuplexes, {
    Readable: api.NodeReadable,
    Stream,
    Writable: api.NodeWritable,
    addAbortSignal,
    destroy: tearDown,
    finished,
    getDefaultHighWaterMark,
    isDestroyed: (/** @type {any} */ stream) => (isStream(stream) ? isDestroyed(stream) : null),
    isDisturbed: (/** @type {any} */ stream) => Boolean(stream?.readableDidRead || stream?.readableAborted),
    isErrored: (/** @type {any} */ stream) => Boolean(stream && errorOf(stream)),
    isReadable,
    isWritable,
    pipeline,
    promises,
    setDefaultHighWaterMark,
  });
  return { nodeStream: api.lazily(Stream, { compose: () => api.streamComposing.compose }) };
};
