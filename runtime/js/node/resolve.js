// From a specifier to a file. https://nodejs.org/docs/latest-v20.x/api/modules.html#all-together

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const BUILT_IN = ('assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2 '
    + 'https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls trace_events tty url util '
    + 'v8 vm wasi worker_threads zlib').split(' ');
  const kindOf = (/** @type {string} */ path) => api.callSystem('stat', [path]).value?.[0];
  const fileAt = (/** @type {string} */ path) => (kindOf(path) === 'file' ? api.callSystem('realpath', [path]).value : undefined);
  const folderOf = (/** @type {string} */ path) => path.slice(0, Math.max(0, path.search(/[/\\][^/\\]*$/)));
  const isPath = (/** @type {string} */ specifier) => /^(\.\.?($|[/\\])|[/\\]|[a-z]:\\)/i.test(specifier);
  const join = (/** @type {string} */ folder, /** @type {string} */ path) => (/^([/\\]|[a-z]:\\)/i.test(path) ? path : `${folder}/${path}`);
  const builtInName = (/** @type {string} */ specifier) => (specifier.startsWith('node:') ? specifier.slice(5) : BUILT_IN.includes(specifier.split('/')[0]) ? specifier : undefined);
  const manifestIn = (/** @type {string} */ folder) => (kindOf(`${folder}/package.json`) ? JSON.parse(readText(`${folder}/package.json`)) : undefined);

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

  /** @param {string} path */
  function packageOf(path) {
    const folder = foldersOf(path).find((it) => kindOf(`${it}/package.json`));
    return { folder, manifest: folder === undefined ? {} : manifestIn(folder) };
  }

  /** With an extension added, or as a folder. @param {string} path @returns {string | undefined} */
  function search(path) {
    const withExtension = (/** @type {string} */ stem) => fileAt(stem) ?? fileAt(`${stem}.js`) ?? fileAt(`${stem}.json`);
    const main = () => manifestIn(path)?.main ?? 'index';
    return withExtension(path) ?? withExtension(`${path}/${main()}`) ?? withExtension(`${path}/${main()}/index`) ?? withExtension(`${path}/index`);
  }

  /** Looks a key up in a package's `exports` or `imports`. @param {any} map @param {string} key @param {string} condition */
  function lookUp(map, key, condition) {
    /** @type {(target: any) => string | undefined} */
    const choose = (target) => {
      if (typeof target === 'string' || !target) return target ?? undefined;
      const options = Array.isArray(target) ? target : Object.keys(target).filter((it) => [condition, 'node', 'default'].includes(it)).map((it) => target[it]);
      return options.map(choose).find(Boolean);
    };
    const table = Object.keys(map).some((it) => /^[.#]/.test(it)) ? map : { '.': map };
    if (Object.hasOwn(table, key)) return choose(table[key]);
    const patterns = Object.keys(table).filter((it) => it.includes('*')).map((it) => it.split('*'));
    const [start, end] = patterns.sort((a, b) => b[0].length - a[0].length).find((it) => key.startsWith(it[0]) && key.endsWith(it[1])) ?? [];
    return start && choose(table[`${start}*${end}`])?.replaceAll('*', key.slice(start.length, key.length - end.length));
  }

  /** @param {string} specifier @param {string} from @param {'import' | 'require'} condition @returns {string | undefined} */
  function findInPackages(specifier, from, condition) {
    if (specifier.startsWith('#')) {
      const { folder, manifest } = packageOf(from);
      const target = lookUp(manifest.imports ?? {}, specifier, condition);
      return target && (isPath(target) ? fileAt(`${folder}/${target}`) : findInPackages(target, from, condition));
    }
    const [, name, rest] = /^((?:@[^/]*\/)?[^/]*)(.*)/.exec(specifier);
    for (const folder of foldersOf(from).map((it) => `${it}/node_modules/${name}`)) {
      const { exports } = manifestIn(folder) ?? {};
      const target = exports && lookUp(exports, `.${rest}`, condition);
      if (exports && !target) throw api.nodeErrors.coded(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `Package subpath '.${rest}' is not defined by "exports" in ${folder}/package.json`);
      const found = exports ? fileAt(`${folder}/${target}`) : search(folder + rest);
      if (found) return found;
    }
    return undefined;
  }

  /** @param {string} specifier @param {string[]} starts Files to look from, in turn. */
  function resolveRequire(specifier, ...starts) {
    for (const from of starts) {
      const found = isPath(specifier)
        ? search(join(folderOf(from), specifier)) : findInPackages(specifier, from, 'require');
      if (found) return found;
    }
    const message = `Cannot find module '${specifier}'\nRequire stack:\n- ${starts[0]}`;
    throw api.nodeErrors.coded(Error, 'MODULE_NOT_FOUND', message);
  }

  /** @type {NodeInternal['resolveImport']} */
  function resolveImport(specifier, referrer) {
    if (builtInName(specifier)) return `node:${builtInName(specifier)}`;
    const from = api.urlToPath(`${referrer}`) ?? `${api.cwd()}/`;
    const url = isPath(specifier) || api.URL.canParse(specifier) ? new api.URL(specifier, api.pathToUrl(from)) : undefined;
    if (url && url.protocol !== 'file:') throw api.nodeErrors.coded(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', `Only file: and node: URLs can be imported. Received '${url.protocol}'`);
    const found = url ? fileAt(api.urlToPath(url.href)) : findInPackages(specifier, from, 'import');
    if (!found) throw api.nodeErrors.coded(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find ${url ? 'module' : 'package'} '${specifier}' imported from ${from}`);
    return api.pathToUrl(found) + (url ? url.search + url.hash : '');
  }

  /** @type {NodeInternal['nodeResolver']['formatOf']} */
  function formatOf(path, text) {
    const named = /** @type {const} */ ({ mjs: 'module', cjs: 'commonjs', json: 'json' })[/** @type {'mjs'} */ (path.split('.').at(-1).toLowerCase())];
    return named ?? packageOf(path).manifest.type ?? (/\b(import|export|await)\b/.test(text) && api.hasModuleSyntax(text) ? 'module' : 'commonjs');
  }

  return { nodeResolver: { builtInName, fileURLToPath, formatOf, readText, resolveRequire }, resolveImport };
};
