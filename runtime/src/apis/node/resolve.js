// Built-in names, URLs and Node's errors, around the host's search for a module's file.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const BUILT_IN = (
    'assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns ' +
    'domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring ' +
    'readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib'
  ).split(' ');
  const FORMATS = /** @type {const} */ ({
    mjs: 'module',
    mts: 'module',
    cjs: 'commonjs',
    cts: 'commonjs',
    json: 'json',
  });
  const isDialect = (/** @type {string} */ path) => /\.([cm]?ts|[jt]sx)$/i.test(path);
  const kindOf = (/** @type {string} */ path) => api.callSystem('stat', [path]).value?.[0];
  const fileAt = (/** @type {string} */ path) =>
    kindOf(path) === 'file' ? api.callSystem('realpath', [path]).value : undefined;
  const folderOf = (/** @type {string} */ path) => path.slice(0, Math.max(0, path.search(/[/\\][^/\\]*$/)));
  const isPath = (/** @type {string} */ specifier) => /^(\.\.?($|[/\\])|[/\\]|[a-z]:\\)/i.test(specifier);
  const builtInName = (/** @type {string} */ specifier) =>
    specifier.startsWith('node:')
      ? specifier.slice(5)
      : BUILT_IN.includes(specifier.split('/')[0])
        ? specifier
        : undefined;

  /** @param {string} path */
  function readText(path) {
    const { value, failure } = api.callSystem('readSource', [path]);
    if (failure) throw api.nodeErrors.ofFile(failure, 'open', path);
    return api.decodeSource(value);
  }

  /** @type {NodeInternal['nodeResolver']['fileURLToPath']} */
  function fileURLToPath(given) {
    const { coded, wrongType } = api.nodeErrors;
    const url = typeof given === 'string' ? new api.URL(given) : given;
    if (!(url instanceof api.URL)) throw wrongType('path', 'string or an instance of URL', given);
    if (url.protocol !== 'file:') throw coded(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
    if (/%2f/i.test(url.pathname)) {
      throw coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
    }
    const path = api.urlToPath(url.href);
    if (path !== null) return path;
    throw coded(TypeError, 'ERR_INVALID_FILE_URL_HOST', 'File URL host must be "localhost" or empty');
  }

  /** The folders that hold a file, innermost first. @param {string} path @returns {string[]} */
  const foldersOf = (path) => (path ? [folderOf(path), ...foldersOf(folderOf(path))] : []);

  /** The `type` of the package that a file is in. @param {string} path */
  function packageTypeOf(path) {
    const manifest = foldersOf(path)
      .map((folder) => `${folder}/package.json`)
      .find(kindOf);
    return manifest && JSON.parse(readText(manifest)).type;
  }

  /** @param {string} specifier @param {string} from @param {'import' | 'require'} loader */
  function findModule(specifier, from, loader) {
    const found = api.findModule(specifier, folderOf(from) || '/', loader, isDialect(from));
    if (found === null || typeof found === 'string') return /** @type {string | null} */ (found);
    const [code, message] = found;
    throw api.nodeErrors.coded(Error, code, message);
  }

  /** @param {string} specifier @param {string[]} starts Files to look from, in turn. */
  function resolveRequire(specifier, ...starts) {
    for (const from of starts) {
      const found = findModule(specifier, from, 'require');
      if (found) return found;
    }
    const message = `Cannot find module '${specifier}'\nRequire stack:\n- ${starts[0]}`;
    throw api.nodeErrors.coded(Error, 'MODULE_NOT_FOUND', message);
  }

  /** @param {string} specifier */
  function absoluteUrl(specifier) {
    try {
      return new api.URL(specifier);
    } catch {
      return undefined;
    }
  }

  /** @type {NodeInternal['resolveImport']} */
  function resolveImport(specifier, referrer) {
    if (builtInName(specifier)) return `node:${builtInName(specifier)}`;
    const from = api.urlToPath(`${referrer}`) ?? `${api.cwd()}/`;
    const url = isPath(specifier) ? new api.URL(specifier, api.pathToUrl(from)) : absoluteUrl(specifier);
    if (url && url.protocol !== 'file:')
      throw api.nodeErrors.coded(
        Error,
        'ERR_UNSUPPORTED_ESM_URL_SCHEME',
        `Only file: and node: URLs can be imported. Received '${url.protocol}'`,
      );
    const completed = () => (isDialect(from) ? findModule(api.urlToPath(url.href), from, 'import') : null);
    const found = url ? (fileAt(api.urlToPath(url.href)) ?? completed()) : findModule(specifier, from, 'import');
    if (!found)
      throw api.nodeErrors.coded(
        Error,
        'ERR_MODULE_NOT_FOUND',
        `Cannot find ${url ? 'module' : 'package'} '${specifier}' imported from ${from}`,
      );
    return api.pathToUrl(found) + (url ? url.search + url.hash : '');
  }

  /** @type {NodeInternal['nodeResolver']['formatOf']} */
  function formatOf(path, text) {
    const extension = path.split('.').at(-1).toLowerCase();
    if (Object.hasOwn(FORMATS, extension)) return FORMATS[/** @type {'mjs'} */ (extension)];
    const packaged = packageTypeOf(path);
    // TypeScript has `import` whatever it is to be compiled to.
    if (packaged && (packaged === 'module' || !isDialect(path))) return packaged;
    const isModule = /\b(import|export|await)\b/.test(text) && api.hasModuleSyntax(api.pathToUrl(path), text);
    return isModule ? 'module' : 'commonjs';
  }

  /** As Node finds the script that it is started with. @param {string} path */
  const findScript = (path) => findModule(path, path, 'require');

  return {
    nodeResolver: { builtInName, fileURLToPath, findScript, formatOf, readText, resolveRequire },
    resolveImport,
  };
};
