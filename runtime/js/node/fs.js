// Some of https://nodejs.org/docs/latest-v20.x/api/fs.html
//
// Each function is written once, as a generator that yields system calls. Its synchronous, callback
// and promise forms differ only in how they wait.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** @typedef {Generator<[string, ...unknown[]], any, any>} Calls */
  const CHUNK_SIZE = 1 << 16;
  const optionsOf = (/** @type {any} */ options) => (typeof options === 'string' ? { encoding: options } : (options ?? {}));

  /** @param {unknown} path */
  function pathOf(path) {
    if (typeof path === 'string') return path;
    if (path instanceof api.URL) return api.urlToPath(path.href);
    if (api.Buffer.isBuffer(path)) return `${path}`;
    throw api.nodeErrors.wrongType('path', 'string or an instance of Buffer or URL', path);
  }

  /** @param {unknown} data @param {string} [encoding] @returns {Uint8Array} */
  function bytesOf(data, encoding) {
    if (typeof data === 'string') return api.Buffer.from(data, encoding);
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    throw api.nodeErrors.wrongType('data', 'string or an instance of Buffer, TypedArray, or DataView', data);
  }

  class Entry {
    #kind;
    /** @param {string} kind */
    constructor(kind) { this.#kind = kind }
    isFile() { return this.#kind === 'file' }
    isDirectory() { return this.#kind === 'directory' }
    isSymbolicLink() { return this.#kind === 'link' }
  }
  class Dirent extends Entry {}
  class Stats extends Entry {}

  /** @param {[string, number, number, number, number]} facts */
  function statsOf([kind, size, atimeMs, mtimeMs, birthtimeMs]) {
    return Object.assign(new Stats(kind), { size, atimeMs, mtimeMs, birthtimeMs, atime: new Date(atimeMs), mtime: new Date(mtimeMs), birthtime: new Date(birthtimeMs) });
  }

  /** @param {unknown} file @param {string} flag @param {(descriptor: number) => Calls} work @returns {Calls} */
  function* withFile(file, flag, work) {
    if (typeof file === 'number') return yield* work(file);
    const descriptor = yield ['open', pathOf(file), flag];
    try {
      return yield* work(descriptor);
    } finally {
      yield ['close', descriptor];
    }
  }

  /** @type {Record<string, (...args: any[]) => Calls>} */
  const FUNCTIONS = {
    *open(path, flag = 'r') { return yield ['open', pathOf(path), flag] },
    *close(descriptor) { yield ['close', descriptor] },
    *read(descriptor, buffer, ...rest) {
      const { offset = 0, length = buffer.byteLength - offset, position } = typeof rest[0] === 'object' ? (rest[0] ?? {}) : { offset: rest[0], length: rest[1], position: rest[2] };
      return api.Buffer.from(yield ['read', descriptor, length, position]).copy(bytesOf(buffer), offset);
    },
    *write(descriptor, data, ...rest) {
      const [offset = 0, length = Infinity, position] = typeof data === 'string' ? [0, Infinity, rest[0]] : rest;
      const bytes = bytesOf(data, rest[1]).subarray(offset, offset + length);
      if (descriptor !== 1 && descriptor !== 2) return yield ['write', descriptor, bytes, position];
      api.writeText(descriptor, api.Buffer.from(bytes).toString());
      return bytes.length;
    },
    readFile: (file, options) => withFile(file, optionsOf(options).flag ?? 'r', function* (descriptor) {
      const [kind, size] = descriptor === 0 ? [] : yield ['fstat', descriptor];
      const [isSized, chunks] = [kind === 'file' && size > 0, /** @type {Uint8Array[]} */ ([])];
      do chunks.push(api.Buffer.from(yield ['read', descriptor, isSized ? size : CHUNK_SIZE]));
      while (!isSized && chunks.at(-1).length);
      const [whole, { encoding }] = [isSized ? chunks[0] : api.Buffer.concat(chunks), optionsOf(options)];
      return encoding ? whole.toString(encoding) : whole;
    }),
    writeFile(file, data, options) {
      const [bytes, { flag = 'w' }] = [bytesOf(data, optionsOf(options).encoding), optionsOf(options)];
      return withFile(file, flag, function* (descriptor) { yield* FUNCTIONS.write(descriptor, bytes) });
    },
    appendFile: (file, data, options) => FUNCTIONS.writeFile(file, data, { flag: 'a', ...optionsOf(options) }),
    *stat(path, options) {
      try {
        return statsOf(yield ['stat', pathOf(path)]);
      } catch (error) {
        if (options?.throwIfNoEntry !== false || /** @type {Failure} */ (error).code !== 'ENOENT') throw error;
        return undefined;
      }
    },
    *lstat(path) { return statsOf(yield ['lstat', pathOf(path)]) },
    *fstat(descriptor) { return statsOf(yield ['fstat', descriptor]) },
    *readdir(path, options, prefix = '') {
      const [{ withFileTypes, recursive }, parentPath] = [optionsOf(options), pathOf(path)];
      const entries = /** @type {[string, string][]} */ (yield ['scandir', parentPath]);
      const all = entries.map(([name, kind]) => (withFileTypes ? Object.assign(new Dirent(kind), { name, parentPath }) : prefix + name));
      for (const [name] of entries.filter((it) => recursive && it[1] === 'directory')) all.push(...(yield* FUNCTIONS.readdir(`${parentPath}/${name}`, options, `${prefix}${name}/`)));
      return all;
    },
    *access(path) { yield ['access', pathOf(path)] },
    *realpath(path) { return yield ['realpath', pathOf(path)] },
    *mkdir(path, options) { yield ['mkdir', pathOf(path), Boolean(options?.recursive)] },
    *mkdtemp(prefix) { return yield ['mkdtemp', pathOf(prefix)] },
    *rmdir(path, options) { yield [options?.recursive ? 'rm' : 'rmdir', pathOf(path), true] },
    *unlink(path) { yield ['unlink', pathOf(path)] },
    *rm(path, options) {
      try {
        yield ['lstat', pathOf(path)];
        yield ['rm', pathOf(path), Boolean(options?.recursive)];
      } catch (error) {
        if (!options?.force || /** @type {Failure} */ (error).code !== 'ENOENT') throw error;
      }
    },
    *rename(from, to) { yield ['rename', pathOf(from), pathOf(to)] },
    *copyFile(from, to) { yield ['copyfile', pathOf(from), pathOf(to)] },
  };

  /** Gives a generator the outcome of its last call. @param {Calls} calls @param {[string, ...unknown[]]} call @param {Outcome} outcome */
  function resume(calls, [syscall, path], { value, failure }) {
    if (!failure) return calls.next(value);
    const { code, description, errno } = failure;
    const hasPath = typeof path === 'string';
    return calls.throw(Object.assign(new Error(`${code}: ${description}, ${syscall}${hasPath ? ` '${path}'` : ''}`), { errno, code, syscall }, hasPath && { path }));
  }

  /** @param {Calls} calls */
  function runAtOnce(calls) {
    let step = calls.next();
    while (!step.done) step = resume(calls, step.value, api.callSystem(step.value[0], step.value.slice(1)));
    return step.value;
  }

  /** A wrong argument is thrown at once. @param {Calls} calls @param {AnyFunction} succeed @param {AnyFunction} fail @returns {void} */
  function runInLoop(calls, succeed, fail, step = calls.next()) {
    if (step.done) return void api.queueInPhase('poll', 'end of a write', () => succeed(step.value));
    const call = step.value;
    api.startSystemCall(call[0], call.slice(1), (outcome) => {
      let next;
      try {
        next = resume(calls, call, outcome);
      } catch (error) {
        return fail(error);
      }
      return next.done ? succeed(next.value) : runInLoop(calls, succeed, fail, next);
    });
  }

  const promised = (/** @type {() => Calls} */ begin) => new Promise((resolve, reject) => runInLoop(begin(), resolve, reject));

  /** @param {number} fd */
  function fileHandle(fd) {
    const call = (/** @type {string} */ name) => (/** @type {unknown[]} */ ...args) => promised(() => FUNCTIONS[name](fd, ...args));
    const counted = (/** @type {string} */ name, /** @type {string} */ count) => async (/** @type {unknown[]} */ ...args) => ({ [count]: await call(name)(...args), buffer: args[0] });
    return { fd, close: call('close'), stat: call('fstat'), readFile: call('readFile'), writeFile: call('writeFile'), appendFile: call('writeFile'), read: counted('read', 'bytesRead'), write: counted('write', 'bytesWritten') };
  }

  /** @type {Record<string, any>} */
  const fs = { Dirent, Stats, promises: {}, existsSync: (/** @type {unknown} */ path) => Boolean(path) && !api.callSystem('stat', [pathOf(path)]).failure };
  for (const [name, begin] of Object.entries(FUNCTIONS)) {
    fs[`${name}Sync`] = (/** @type {unknown[]} */ ...args) => runAtOnce(begin(...args));
    fs[name] = (/** @type {any[]} */ ...args) => {
      const callback = name === 'close' && args.length < 2 ? () => {} : args.pop();
      api.nodeErrors.requireFunction('cb', callback);
      const extra = name === 'read' || name === 'write' ? [args[1]] : [];
      runInLoop(begin(...args), (value) => (value === undefined ? callback(null) : callback(null, value, ...extra)), callback);
    };
    if (!['close', 'fstat', 'read', 'write'].includes(name)) fs.promises[name] = async (/** @type {unknown[]} */ ...args) => await promised(() => begin(...args));
  }
  fs.promises.open = async (/** @type {unknown[]} */ ...args) => fileHandle(await promised(() => FUNCTIONS.open(...args)));
  return { nodeFs: fs };
};
