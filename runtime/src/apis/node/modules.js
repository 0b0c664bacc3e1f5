// CommonJS and ES modules, each loading the other.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { builtInName, formatOf, readText, resolveRequire } = api.nodeResolver;
  /** Node's exit code for a top-level `await` that never ends. */
  const UNSETTLED = 13;
  /** The ticks that Node's loader spends on a module that is at hand, the first time and later. */
  const [FIRST_IMPORT_TICKS, LATER_IMPORT_TICKS] = [14, 6];

  /** @param {string | URL} from */
  function createRequire(from) {
    const path = api.urlToPath(`${from}`) ?? from;
    if (typeof path !== 'string' || !/^([/\\]|[a-z]:)/i.test(path)) {
      throw api.nodeErrors.wrongValue('filename', from, 'must be a file URL or an absolute path');
    }
    return requireFor(createModule(path));
  }

  /**
   * @typedef {{id: string, filename: string, path: string, exports: any, loaded: boolean, children: Module[],
   *   require?: AnyFunction}} Module
   */
  /** @type {Record<string, Module>} */
  const cache = Object.create(null);
  /** @type {Module | undefined} */
  let main;
  /** ES modules, by URL. @type {Map<string, ModuleHandle>} */
  const handles = new Map();

  /** @param {string} filename @param {Module | null} [parent] @returns {Module} */
  function createModule(filename, parent) {
    const path = filename.replace(/[/\\][^/\\]*$/, '');
    /** @type {Module} */
    const module = { id: filename, path, exports: {}, filename, loaded: false, children: [] };
    parent?.children.push(module);
    return Object.defineProperty(module, 'parent', { value: parent, writable: true });
  }

  /** @param {Module} module */
  function requireFor(module) {
    /** @param {string} specifier @param {{paths?: string[]}} [options] */
    function resolve(specifier, options) {
      api.nodeErrors.requireType('request', 'string', specifier);
      if (builtInName(specifier)) return specifier;
      const starts = options?.paths?.map((folder) => `${api.nodePath.resolve(folder)}/`) ?? [module.filename];
      return resolveRequire(specifier, ...starts);
    }
    /** @param {string} specifier */
    function require(specifier) {
      if (typeof specifier !== 'string') throw api.nodeErrors.wrongType('id', 'string', specifier);
      if (!specifier) throw api.nodeErrors.wrongValue('id', specifier, 'must be a non-empty string');
      return builtInName(specifier) ? api.loadBuiltIn(builtInName(specifier)) : loadFile(resolve(specifier), module);
    }
    return Object.assign(require, { cache, main, resolve });
  }

  /** @param {string} path @param {Module} [parent] */
  function loadFile(path, parent) {
    if (cache[path]) return cache[path].exports;
    const text = readText(path);
    return formatOf(path, text) === 'module' ? requireModule(path) : run(createModule(path, parent), text);
  }

  /** @param {Module} module @param {string} text */
  function run(module, text) {
    const { filename, exports } = (cache[module.filename] = module);
    try {
      if (filename.endsWith('.json')) module.exports = JSON.parse(text);
      else
        api
          .compileCommonJs(api.pathToUrl(filename), text)
          .call(exports, exports, (module.require = requireFor(module)), module, filename, module.path);
      module.loaded = true;
    } finally {
      if (!module.loaded) delete cache[filename];
    }
    return module.exports;
  }

  /** @param {string} path */
  function requireModule(path) {
    const handle = loadUrl(api.pathToUrl(path));
    const evaluation = api.evaluateModule(handle);
    const { state, value } = api.promiseState(evaluation);
    if (state === 'fulfilled') return api.namespaceOf(handle);
    promiseThen(evaluation, undefined, () => {});
    throw state === 'rejected'
      ? value
      : api.nodeErrors.coded(
          Error,
          'ERR_REQUIRE_ASYNC_MODULE',
          `require() cannot be used on ${path}, which has top-level await. Use import() instead.`,
        );
  }

  /** @param {string} path @param {string[]} seen @returns {string[]} */
  function namesExportedBy(path, seen = []) {
    const [names, reexports] = seen.includes(path)
      ? [[], []]
      : api.commonJsExports(api.pathToUrl(path), readText(path));
    return [
      ...names,
      ...reexports
        .filter((it) => !builtInName(it))
        .flatMap((it) => namesExportedBy(resolveRequire(it, path), [...seen, path])),
    ];
  }

  /** @param {string[]} all @param {() => any} load */
  function synthesize(all, load) {
    const names = [...new Set(all)].filter((it) => it !== 'default');
    return api.synthesizeModule(['default', ...names], () =>
      [load()].flatMap((exports) => [exports, ...names.map((it) => exports?.[it])]),
    );
  }

  /** @param {string} url */
  function compile(url) {
    if (url.startsWith('node:')) {
      const exports = api.loadBuiltIn(url.slice(5));
      return synthesize(Object.keys(exports), () => exports);
    }
    const path = api.urlToPath(url);
    const text = readText(path);
    const format = formatOf(path, text);
    return format === 'module'
      ? api.compileModule(url, text)
      : synthesize(format === 'json' ? [] : namesExportedBy(path), () => loadFile(path));
  }

  /** @param {string} url */
  function loadUrl(url) {
    if (!handles.has(url)) handles.set(url, compile(url));
    return handles.get(url);
  }

  /** @param {string} specifier @param {string | null} referrer @param {string | null} type */
  function loadImport(specifier, referrer, type) {
    const url = api.resolveImport(specifier, referrer);
    if (url.endsWith('.json') && type !== 'json')
      throw api.nodeErrors.coded(
        TypeError,
        'ERR_IMPORT_ASSERTION_TYPE_MISSING',
        `Module "${url}" needs an import attribute of type "json"`,
      );
    return loadUrl(url);
  }

  // Observable: Node's loader awaits too.
  /** @param {string} specifier @param {string | null} referrer @param {string | null} type */
  async function importDynamically(specifier, referrer, type) {
    const url = api.resolveImport(specifier, referrer);
    const isKnown = handles.has(url);
    // Node reads an ES module through the loop.
    if (!isKnown && !/^node:|\.c[jt]s$/.test(url)) await api.nodeFs.promises.readFile(api.urlToPath(url));
    for (let tick = 0; tick < (isKnown ? LATER_IMPORT_TICKS : FIRST_IMPORT_TICKS); tick++) await Promise.resolve();
    const handle = loadImport(specifier, referrer, type);
    await api.evaluateModule(handle);
    return api.namespaceOf(handle);
  }

  /** @param {string} given @param {string} text @returns {void} */
  function runMain(given, text) {
    const path = api.callSystem('realpath', [given]).value ?? given;
    if (formatOf(path, text) !== 'module') {
      main = Object.assign(createModule(path, null), { id: '.' });
      return void run(main, text);
    }
    const url = api.pathToUrl(path);
    handles.set(url, api.compileModule(url, text));
    api.startThreadPool();
    // Node has read the file through the loop, and evaluates it within a microtask.
    api.queueInPhase('poll', 'read of the main module', () =>
      api.queueMicrotask(() => {
        const evaluation = api.evaluateModule(handles.get(url));
        const isPending = () => api.promiseState(evaluation).state === 'pending';
        if (isPending()) api.process.on('exit', () => isPending() && (api.process.exitCode ??= UNSETTLED));
        promiseThen(evaluation, undefined, (error) => api.raiseRejection(error));
      }),
    );
  }

  /** @param {string | undefined} path @param {string} [code] @returns {void} */
  function runWorkerScript(path, code) {
    if (path === undefined) return void run(createModule(`${api.cwd()}/[worker eval]`, null), code);
    const found = resolveRequire(path, path);
    return runMain(found, readText(found));
  }

  return { importDynamically, loadImport, nodeModules: { cache, createRequire }, runMain, runWorkerScript };
};
