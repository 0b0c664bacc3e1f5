// Node's own modules, by name. Only those that most scripts use are here, so that they start quickly.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const OF_FILES = 'chmod chown cp lchown link lutimes opendir readlink statfs symlink truncate utimes';
  const OF_DESCRIPTORS = 'fchmod fchown fdatasync ftruncate futimes readv writev';
  const OF_UTIL = 'MIMEParams MIMEType getSystemErrorMap getSystemErrorName log parseEnv transferableAbortController';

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

  /** Gives a module the functions that it lacks, only to say so. @param {string} name @param {Loose} module */
  function withRefusals(name, module, lacking = '') {
    if (api.isNode10()) return module;
    for (const member of lacking.match(/\w+/g) ?? []) {
      module[member] ??= function () {
        throw api.nodeErrors.unsupported(`${name}.${member}`);
      };
    }
    return module;
  }

  /** @type {Record<string, () => any>} */
  const COMMON = {
    events: () => withRefusals('events', api.nodeEvents, 'EventEmitterAsyncResource'),
    fs() {
      const fs = /** @type {Loose} */ (api.nodeFs);
      if (api.isNode10()) return fs;
      fs.createReadStream = (/** @type {unknown[]} */ ...args) => new fs.ReadStream(...args);
      fs.createWriteStream = (/** @type {unknown[]} */ ...args) => new fs.WriteStream(...args);
      borrow(fs, 'ReadStream WriteStream', () => api.nodeFsStreams);
      withRefusals('fs/promises', fs.promises, `watch ${OF_FILES}`);
      const both = `${OF_FILES} ${OF_DESCRIPTORS}`;
      return withRefusals(
        'fs',
        fs,
        `Dir openAsBlob unwatchFile watch watchFile ${both} ${both.replaceAll(' ', 'Sync ')}Sync`,
      );
    },
    'fs/promises': () => loadBuiltIn('fs').promises,
    path: () => api.nodePath,
    'path/posix': () => api.nodePath,
    process: () => api.process,
    timers: () => api.nodeTimers,
    'timers/promises': () => api.nodeTimers.promises,
    util() {
      const util = /** @type {Loose} */ (api.nodeUtil);
      if (api.isNode10()) return util;
      borrow(util, 'debuglog deprecate stripVTControlCharacters styleText', () => api.nodeTextTools);
      lazily(util, { debug: () => util.debuglog, parseArgs: () => api.nodeParseArgs, types: () => api.nodeTypes });
      return withRefusals('util', Object.assign(util, api.laterUtil), `${OF_UTIL} transferableAbortSignal`);
    },
  };
  /** @type {Map<string, any>} */
  const loaded = new Map();

  /** @param {string} name @returns {any} */
  function loadBuiltIn(name) {
    if (!loaded.has(name)) loaded.set(name, Object.hasOwn(COMMON, name) ? COMMON[name]() : api.makeOtherModule(name));
    return loaded.get(name);
  }

  return { lazily, loadBuiltIn, moduleTools: { borrow, common: Object.keys(COMMON), withRefusals } };
};
