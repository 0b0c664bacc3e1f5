// Some of https://nodejs.org/docs/latest-v20.x/api/crypto.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nextTick, nodeBuffers } = api;
  const { coded, outOfRange, refuseOptions, requireFunction, requireInteger, requireType, wrongType } = api.nodeErrors;
  const LARGEST_INT32 = 2 ** 31 - 1;
  const RANDOM_RANGE = 2 ** 48;
  const HASHES = api.hashNames();
  const OTHER_HASHES = /^(blake2[bs]\d+|md4|md5-sha1|r(ipe)?md(160)?|sha3-224|sha512-224|shake(128|256)|sm3)$/;

  /** @param {string} name @param {any} data @param {string} [encoding] @returns {Uint8Array} */
  function bytesOf(name, data, encoding) {
    if (typeof data === 'string') return nodeBuffers.from(data, encoding === 'buffer' ? undefined : encoding);
    if (ArrayBuffer.isView(data)) return nodeBuffers.viewing(data);
    if (api.kindOf(data) === 'ArrayBuffer' && name !== 'data') return nodeBuffers.from(data);
    throw wrongType(name, api.nodeErrors.CHUNK, data);
  }

  /** @param {ArrayBuffer} bytes @param {string} [encoding] */
  const encode = (bytes, encoding) =>
    api.nodeEncodings.has(encoding) ? nodeBuffers.from(bytes).toString(encoding) : nodeBuffers.from(bytes);

  /** @param {string} label @param {any} given */
  function algorithmOf(label, given) {
    requireType(label, 'string', given);
    const name = given
      .toLowerCase()
      .replace(/^rsa-/, '')
      .replace(/^sha2?-/, 'sha')
      .replace('/', '-');
    if (HASHES.includes(name)) return name;
    if (OTHER_HASHES.test(name)) throw api.nodeErrors.unsupported(`the hash ${given}. It has ${HASHES.join(', ')}`);
    if (label === 'algorithm') throw new Error('Digest method not supported');
    throw coded(label === 'hmac' ? Error : TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${given}`);
  }

  /** Those that have not given their digest. @type {WeakMap<object, object>} */
  const hashers = new WeakMap();
  /** @param {object} hash */
  function hasherOf(hash) {
    if (!hashers.has(hash)) throw coded(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return hashers.get(hash);
  }

  /** Made at first need, since they bring all of the streams. @returns {Record<string, LooseClass>} */
  function hashClasses() {
    const [{ callable }, { Transform }] = [api.nodeClasses, api.nodeDuplexes];
    class Digester extends Transform {
      /** @param {unknown} data @param {string} [encoding] */
      update(data, encoding) {
        api.feedHasher(hasherOf(this), bytesOf('data', data, encoding));
        return this;
      }

      /** @param {string} [encoding] */
      digest(encoding) {
        const result = api.resultOfHasher(hasherOf(this));
        hashers.delete(this);
        return encode(result, encoding);
      }

      /** @param {unknown} chunk @param {string} encoding @param {AnyFunction} done */
      _transform(chunk, encoding, done) {
        this.update(chunk, encoding);
        done();
      }

      /** @param {AnyFunction} done */
      _flush(done) {
        done(null, encode(api.resultOfHasher(hasherOf(this))));
      }
    }
    const Hash = callable(
      class Hash extends Digester {
        /** @param {Loose} [options] */
        copy(options) {
          const copy = createHash(HASHES[0], options);
          hashers.set(copy, api.copyHasher(hasherOf(this)));
          return copy;
        }
      },
      (hash, algorithm, options) => {
        refuseOptions(options, 'outputLength', 'a hash');
        hashers.set(hash, api.createHasher(algorithmOf('algorithm', algorithm)));
        Transform.call(hash, options);
      },
    );
    const Hmac = callable(class Hmac extends Digester {}, (hmac, algorithm, key, options) => {
      hashers.set(hmac, api.createHasher(algorithmOf('hmac', algorithm), bytesOf('key', key, options?.encoding)));
      Transform.call(hmac, { ...options, encoding: undefined });
    });
    return { Hash, Hmac };
  }
  /** @type {Record<string, LooseClass> | undefined} */
  let classes;
  const classNamed = (/** @type {string} */ name) => (classes ??= hashClasses())[name];
  /** @type {(algorithm: unknown, options?: Loose) => Loose} */
  const createHash = (algorithm, options) => new (classNamed('Hash'))(algorithm, options);

  /** @param {unknown} algorithm @param {unknown} data */
  function hash(algorithm, data, encoding = 'hex') {
    const hasher = api.createHasher(algorithmOf('algorithm', algorithm));
    api.feedHasher(hasher, bytesOf('input', data));
    return encode(api.resultOfHasher(hasher), encoding);
  }

  /** Each checks its arguments, and gives the work: on the pool with a callback, and otherwise at once. */
  const derivations = {
    /** @param {any[]} args @returns {(callback?: AnyFunction) => Outcome} */
    pbkdf2([password, salt, iterations, length, digest]) {
      requireType('digest', 'string', digest);
      const [secret, spice] = [bytesOf('password', password), bytesOf('salt', salt)];
      requireInteger('iterations', iterations, 1, LARGEST_INT32);
      requireInteger('keylen', length, 0, LARGEST_INT32);
      const algorithm = algorithmOf('digest', digest);
      return (callback) => api.pbkdf2(algorithm, secret, spice, length, iterations, callback);
    },

    /** @param {any[]} args @returns {(callback?: AnyFunction) => Outcome} */
    scrypt([password, salt, length, options]) {
      const [secret, spice] = [bytesOf('password', password), bytesOf('salt', salt)];
      requireInteger('keylen', length, 0, LARGEST_INT32);
      const setting = (/** @type {string} */ name, /** @type {string} */ alias, /** @type {number} */ usual) =>
        requireInteger(name, options?.[name] ?? options?.[alias] ?? 0, 0) || usual;
      const [N, r, p] = [
        setting('N', 'cost', 1 << 14),
        setting('r', 'blockSize', 8),
        setting('p', 'parallelization', 1),
      ];
      const isValid = N > 1 && Number.isInteger(Math.log2(N)) && Math.log2(N) < Math.min(32, 16 * r) && r * p < 2 ** 30;
      if (!isValid || 128 * r * (N + 2 + p) > setting('maxmem', 'maxmem', 32 << 20)) {
        throw coded(
          RangeError,
          'ERR_CRYPTO_INVALID_SCRYPT_PARAMS',
          `Invalid scrypt params${isValid ? ': memory limit exceeded' : ''}`,
        );
      }
      return (callback) => api.scrypt(secret, spice, length, N, r, p, callback);
    },
  };

  /** @param {keyof derivations} name */
  function formsOf(name) {
    /** @param {any[]} args */
    function later(...args) {
      const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
      const work = derivations[name](args);
      requireFunction('callback', callback);
      work((/** @type {Outcome} */ { value, failure }) =>
        failure ? callback(new Error(failure.description)) : callback(null, encode(value)),
      );
    }
    /** @param {unknown[]} args */
    function atOnce(...args) {
      const { value, failure } = derivations[name](args)();
      if (failure) throw new Error(failure.description);
      return encode(value);
    }
    return { [name]: later, [`${name}Sync`]: atOnce };
  }

  /** Returns the steps that fill it. @param {any} buffer @param {any[]} range In elements. */
  function filling(buffer, [offset = 0, size]) {
    if (typeof buffer === 'string') throw wrongType('buf', 'an instance of ArrayBuffer or ArrayBufferView', buffer);
    const [bytes, width] = [bytesOf('buf', buffer), buffer.BYTES_PER_ELEMENT ?? 1];
    const start = requireInteger('offset', offset, 0, bytes.length / width) * width;
    const count =
      size === undefined
        ? bytes.length - start
        : requireInteger('size', size, 0, (bytes.length - start) / width) * width;
    return () => {
      bytes.set(api.randomBytes(count), start);
      return buffer;
    };
  }

  /** @param {any} buffer @param {any[]} rest */
  function randomFill(buffer, ...rest) {
    const callback = rest.pop();
    requireFunction('callback', callback);
    const fill = filling(buffer, rest);
    api.visitThreadPool('drawing of random bytes', () => callback(null, fill()));
  }

  /** @param {number} size @param {AnyFunction} [callback] */
  function randomBytes(size, callback) {
    requireType('size', 'number', size);
    const bytes = nodeBuffers.alloc(requireInteger('size', Math.trunc(size), 0, LARGEST_INT32));
    return callback === undefined ? filling(bytes, [])() : randomFill(bytes, callback);
  }

  /** @param {any[]} args */
  function randomInt(...args) {
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    const [min, max] = args[1] === undefined ? [0, args[0]] : args;
    for (const [name, value] of Object.entries({ min, max }))
      if (!Number.isSafeInteger(value)) throw wrongType(name, 'safe integer', value);
    if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
    if (max - min >= RANDOM_RANGE) throw outOfRange('max - min', `<= ${RANDOM_RANGE - 1}`, max - min);
    let drawn;
    // A number beyond the last whole multiple of the range would favour the low results.
    do drawn = api.randomBytes(6).reduce((sum, byte) => sum * 256 + byte, 0);
    while (drawn >= RANDOM_RANGE - (RANDOM_RANGE % (max - min)));
    const result = min + (drawn % (max - min));
    return callback ? nextTick(callback, undefined, result) : result;
  }

  /** @param {unknown} first @param {unknown} second */
  function timingSafeEqual(first, second) {
    const [a, b] = Object.entries({ buf1: first, buf2: second }).map(([name, value]) => {
      if (typeof value === 'string')
        throw wrongType(name, 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView', value);
      return bytesOf(name, value);
    });
    if (a.length === b.length) return a.reduce((difference, byte, at) => difference | (byte ^ b[at]), 0) === 0;
    throw coded(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  }

  const crypto = {
    ...formsOf('pbkdf2'),
    ...formsOf('scrypt'),
    createHash,
    createHmac: (/** @type {unknown[]} */ ...args) => new (classNamed('Hmac'))(...args),
    getHashes: () => HASHES.slice(),
    getRandomValues: (/** @type {Bytes} */ array) => api.crypto.getRandomValues(array),
    hash,
    randomBytes,
    randomFill,
    randomFillSync: (/** @type {unknown} */ buffer, /** @type {unknown[]} */ ...range) => filling(buffer, range)(),
    randomInt,
    randomUUID: () => api.crypto.randomUUID(),
    timingSafeEqual,
  };
  return {
    nodeCrypto: api.lazily(crypto, {
      Hash: () => classNamed('Hash'),
      Hmac: () => classNamed('Hmac'),
      subtle: () => api.crypto.subtle,
      webcrypto: () => api.crypto,
    }),
  };
};
