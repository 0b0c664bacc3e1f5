// The built-in modules that fewer scripts use. What a script may never call is compiled only when it is read.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { borrow, withRefusals } = api.moduleTools;
  /** @typedef {Record<string, (basic: Loose) => any>} Table */

  /** Those of `--node=10` too, which gets no more. @type {Table} */
  const BASIC = {
    buffer: () => ({ Buffer: api.Buffer }),
    module: () => ({ createRequire: api.nodeModules.createRequire }),
    net: () => api.nodeNet,
    perf_hooks: () => ({ performance: api.ownPerformance() }),
    url: () => ({
      URL: api.URL,
      URLSearchParams: api.URLSearchParams,
      fileURLToPath: posixOnly(api.nodeResolver.fileURLToPath),
      pathToFileURL: posixOnly(pathToFileURL),
    }),
    worker_threads: () => ({
      MessageChannel: api.MessageChannel,
      MessagePort: api.MessagePort,
      Worker: function Worker() {
        throw api.nodeErrors.unsupported('worker threads under --node=10');
      },
      isMainThread: api.threadId() === 0,
      parentPort: null,
      receiveMessageOnPort: api.receiveMessageOnPort,
    }),
  };

  /** @param {AnyFunction} convert @returns {AnyFunction} */
  function posixOnly(convert) {
    return (value, options) => {
      if (options?.windows) throw api.nodeErrors.unsupported('the option `windows`');
      return convert(value);
    };
  }

  /** @param {string} path */
  function pathToFileURL(path) {
    api.nodeErrors.requireType('path', 'string', path);
    const url = new api.URL(api.pathToUrl(path || '.'));
    if (path.endsWith('/') && !url.pathname.endsWith('/')) url.pathname += '/';
    return url;
  }

  /** @param {string} name @param {Loose} module */
  function withPromises(name, module) {
    withRefusals(`${name}/promises`, module.promises, api.lackingFunctions[`${name}/promises`]);
    return module;
  }

  /** Each is given the basic module of its name, if there is one. @type {Table} */
  const OF_NODE_20 = {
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
    http: () => api.nodeHttp,
    // Libraries for HTTP load these five whatever they are asked to do. Each function in them is refused.
    http2: () => ({ constants: {} }),
    https: () => ({}),
    punycode: () => ({}),
    tls: () => ({}),
    v8: () => ({}),
    module: (module) => ({
      ...module,
      builtinModules: names(),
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
    'util/types': () => api.nodeTypes,
    worker_threads(threads) {
      const data = () => api.threadTransit.environmentData;
      return Object.assign(api.lazily(threads, { Worker: () => api.NodeWorker }), {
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
  const FULL = api.isNode10() ? {} : OF_NODE_20;
  const names = () => [...api.moduleTools.common, ...Object.keys({ ...BASIC, ...FULL })].sort();

  /** @param {string} name */
  function makeOtherModule(name) {
    const [isBasic, isFull] = [Object.hasOwn(BASIC, name), Object.hasOwn(FULL, name)];
    if (!isBasic && !isFull) {
      const message = `jsloop lacks node:${name}. It has Node's loop, not all of Node; its modules are`;
      throw api.nodeErrors.coded(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `${message} ${names().join(', ')}`);
    }
    const basic = isBasic ? BASIC[name](undefined) : undefined;
    return withRefusals(name, isFull ? FULL[name](basic) : basic, api.lackingFunctions[name]);
  }

  return { makeOtherModule };
};
