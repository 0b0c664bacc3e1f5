// Node's own modules, by name. Each is put together when a script first asks for it.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** @typedef {Record<string, (module: Loose) => any>} Table */

  /** Those of `--node=10` too, which gets no more. @type {Table} */
  const BASIC = {
    buffer: () => ({ Buffer: api.Buffer }),
    events: () => api.nodeEvents,
    fs: () => api.nodeFs,
    'fs/promises': () => api.nodeFs.promises,
    module: () => ({ createRequire: api.nodeModules.createRequire }),
    net: () => api.nodeNet,
    path: () => api.nodePath,
    'path/posix': () => api.nodePath,
    perf_hooks: () => ({ performance: api.ownPerformance() }),
    process: () => api.process,
    timers: () => api.nodeTimers,
    'timers/promises': () => api.nodeTimers.promises,
    url: () => ({
      URL: api.URL,
      URLSearchParams: api.URLSearchParams,
      fileURLToPath: posixOnly(api.nodeResolver.fileURLToPath),
      pathToFileURL: posixOnly(pathToFileURL),
    }),
    util: () => api.nodeUtil,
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

  /** Each is given the basic module of its name, if there is one. @type {Table} */
  const FULL = api.isNode10() ? {} : api.fullModules;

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

  const namesOfBuiltIns = () => Object.keys({ ...BASIC, ...FULL }).sort();
  /** @type {Map<string, any>} */
  const loaded = new Map();

  /** @param {string} name */
  function loadBuiltIn(name) {
    if (loaded.has(name)) return loaded.get(name);
    const [isBasic, isFull] = [Object.hasOwn(BASIC, name), Object.hasOwn(FULL, name)];
    if (!isBasic && !isFull) {
      const message = `jsloop lacks node:${name}. It has Node's loop, not all of Node; its modules are`;
      throw api.nodeErrors.coded(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `${message} ${namesOfBuiltIns().join(', ')}`);
    }
    const basic = isBasic ? BASIC[name](undefined) : undefined;
    const module = isFull ? FULL[name](basic) : basic;
    return loaded.set(name, api.isNode10() ? module : api.withRefusals(name, module)).get(name);
  }

  return { loadBuiltIn, namesOfBuiltIns };
};
