// The arguments of `fs`, checked as Node checks them before anything is touched.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { outOfRange, requireInteger, requireSignal, requireType, wrongType, wrongValue } = api.nodeErrors;
  const [LARGEST_INT32, LARGEST_UINT32] = [2 ** 31 - 1, 2 ** 32 - 1];
  const DEFAULT_READ_SIZE = 1 << 14;

  /** @type {Record<string, number>} */
  const constants = Object.freeze(
    Object.assign(Object.create(null), Object.fromEntries(api.openFlags()), {
      F_OK: 0,
      R_OK: 4,
      W_OK: 2,
      X_OK: 1,
      COPYFILE_EXCL: 1,
      COPYFILE_FICLONE: 2,
      COPYFILE_FICLONE_FORCE: 4,
      UV_FS_COPYFILE_EXCL: 1,
      UV_FS_COPYFILE_FICLONE: 2,
      UV_FS_COPYFILE_FICLONE_FORCE: 4,
      UV_FS_O_FILEMAP: 0,
      S_IFMT: 0o170000,
      S_IFREG: 0o100000,
      S_IFDIR: 0o40000,
      S_IFCHR: 0o20000,
      S_IFBLK: 0o60000,
      S_IFIFO: 0o10000,
      S_IFLNK: 0o120000,
      S_IFSOCK: 0o140000,
      S_IRWXU: 0o700,
      S_IRUSR: 0o400,
      S_IWUSR: 0o200,
      S_IXUSR: 0o100,
      S_IRWXG: 0o70,
      S_IRGRP: 0o40,
      S_IWGRP: 0o20,
      S_IXGRP: 0o10,
      S_IRWXO: 0o7,
      S_IROTH: 0o4,
      S_IWOTH: 0o2,
      S_IXOTH: 0o1,
    }),
  );

  /** @param {unknown} given @returns {FilePath} */
  function pathOf(given, name = 'path') {
    const path = typeof given === 'object' && given instanceof api.URL ? api.nodeResolver.fileURLToPath(given) : given;
    if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
      throw wrongType(name, 'string or an instance of Buffer or URL', path);
    }
    if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
      throw wrongValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
    }
    return path;
  }

  const descriptorOf = (/** @type {any} */ descriptor) => requireInteger('fd', descriptor, 0, LARGEST_INT32);
  const isDescriptor = (/** @type {unknown} */ file) => typeof file === 'number' && file === (file | 0);

  /** https://nodejs.org/docs/latest-v20.x/api/fs.html#file-system-flags @param {unknown} flags */
  function flagsOf(flags) {
    const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
    if (flags === undefined || flags === null) return O_RDONLY;
    if (typeof flags === 'number') return requireInteger('flags', flags, -LARGEST_INT32 - 1, LARGEST_INT32) >>> 0;
    const isKnown = typeof flags === 'string' && /^(rs?|sr|wx?|xw|a[sx]?|[sx]a)\+?$/.test(flags);
    if (!isKnown) throw wrongValue('flags', flags);
    const access = flags.includes('+') ? O_RDWR : flags.includes('r') ? O_RDONLY : O_WRONLY;
    /** @type {Record<string, number>} */
    const byLetter = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
    return [...flags].reduce((bits, letter) => bits | byLetter[letter], access);
  }

  /** @param {any} mode */
  function permissionsOf(mode) {
    if (typeof mode === 'string' && !/^[0-7]+$/.test(mode)) {
      throw wrongValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
    }
    return requireInteger('mode', typeof mode === 'string' ? parseInt(mode, 8) : mode, 0, LARGEST_UINT32);
  }

  /** The three bits that `access` and `copyFile` take. @param {unknown} mode */
  function modeBitsOf(mode) {
    const bits = mode ?? 0;
    if (typeof bits !== 'number') throw wrongType('mode', 'number', bits);
    if (!(bits > -1 && bits < 8)) throw outOfRange('mode', '>= 0 && <= 7', bits);
    return Math.trunc(bits);
  }

  /** From an object or an encoding. @param {any} given @returns {Record<string, any>} */
  function optionsOf(given) {
    if (given === undefined || given === null || typeof given === 'function') return {};
    const options = typeof given === 'string' ? { encoding: given } : given;
    if (typeof options !== 'object') throw wrongType('options', 'string or an instance of Object', given);
    const { encoding, signal } = options;
    if (encoding && encoding !== 'buffer' && !api.nodeEncodings.has(encoding)) {
      throw wrongValue('encoding', encoding, 'is invalid encoding');
    }
    requireSignal('options.signal', signal);
    return options;
  }

  /** For `rm` and `rmdir`. As in Node, an option that is there may not be undefined. @param {unknown} given */
  function removalOf(given = {}) {
    requireType('options', 'object', given);
    const options = { recursive: false, force: false, retryDelay: 100, maxRetries: 0, ...Object(given) };
    requireType('options.recursive', 'boolean', options.recursive);
    requireInteger('options.retryDelay', options.retryDelay, 0, LARGEST_INT32);
    requireInteger('options.maxRetries', options.maxRetries, 0, LARGEST_UINT32);
    return options;
  }

  /** @param {unknown} data @param {string} [encoding] @returns {Uint8Array} */
  function bytesOf(data, encoding, name = 'data') {
    if (typeof data === 'string') return api.nodeBuffers.from(data, encoding);
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    throw wrongType(name, 'string or an instance of Buffer, TypedArray, or DataView', data);
  }

  /** From `(offset, length, position)` or one object with those. @param {any[]} args */
  function rangeOf([offset, length, position]) {
    if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
    return { offset: requireInteger('offset', offset ?? 0, 0), length, position };
  }

  /** @param {any[]} args What follows the descriptor. @param {FileForm} form */
  function readingOf(args, form) {
    const isOptionsAlone = form !== 'sync' && args.length <= 1 && !ArrayBuffer.isView(args[0]);
    if (isOptionsAlone) requireType('options', 'object', args[0] ?? {});
    const buffer = isOptionsAlone ? (args[0]?.buffer ?? api.nodeBuffers.alloc(DEFAULT_READ_SIZE)) : args[0];
    if (!ArrayBuffer.isView(buffer)) {
      throw wrongType('buffer', 'an instance of Buffer, TypedArray, or DataView', buffer);
    }
    // The synchronous form takes a null offset for an object of options, and so looks no further.
    const rest = isOptionsAlone ? args : args.slice(1, form === 'sync' && args[1] === null ? 2 : undefined);
    if (form !== 'promise' && rest.length === 1) requireType('options', 'object', rest[0] ?? {});
    if (form === 'callback' && rest.length === 2) throw wrongType('position', 'bigint or integer', undefined);

    const { offset, length: given, position } = rangeOf(rest);
    // Only an object of options, or a handle, may leave the length out.
    const mayOmitLength = form === 'promise' || rest.length <= 1 || typeof rest[0] === 'object';
    const isOmitted = mayOmitLength && (given === undefined || (given === null && form === 'promise'));
    const length = (isOmitted ? buffer.byteLength - offset : given) | 0;
    if (length === 0) return { buffer, offset, length };
    if (buffer.byteLength === 0) throw wrongValue('buffer', buffer, 'is empty and cannot be written');
    if (length < 0) throw outOfRange('length', '>= 0', length);
    if (offset + length > buffer.byteLength) throw outOfRange('length', `<= ${buffer.byteLength - offset}`, length);
    return { buffer, offset, length, position: readPositionOf(position ?? -1, form) };
  }

  /** @param {any} position @param {FileForm} form */
  function readPositionOf(position, form) {
    if (form === 'promise') return Number.isSafeInteger(position) ? position : -1;
    if (typeof position === 'number') return requireInteger('position', position, -1);
    if (typeof position !== 'bigint') throw wrongType('position', 'bigint or integer', position);
    if (BigInt.asIntN(64, position) !== position) throw outOfRange('position', 'a 64-bit integer', position);
    return Number(position);
  }

  /** @param {unknown} data @param {any[]} rest */
  function writingOf(data, rest) {
    const placed = (/** @type {unknown} */ position) => (Number.isSafeInteger(position) ? position : -1);
    if (typeof data === 'string') {
      const encoding = api.nodeEncodings.has(rest[1]) ? rest[1] : 'utf8';
      if (encoding.toLowerCase() === 'hex' && data.length % 2) {
        throw wrongValue('encoding', encoding, `is invalid for data of length ${data.length}`);
      }
      return { bytes: bytesOf(data, encoding), position: placed(rest[0]) };
    }
    const all = bytesOf(data, undefined, 'buffer');
    const { offset, length: given, position } = rangeOf(rest[0] === null ? [] : rest);
    const length = typeof given === 'number' ? given : all.length - offset;
    if (offset > all.length) throw outOfRange('offset', `<= ${all.length}`, offset);
    if (length > all.length - offset) throw outOfRange('length', `<= ${all.length - offset}`, length);
    if (length < 0) throw outOfRange('length', '>= 0', length);
    return { bytes: all.subarray(offset, offset + requireInteger('length', length, 0)), position: placed(position) };
  }

  return {
    nodeFsArguments: {
      bytesOf,
      constants,
      descriptorOf,
      flagsOf,
      isDescriptor,
      modeBitsOf,
      optionsOf,
      pathOf,
      permissionsOf,
      readingOf,
      removalOf,
      writingOf,
    },
  };
};
