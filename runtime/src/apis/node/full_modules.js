// What Node 20 has beyond the basic modules. What a script may never use is compiled only when it is called.
/** @param {NodeApi} api */
(api) => {
  'use strict';

  /** @type {NodeInternal['lazily']} */
  function lazily(holder, makers) {
    for (const [name, make] of Object.entries(makers)) {
      /** @param {unknown} value */
      function set(value) {
        Object.defineProperty(holder, name, { value, writable: true });
        return value;
      }
      Object.defineProperty(holder, name, { get: () => set(make()), set, enumerable: true, configurable: true });
    }
    return holder;
  }

  /**
   * Has each name stand for that member of a file's export.
   * @param {Loose} module @param {string} names @param {() => Loose} from
   */
  const borrow = (module, names, from) =>
    lazily(module, Object.fromEntries(names.split(' ').map((it) => [it, () => from()[it]])));
  /** @param {string} name @param {Loose} module */
  function withPromises(name, module) {
    api.withRefusals(`${name}/promises`, module.promises);
    return module;
  }

  /** @type {Record<string, (basic: Loose) => unknown>} */
  const fullModules = {
    assert: () => api.nodeAssert,
    'assert/strict': () => api.nodeAssert.strict,
    async_hooks: () => borrow({}, 'AsyncLocalStorage AsyncResource', () => api.nodeAsyncHooks),
    buffer: (buffer) =>
      borrow(
        Object.assign(buffer, { constants: { MAX_LENGTH: 2 ** 32 }, kMaxLength: 2 ** 32 }),
        'Blob File atob btoa',
        () => api,
      ),
    child_process: () => api.nodeChildProcess,
    crypto: () => api.nodeCrypto,
    diagnostics_channel: () => api.nodeDiagnostics,
    dns: () => withPromises('dns', api.nodeDns),
    'dns/promises': () => api.nodeDns.promises,
    fs(fs) {
      fs.createReadStream = (/** @type {unknown[]} */ ...args) => new fs.ReadStream(...args);
      fs.createWriteStream = (/** @type {unknown[]} */ ...args) => new fs.WriteStream(...args);
      return borrow(withPromises('fs', fs), 'ReadStream WriteStream', () => api.nodeFsStreams);
    },
    http: () => api.nodeHttp,
    // Libraries for HTTP load these five whatever they are asked to do. Each function in them is refused.
    http2: () => ({ constants: {} }),
    https: () => ({}),
    punycode: () => ({}),
    tls: () => ({}),
    v8: () => ({}),
    module: (module) => ({
      ...module,
      builtinModules: api.namesOfBuiltIns(),
      isBuiltin: (/** @type {string} */ name) => Boolean(api.nodeResolver.builtInName(name)),
    }),
    os: () => api.nodeOs,
    perf_hooks(hooks) {
      borrow(hooks, 'createHistogram monitorEventLoopDelay', () => api.nodePerfHooks);
      return borrow(hooks, 'PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver', () => api);
    },
    querystring: () => api.nodeQueryString,
    readline: () => withPromises('readline', api.nodeReadline),
    'readline/promises': () => api.nodeReadline.promises,
    stream: () => api.nodeStream,
    'stream/consumers': () => api.streamConsumers,
    'stream/promises': () => api.nodeStream.promises,
    'stream/web': () =>
      borrow(
        {},
        'ByteLengthQueuingStrategy CountQueuingStrategy ReadableStream TextDecoderStream ' +
          'TextEncoderStream TransformStream WritableStream',
        () => api,
      ),
    string_decoder: () => ({ StringDecoder: api.NodeStringDecoder }),
    // What a script prints is never obeyed as a terminal's codes, so its output is none.
    tty: () => ({
      isatty: (/** @type {unknown} */ descriptor) => descriptor === 0 && api.kindOfInput() === 'terminal',
    }),
    url: (url) => borrow(url, 'Url format parse urlToHttpOptions', () => api.nodeLegacyUrl),
    util(util) {
      borrow(util, 'debuglog deprecate stripVTControlCharacters styleText', () => api.nodeTextTools);
      lazily(util, { debug: () => util.debuglog, parseArgs: () => api.nodeParseArgs, types: () => api.nodeTypes });
      return Object.assign(util, api.laterUtil);
    },
    'util/types': () => api.nodeTypes,
    worker_threads(threads) {
      const data = () => api.threadTransit.environmentData;
      return Object.assign(lazily(threads, { Worker: () => api.NodeWorker }), {
        SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
        getEnvironmentData: (/** @type {unknown} */ key) => data().get(key),
        parentPort: threads.isMainThread ? null : api.nodeThread.parentPort,
        setEnvironmentData: (/** @type {unknown} */ key, /** @type {unknown} */ value) => {
          data().set(key, value);
        },
        threadId: api.threadId(),
        workerData: threads.isMainThread ? null : api.nodeThread.workerData,
      });
    },
    zlib: () => api.nodeZlib,
  };
  return { fullModules, lazily };
};
