// Some of https://nodejs.org/docs/latest-v20.x/api/fs.html
//
// Each function is written once, as a generator that yields system calls. It is told which of its three
// forms was called, since Node's differ a little in more than how they wait.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { bytesOf, descriptorOf, flagsOf, isDescriptor, modeBitsOf, optionsOf } = api.nodeFsArguments;
  const { pathOf, permissionsOf, readingOf, removalOf, writingOf } = api.nodeFsArguments;
  const { aborted, coded, ofFile, requireType } = api.nodeErrors;
  const CHUNK_SIZE = 1 << 16;
  const LARGEST_FILE = 2 ** 31 - 1;
  const EISDIR = 21;
  const textOf = (/** @type {FilePath} */ path) => (typeof path === 'string' ? path : `${api.nodeBuffers.from(path)}`);
  const isMissing = (/** @type {any} */ error) => error.code === 'ENOENT';
  let hasWarnedOfRmdir = false;

  /** @param {string | ArrayBuffer} name @param {string} [encoding] @returns {FilePath} */
  function encodeName(name, encoding) {
    if (typeof name === 'string' && !encoding) return name;
    return encoding === 'buffer' ? api.nodeBuffers.from(name) : api.nodeBuffers.from(name).toString(encoding || 'utf8');
  }

  /** The synchronous forms take no signal. @param {FileForm} form @param {AbortSignal} [signal] */
  function throwIfAborted(form, signal) {
    if (form !== 'sync' && signal?.aborted) throw aborted(signal);
  }

  /**
   * @param {unknown} file @param {unknown} flags @param {unknown} mode
   * @param {(descriptor: number) => SystemCalls} work @returns {SystemCalls}
   */
  function* withFile(file, flags, mode, work) {
    if (isDescriptor(file)) return yield* work(descriptorOf(file));
    const descriptor = yield* open(file, flags, mode);
    try {
      return yield* work(descriptor);
    } finally {
      yield ['close', descriptor];
    }
  }

  /** @param {unknown} path @param {unknown} flags @param {unknown} mode @returns {SystemCalls} */
  function* open(path, flags, mode) {
    return yield ['open', pathOf(path), flagsOf(flags), permissionsOf(mode ?? 0o666)];
  }

  /** @param {number} descriptor @param {() => void} checkSignal @returns {SystemCalls} */
  function* readToEnd(descriptor, checkSignal) {
    const stats = descriptor === 0 ? undefined : api.nodeFsEntries.statsOf(yield ['fstat', descriptor]);
    const size = stats?.isFile() && stats.size > 0 ? stats.size : Infinity;
    if (size > LARGEST_FILE && size < Infinity) {
      throw coded(RangeError, 'ERR_FS_FILE_TOO_LARGE', `File size (${size}) is greater than 2 GiB`);
    }
    const chunks = [];
    for (let total = 0; total < size; total += chunks.at(-1).length) {
      checkSignal();
      chunks.push(api.nodeBuffers.from(yield ['read', descriptor, size < Infinity ? size - total : CHUNK_SIZE]));
      if (!chunks.at(-1).length) break;
    }
    return chunks.length === 1 ? chunks[0] : api.nodeBuffers.concat(chunks);
  }

  /**
   * As `for await` does.
   * @param {any} iterable @param {(chunk: unknown) => SystemCalls} take @returns {SystemCalls}
   */
  function* forEachChunk(iterable, take) {
    const chunks = (async function* () {
      yield* iterable;
    })();
    // Observable: Node has a `for await` here.
    const nextChunk = () => chunks.next();
    for (let step = yield ['await', nextChunk()]; !step.done; step = yield ['await', nextChunk()]) {
      try {
        yield* take(step.value);
      } catch (error) {
        yield ['await', promiseThen(chunks.return(), undefined, () => {})];
        throw error;
      }
    }
  }

  /**
   * @param {FileForm} form @param {unknown} file @param {any} data @param {unknown} given
   * @param {string} usualFlag @returns {SystemCalls}
   */
  function* writeWhole(form, file, data, given, usualFlag) {
    const { encoding, flag, flush, mode, signal } = optionsOf(given);
    requireType('options.flush', 'boolean', flush ?? false);
    const isIterable =
      form === 'promise' &&
      typeof data === 'object' &&
      !ArrayBuffer.isView(data) &&
      Boolean(data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);
    const whole = isIterable ? undefined : bytesOf(data, encoding);
    throwIfAborted(form, signal);
    yield* withFile(file, flag || usualFlag, mode, function* (descriptor) {
      /** @param {unknown} chunk @returns {SystemCalls} */
      function* write(chunk) {
        throwIfAborted(form, signal);
        yield ['write', descriptor, ArrayBuffer.isView(chunk) ? bytesOf(chunk) : api.nodeBuffers.from(chunk, encoding)];
      }
      yield* isIterable ? forEachChunk(data, write) : write(whole);
      // A pipe or a terminal cannot be flushed, and has what was written at once.
      if (flush && descriptor > 2) yield ['fsync', descriptor];
    });
  }

  /** @param {FileForm} form @param {string} call @param {unknown} file @param {any} options @returns {SystemCalls} */
  function* status(form, call, file, options) {
    try {
      return api.nodeFsEntries.statsOf(yield [call, file, options?.bigint === true]);
    } catch (error) {
      const mayBeAbsent = form === 'sync' && options?.throwIfNoEntry === false;
      const isAbsent = isMissing(error) || (call === 'stat' && /** @type {Failure} */ (error).code === 'ENOTDIR');
      if (mayBeAbsent && isAbsent) return undefined;
      throw error;
    }
  }

  /** @param {FilePath} folder @param {Record<string, any>} options @returns {SystemCalls} */
  function* list(folder, { encoding, withFileTypes }) {
    const entries = /** @type {[string | ArrayBuffer, string][]} */ (yield ['scandir', folder]);
    return entries.map(([raw, kind]) => {
      const name = encodeName(raw, encoding);
      const item = withFileTypes ? new api.nodeFsEntries.Dirent(name, kind, folder) : name;
      return { name: encodeName(raw), kind, item };
    });
  }

  /**
   * The promise form takes the folder that it found last, and the others the one that they found first.
   * @param {FileForm} form @param {any} root @param {Record<string, any>} options @returns {SystemCalls}
   */
  function* listDeeply(form, root, options) {
    const all = [];
    // The names that lead on are the real ones, whatever encoding is asked for.
    const unvisited = [{ folder: root, within: '', entries: yield* list(root, options) }];
    while (unvisited.length) {
      const { folder, within, entries } = form === 'promise' ? unvisited.pop() : unvisited.shift();
      for (const { name, kind, item } of entries) {
        const path = api.nodePath.join(folder, name);
        all.push(options.withFileTypes ? item : encodeName(within + name, options.encoding));
        const isFollowed = kind === 'link' && !options.withFileTypes;
        if ((isFollowed ? api.callSystem('stat', [path]).value?.[0] : kind) !== 'directory') continue;
        unvisited.push({ folder: path, within: `${within}${name}/`, entries: yield* list(path, options) });
      }
    }
    return all;
  }

  /** Node's `realpath` in JavaScript names the first part of the path that it cannot look at. @param {string} path */
  function firstFailureAlong(path) {
    const parts = path.split('/');
    for (let count = 2; count <= parts.length; count++) {
      const start = parts.slice(0, count).join('/');
      for (const call of ['lstat', 'stat']) {
        const { failure } = api.callSystem(call, [start]);
        if (failure) return ofFile(failure, call, start);
      }
    }
    return undefined;
  }

  /** @param {FilePath} path */
  function isAFolder(path) {
    const facts = { code: 'EISDIR', message: 'is a directory', path, syscall: 'rm', errno: EISDIR };
    const error = coded(Error, 'ERR_FS_EISDIR', `Path is a directory: rm returned EISDIR (is a directory) ${path}`);
    return Object.assign(error, { name: 'SystemError', info: facts, errno: EISDIR, syscall: 'rm', path });
  }

  function warnOfRecursiveRmdir() {
    const message = 'A recursive fs.rmdir is deprecated. Use fs.rm(path, { recursive: true }) instead';
    if (!hasWarnedOfRmdir) api.process.emitWarning(message, 'DeprecationWarning', 'DEP0147');
    hasWarnedOfRmdir = true;
  }

  /** @type {NodeInternal['nodeFsFunctions']} */
  const nodeFsFunctions = {
    open: (_form, path, flags, mode) => open(path, flags, mode),
    *close(_form, descriptor) {
      yield ['close', descriptorOf(descriptor)];
    },
    *fsync(_form, descriptor) {
      yield ['fsync', descriptorOf(descriptor)];
    },

    *read(form, descriptor, ...rest) {
      descriptorOf(descriptor);
      const { buffer, offset, length, position } = readingOf(rest, form);
      const bytes = new Uint8Array(length ? yield ['read', descriptor, length, position] : 0);
      if (bytes.length) bytesOf(buffer).set(bytes, offset);
      return { bytesRead: bytes.length, buffer };
    },

    *write(form, descriptor, data, ...rest) {
      descriptorOf(descriptor);
      const isNothing = form === 'promise' && data?.byteLength === 0;
      const { bytes, position } = writingOf(data, isNothing ? [] : rest);
      return { bytesWritten: yield ['write', descriptor, bytes, position], buffer: data };
    },

    *readFile(form, file, options) {
      const { encoding, flag, signal } = optionsOf(options);
      const checkSignal = () => throwIfAborted(form, signal);
      checkSignal();
      const flags = form === 'promise' ? flag || 'r' : flag;
      const whole = yield* withFile(file, flags, undefined, (descriptor) => readToEnd(descriptor, checkSignal));
      return encoding ? whole.toString(encoding) : whole;
    },

    writeFile: (form, file, data, options) => writeWhole(form, file, data, options, 'w'),
    appendFile: (form, file, data, options) => writeWhole(form, file, data, options, 'a'),
    stat: (form, path, options) => status(form, 'stat', pathOf(path), options),
    lstat: (form, path, options) => status(form, 'lstat', pathOf(path), options),
    fstat: (form, descriptor, options) => status(form, 'fstat', descriptorOf(descriptor), options),
    *access(_form, path, mode) {
      yield ['access', pathOf(path), modeBitsOf(mode)];
    },

    *readdir(form, given, givenOptions) {
      const [options, path] = [optionsOf(givenOptions), pathOf(given)];
      if (form !== 'promise') requireType('options.recursive', 'boolean', options.recursive ?? false);
      if (options.recursive) return yield* listDeeply(form, path, options);
      return (yield* list(path, options)).map((/** @type {{item: unknown}} */ entry) => entry.item);
    },

    *realpath(form, given, options) {
      if (form === 'promise') return yield* nodeFsFunctions.nativeRealpath(form, given, options);
      const { encoding } = optionsOf(options);
      const text = textOf(pathOf(given instanceof api.URL ? given : `${given}`));
      // `..` is worked out before links are followed. Our `path` knows no drive letters.
      const path = api.cwd().startsWith('/') ? api.nodePath.resolve(text) : text;
      try {
        return encodeName(yield ['realpath', path], encoding);
      } catch (error) {
        throw firstFailureAlong(path) ?? error;
      }
    },

    *nativeRealpath(_form, path, options) {
      const { encoding } = optionsOf(options);
      return encodeName(yield ['realpath', pathOf(path)], encoding);
    },

    *mkdir(form, given, options) {
      const isMode = typeof options === 'number' || typeof options === 'string';
      const [path, { recursive = false, mode = 0o777 }] = [pathOf(given), isMode ? { mode: options } : options || {}];
      requireType('options.recursive', 'boolean', recursive);
      const first = yield ['mkdir', path, permissionsOf(form === 'promise' ? (mode ?? 0o777) : mode), recursive];
      return first && encodeName(first);
    },

    *mkdtemp(_form, prefix, options) {
      const { encoding } = optionsOf(options);
      return encodeName(yield ['mkdtemp', pathOf(prefix, 'prefix')], encoding);
    },

    *rmdir(_form, given, options) {
      const [path, { recursive, maxRetries, retryDelay }] = [pathOf(given), removalOf(options)];
      if (recursive) warnOfRecursiveRmdir();
      const isTree = recursive && api.callSystem('lstat', [path]).value?.[0] === 'directory';
      yield isTree ? ['rm', path, maxRetries, retryDelay] : ['rmdir', path];
    },

    *rm(_form, given, options) {
      const [path, { recursive, force, maxRetries, retryDelay }] = [pathOf(given), removalOf(options)];
      requireType('options.force', 'boolean', force);
      try {
        const [kind] = yield ['lstat', path];
        if (kind === 'directory' && !recursive) throw isAFolder(path);
        // What was a file may have become a folder since.
        yield recursive ? ['rm', path, maxRetries, retryDelay] : ['unlink', path];
      } catch (error) {
        const wasThere = /** @type {Failure} */ (error).syscall !== 'lstat';
        if (!isMissing(error) || !(force || wasThere)) throw error;
      }
    },

    *unlink(_form, path) {
      yield ['unlink', pathOf(path)];
    },
    *rename(_form, from, to) {
      yield ['rename', pathOf(from, 'oldPath'), pathOf(to, 'newPath')];
    },
    *copyFile(_form, from, to, mode) {
      yield ['copyfile', pathOf(from, 'src'), pathOf(to, 'dest'), modeBitsOf(mode)];
    },
  };
  return { nodeFsFunctions };
};
