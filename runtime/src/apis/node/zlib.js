// https://nodejs.org/docs/latest-v20.x/api/zlib.html, without Brotli.
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nodeBuffers } = api;
  const { Transform } = api.nodeDuplexes;
  const { coded, refuseOptions, requireFunction, requireInteger, unsupported, wrongType } = api.nodeErrors;

  /** @param {string} names Separated by spaces. @param {number} first */
  const numbered = (names, first) => Object.fromEntries(names.split(' ').map((name, at) => [`Z_${name}`, first + at]));
  const CODES = numbered('VERSION_ERROR BUF_ERROR MEM_ERROR DATA_ERROR STREAM_ERROR ERRNO OK STREAM_END NEED_DICT', -6);
  /** @type {Record<string, number>} */
  const constants = Object.freeze({
    ...CODES,
    ...numbered('NO_FLUSH PARTIAL_FLUSH SYNC_FLUSH FULL_FLUSH FINISH BLOCK', 0),
    ...numbered('DEFAULT_STRATEGY FILTERED HUFFMAN_ONLY RLE FIXED', 0),
    ...numbered('DEFAULT_COMPRESSION NO_COMPRESSION BEST_SPEED', -1),
    Z_BEST_COMPRESSION: 9,
    Z_DEFAULT_CHUNK: 1 << 14,
    Z_DEFAULT_LEVEL: -1,
    Z_DEFAULT_MEMLEVEL: 8,
    Z_DEFAULT_WINDOWBITS: 15,
    Z_MIN_CHUNK: 64,
  });
  const { Z_BLOCK, Z_FINISH, Z_FULL_FLUSH, Z_NO_FLUSH } = constants;

  /**
   * Whether each compresses, and how it tells zlib of its header.
   * @type {Record<string, [boolean, (bits: number) => number]>}
   */
  const KINDS = {
    Deflate: [true, (bits) => bits],
    DeflateRaw: [true, (bits) => -Math.max(bits, 9)],
    Gunzip: [false, (bits) => bits + 16],
    Gzip: [true, (bits) => Math.max(bits, 9) + 16],
    Inflate: [false, (bits) => bits],
    InflateRaw: [false, (bits) => -bits],
    Unzip: [false, (bits) => bits + 32],
  };

  /** @param {string} name @param {any} value @param {number} least */
  function requireWithin(name, value, least, most = 2 ** 32) {
    if (value < least || value > most) throw api.nodeErrors.outOfRange(name, `>= ${least} and <= ${most}`, value);
    return requireInteger(name, value, least);
  }

  /** One zlib stream. Its output is cut as Node's is, which fills a buffer of `chunkSize` and then takes another. */
  class Codec {
    #handle;
    #name;
    #size;
    #used = 0;
    /** How much of the last input was after the end of the compressed data. */
    inputLeft = 0;

    /** @param {string} kind @param {Loose} options */
    constructor(kind, options) {
      refuseOptions(options, 'dictionary info', 'zlib');
      const setting = (
        /** @type {string} */ name,
        /** @type {number} */ usual,
        /** @type {[number, number?]} */ ...range
      ) => requireWithin(`options.${name}`, Number.isNaN(options[name]) ? usual : (options[name] ?? usual), ...range);
      const [isDeflating, bitsOf] = KINDS[kind];
      const bits = !isDeflating && options.windowBits === 0 ? 15 : setting('windowBits', 15, 8, 15);
      const others = [setting('level', -1, -1, 9), setting('memLevel', 8, 1, 9), setting('strategy', 0, 0, 4)];
      this.#handle = api.createCodec(isDeflating, bitsOf(bits), ...others);
      this.#name = `step of \`${kind.toLowerCase()}\``;
      this.#size = setting('chunkSize', 1 << 14, 64);
      this.flush = setting('flush', Z_NO_FLUSH, 0, Z_BLOCK);
      this.finishFlush = setting('finishFlush', Z_FINISH, 0, Z_BLOCK);
      this.mostOutput = setting('maxOutputLength', 2 ** 32, 1, 2 ** 32);
    }

    /**
     * With no input, it goes on with the last.
     * @param {Uint8Array | undefined} input @param {number} flush @param {AnyFunction} [then]
     */
    step(input, flush, then) {
      const callback = then && ((/** @type {Outcome} */ outcome) => then(this.#take(outcome)));
      const outcome = api.stepCodec(this.#handle, this.#name, input, flush, this.#size - this.#used, callback);
      return outcome && this.#take(outcome);
    }

    /** @param {Outcome} outcome */
    #take({ value: [bytes, inputLeft, errno, message] }) {
      const output = nodeBuffers.from(bytes);
      const hasMore = this.#used + output.length === this.#size;
      [this.#used, this.inputLeft] = [hasMore ? 0 : this.#used + output.length, inputLeft];
      const code = Object.keys(CODES).find((name) => CODES[name] === errno);
      return { output, hasMore, error: message && Object.assign(new Error(message), { errno, code }) };
    }

    /** @param {number} length */
    tooLarge(length) {
      const message = `Cannot create a Buffer larger than ${this.mostOutput} bytes`;
      return length > this.mostOutput ? coded(RangeError, 'ERR_BUFFER_TOO_LARGE', message) : undefined;
    }
  }

  /** An empty write of one of these stands for a flush of its kind. */
  const FLUSHES = Array.from({ length: Z_BLOCK + 1 }, () => nodeBuffers.alloc(0));

  class Zlib extends Transform {
    /** @param {Uint8Array} chunk @param {string} _encoding @param {AnyFunction} done */
    _transform(chunk, _encoding, done) {
      const codec = this._codec;
      const isLast = this.writableEnded && this.writableLength === chunk.length;
      const asked = FLUSHES.indexOf(chunk);
      const flush = isLast ? codec.finishFlush : asked < 0 ? codec.flush : asked;
      /** @param {{output: Uint8Array, hasMore: boolean, error?: Error}} step */
      const stepped = ({ output, hasMore, error }) => {
        if (error) return void this.destroy(error);
        const hasRoom = this.destroyed || !output.length || this.push(output);
        if (this.destroyed) return done();
        const goOn = () => codec.step(undefined, flush, stepped);
        if (hasMore) return hasRoom ? goOn() : void (this._goOn = goOn);
        this.bytesWritten += chunk.length - codec.inputLeft;
        if (codec.inputLeft) this.push(null);
        return done();
      };
      codec.step(chunk, flush, stepped);
    }

    _read() {
      const goOn = this._goOn;
      this._goOn = undefined;
      goOn?.();
      super._read();
    }

    /** `finish` does not wait for the last of the output. @param {AnyFunction} done */
    _final(done) {
      done();
    }

    /** @param {AnyFunction} done */
    _flush(done) {
      this._transform(nodeBuffers.alloc(0), '', done);
    }

    /** @param {any[]} args */
    flush(...args) {
      const callback = args.find((it) => typeof it === 'function');
      const kind = requireInteger('kind', typeof args[0] === 'number' ? args[0] : Z_FULL_FLUSH, 0, Z_BLOCK);
      if (!this.writableEnded) this.write(FLUSHES[kind], callback);
      else if (callback && this.writableFinished) api.nextTick(callback);
      else if (callback) this.once('end', callback);
    }

    /** @param {AnyFunction} [callback] */
    close(callback) {
      if (callback) api.streamEnds.finished(this, callback);
      this.destroy();
    }

    reset() {
      this._codec = this._newCodec();
    }

    params() {
      throw unsupported('`params` of a zlib stream');
    }
  }

  /** @param {any} data @returns {Uint8Array} */
  function bytesOf(data) {
    if (ArrayBuffer.isView(data)) return nodeBuffers.viewing(data);
    if (typeof data === 'string' || api.kindOf(data) === 'ArrayBuffer') return nodeBuffers.from(data);
    throw wrongType('buffer', 'string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer', data);
  }

  /** @param {Codec} codec @param {Uint8Array} input */
  function convertAtOnce(codec, input) {
    const chunks = [];
    for (let [length, goesOn] = [0, true]; goesOn;) {
      const { output, hasMore, error } = codec.step(chunks.length ? undefined : input, codec.finishFlush);
      const problem = error ?? codec.tooLarge((length += output.length));
      if (problem) throw problem;
      chunks.push(output);
      goesOn = hasMore;
    }
    return nodeBuffers.concat(chunks);
  }

  /** @param {Loose} stream @param {Uint8Array} input @param {AnyFunction} callback */
  function convertLater(stream, input, callback) {
    let [chunks, length] = [/** @type {Uint8Array[]} */ ([]), 0];
    stream.on('data', (/** @type {Uint8Array} */ chunk) => {
      chunks.push(chunk);
      const problem = stream._codec.tooLarge((length += chunk.length));
      if (problem) stream.destroy(problem);
    });
    stream.on('error', callback).on('end', () => {
      stream.close();
      callback(null, nodeBuffers.concat(chunks));
    });
    stream.end(input);
  }

  /** @type {Loose} */
  const zlib = {
    codes: { ...CODES, ...Object.fromEntries(Object.entries(CODES).map(([name, number]) => [number, name])) },
    constants,
    crc32: (/** @type {unknown} */ data, start = 0) =>
      api.crc32(bytesOf(data), requireInteger('value', start, 0, 2 ** 32 - 1)),
  };
  for (const kind of Object.keys(KINDS)) {
    const named = Object.defineProperty(class extends Zlib {}, 'name', { value: kind });
    const Kind = api.nodeClasses.callable(named, (stream, options) => {
      Object.assign(stream, { bytesWritten: 0, _newCodec: () => new Codec(kind, options ?? {}) }).reset();
      Transform.call(stream, {
        ...options,
        encoding: null,
        flush: undefined,
        objectMode: false,
        writableObjectMode: false,
      });
    });
    const verb = kind[0].toLowerCase() + kind.slice(1);
    zlib[kind] = Kind;
    zlib[`create${kind}`] = (/** @type {Loose} */ options) => new Kind(options);
    zlib[`${verb}Sync`] = (/** @type {unknown} */ data, /** @type {Loose} */ options) =>
      convertAtOnce(new Codec(kind, options ?? {}), bytesOf(data));
    zlib[verb] = (/** @type {unknown} */ data, /** @type {any[]} */ ...rest) => {
      const callback = rest.pop();
      requireFunction('callback', callback);
      convertLater(new Kind(rest[0]), bytesOf(data), callback);
    };
  }
  Object.entries(constants).forEach(([name, value]) => Object.defineProperty(zlib, name, { value }));

  return { nodeZlib: zlib };
};
