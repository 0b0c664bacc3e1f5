// The everyday part of https://nodejs.org/docs/latest-v20.x/api/buffer.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { nodeEncodings: encodings } = api;
  const { coded, outOfRange, requireInteger, requireType, wrongType, wrongValue } = api.nodeErrors;
  const MOST_BYTES_SHOWN = 50;
  const LONGEST = 2 ** 32;
  const isArrayBuffer = (/** @type {unknown} */ value) =>
    value instanceof ArrayBuffer || Object.prototype.toString.call(value) === '[object SharedArrayBuffer]';
  const outOfBounds = (/** @type {string} */ message) => coded(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
  const asLatin1 = encodings.get('latin1').decode;

  /** @param {string} name @param {unknown} value */
  function requireBytes(name, value) {
    if (!(value instanceof Uint8Array)) throw wrongType(name, 'an instance of Buffer or Uint8Array', value);
    return value;
  }

  /** @param {any} size */
  function sizeOf(size) {
    requireType('size', 'number', size);
    if (!(size >= 0 && size <= LONGEST)) throw outOfRange('size', `>= 0 && <= ${LONGEST}`, size);
    return size;
  }

  /** @param {any} value @param {any} [encodingOrOffset] @param {number} [length] @returns {Buffer} */
  function from(value, encodingOrOffset, length) {
    if (typeof value === 'string') {
      const encoding = typeof encodingOrOffset === 'string' && encodingOrOffset ? encodingOrOffset : 'utf8';
      return new Buffer(encodings.get(encoding).encode(value));
    }
    if (typeof value === 'object' && value !== null) {
      if (isArrayBuffer(value)) return viewOf(value, Number(encodingOrOffset) || 0, length);
      const inner = value.valueOf?.();
      const isWrapper = inner !== value && (typeof inner === 'string' || Object(inner) === inner);
      if (isWrapper) return from(inner, encodingOrOffset, length);
      if (value.length !== undefined) return new Buffer(typeof value.length === 'number' ? value : 0);
      if (isArrayBuffer(value.buffer)) return new Buffer(0);
      if (value.type === 'Buffer' && Array.isArray(value.data)) return new Buffer(value.data);
      const text = value[Symbol.toPrimitive]?.('string');
      if (typeof text === 'string') return from(text, encodingOrOffset);
    }
    const kinds = 'string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
    throw wrongType('first argument', kinds, value);
  }

  /** @param {ArrayBuffer} memory @param {number} offset @param {number} [length] */
  function viewOf(memory, offset, length) {
    const room = memory.byteLength - offset;
    if (room < 0) throw outOfBounds('"offset" is outside of buffer bounds');
    if (length > room) throw outOfBounds('"length" is outside of buffer bounds');
    return new Buffer(memory, offset, length === undefined ? room : Math.max(0, Number(length) || 0));
  }

  /** @param {Uint8Array} a @param {Uint8Array} b */
  function order(a, b) {
    const index = a.findIndex((byte, at) => byte !== b[at]);
    return Math.sign(index < 0 ? a.length - b.length : a[index] - (b[index] ?? -1));
  }

  /**
   * @param {Buffer} buffer @param {any} value @param {any} offset @param {any} encoding
   * @param {'indexOf' | 'lastIndexOf'} method
   */
  function search(buffer, value, offset, encoding, method) {
    if (typeof offset === 'string') [offset, encoding] = [undefined, offset];
    const isForward = method === 'indexOf';
    const given = Number.isNaN(Number(offset)) ? (isForward ? 0 : buffer.length) : Math.trunc(offset);
    const findByte = isForward ? Uint8Array.prototype.indexOf : Uint8Array.prototype.lastIndexOf;
    if (typeof value === 'number') return findByte.call(buffer, value & 0xff, given);
    if (typeof value !== 'string' && !(value instanceof Uint8Array)) {
      throw wrongType('value', 'number or string or an instance of Buffer or Uint8Array', value);
    }
    const needle = asLatin1(typeof value === 'string' ? new Uint8Array(encodings.get(encoding).encode(value)) : value);
    const start = given < 0 ? buffer.length + given : given;
    if (start < 0 && needle && !isForward) return -1;
    const haystack = asLatin1(buffer);
    /** @param {number} from */
    const findText = (from) => (isForward ? haystack.indexOf(needle, from) : haystack.lastIndexOf(needle, from));
    const isWide = needle && encodings.has(encoding) && encodings.get(encoding) === encodings.get('utf16le');
    let found = findText(isWide ? start & ~1 : start);
    // A match must begin where a character does.
    while (isWide && found % 2 === 1) found = findText(isForward ? found + 1 : found - 1);
    return found;
  }

  /** @extends {Uint8Array<ArrayBuffer>} */
  class Buffer extends Uint8Array {
    /** @param {any} [value] @param {any} [encodingOrOffset] @param {number} [length] */
    constructor(value, encodingOrOffset, length) {
      super(typeof value === 'string' ? from(value, encodingOrOffset) : value, encodingOrOffset, length);
    }

    /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
    toString(encoding, start = 0, end = this.length) {
      const part = this.subarray(Math.max(0, start), Math.max(0, end));
      return part.length ? encodings.get(encoding).decode(part) : '';
    }

    /** @param {any[]} args */
    toLocaleString(...args) {
      return this.toString(...args);
    }

    /** @param {number} [start] @param {number} [end] */
    slice(start, end) {
      return this.subarray(start, end);
    }

    /** @param {any} value @param {any} [start] @param {any} [end] @param {any} [encoding] */
    fill(value, start, end, encoding) {
      if (typeof value === 'string' && typeof start === 'string') [start, encoding] = [undefined, start];
      else if (typeof value === 'string' && typeof end === 'string') [end, encoding] = [undefined, end];
      const pattern =
        typeof value === 'string'
          ? encodings.get(encoding || 'utf8').encode(value)
          : ArrayBuffer.isView(value)
            ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
            : [value & 0xff];
      const first = start === undefined ? 0 : requireInteger('offset', start, 0, LONGEST);
      const last = start === undefined || end === undefined ? this.length : requireInteger('end', end, 0, this.length);
      if (first >= last) return this;
      if (!pattern.length && value !== '') throw wrongValue('value', value);
      const part = new Uint8Array(this.buffer, this.byteOffset + first, last - first);
      part.set(new Uint8Array(pattern.length ? pattern : [0]).subarray(0, part.length));
      // The engine's own `fill` takes each byte in turn.
      for (let size = pattern.length || 1; size < part.length; size *= 2) part.copyWithin(size, 0, size);
      return this;
    }

    /** @param {string} text @param {any} [offset] @param {any} [length] @param {any} [encoding] */
    write(text, offset, length, encoding) {
      if (offset === undefined) length = encoding = undefined;
      else if (typeof offset === 'string' && length === undefined) [offset, encoding] = [0, offset];
      else if (typeof length === 'string') [length, encoding] = [undefined, length];
      const start = offset === undefined ? 0 : requireInteger('offset', offset, 0, this.length);
      const most = length === undefined ? this.length : requireInteger('length', length, 0, this.length);
      const codec = encodings.get(encoding || 'utf8');
      requireType('string', 'string', text);
      const fitting = new Uint8Array(codec.encode(text)).subarray(0, Math.min(most, this.length - start));
      // No part of a character, or of a UTF-16 unit, is written.
      const count =
        codec === encodings.get('utf8')
          ? codec.whole(fitting)
          : codec === encodings.get('utf16le')
            ? fitting.length & ~1
            : fitting.length;
      this.set(fitting.subarray(0, count), start);
      return count;
    }

    /** @param {Uint8Array} target @param {number} [offset] @param {number} [start] @param {number} [end] */
    copy(target, offset, start, end = this.length) {
      requireBytes('target', target);
      [offset, start, end] = [offset, start, end].map((number) => (Number.isFinite(+number) ? Math.floor(number) : 0));
      if (offset < 0) throw outOfRange('targetStart', '>= 0', offset);
      if (start < 0 || start > this.length) throw outOfRange('sourceStart', `>= 0 && <= ${this.length}`, start);
      if (end < 0) throw outOfRange('sourceEnd', '>= 0', end);
      const part = this.subarray(start, end).subarray(0, Math.max(0, target.length - offset));
      if (part.length) target.set(part, offset);
      return part.length;
    }

    /** @param {any} value @param {any} [offset] @param {string} [encoding] */
    indexOf(value, offset, encoding) {
      return search(this, value, offset, encoding, 'indexOf');
    }

    /** @param {any} value @param {any} [offset] @param {string} [encoding] */
    lastIndexOf(value, offset, encoding) {
      return search(this, value, offset, encoding, 'lastIndexOf');
    }

    /** @param {any} value @param {any} [offset] @param {string} [encoding] */
    includes(value, offset, encoding) {
      return this.indexOf(value, offset, encoding) >= 0;
    }

    /** @param {Uint8Array} target */
    compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = this.length) {
      requireBytes('target', target);
      requireInteger('targetStart', targetStart, 0, LONGEST);
      requireInteger('targetEnd', targetEnd, 0, target.length);
      requireInteger('sourceStart', sourceStart, 0, LONGEST);
      requireInteger('sourceEnd', sourceEnd, 0, this.length);
      return order(this.subarray(sourceStart, sourceEnd), target.subarray(targetStart, targetEnd));
    }

    /** @param {Uint8Array} other */
    equals(other) {
      return order(this, requireBytes('otherBuffer', other)) === 0;
    }

    toJSON() {
      return { type: 'Buffer', data: [...this] };
    }

    [Symbol.for('nodejs.util.inspect.custom')]() {
      const more = this.length - MOST_BYTES_SHOWN;
      const shown = this.toString('hex', 0, MOST_BYTES_SHOWN).replace(/..(?!$)/g, '$& ');
      return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
    }
  }

  /** @param {Buffer} buffer @param {number} offset @param {number} size @returns {any} */
  function placeOfNumber(buffer, offset, size) {
    requireType('offset', 'number', offset);
    if (Math.floor(offset) !== offset) throw outOfRange('offset', 'an integer', offset);
    const last = buffer.length - size;
    if (last < 0) throw outOfBounds('Attempt to access memory outside buffer bounds');
    if (offset < 0 || offset > last) throw outOfRange('offset', `>= 0 and <= ${last}`, offset);
    return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
  }

  /** @param {string} type Such as `UInt8`. @param {number} bits @param {any} value */
  function requireFit(type, bits, value) {
    if (!type.includes('Int')) return;
    const least = type.includes('UInt') ? 0n : -(1n << BigInt(bits - 1));
    const most = least + (1n << BigInt(bits)) - 1n;
    if (value < least || value > most) throw outOfRange('value', `>= ${least} and <= ${most}`, value);
  }

  /** Each kind of number's bits, getter and setter. @type {Record<string, [number, AnyFunction, AnyFunction]>} */
  const NUMBERS = {
    Int8: [8, DataView.prototype.getInt8, DataView.prototype.setInt8],
    UInt8: [8, DataView.prototype.getUint8, DataView.prototype.setUint8],
    Int16: [16, DataView.prototype.getInt16, DataView.prototype.setInt16],
    UInt16: [16, DataView.prototype.getUint16, DataView.prototype.setUint16],
    Int32: [32, DataView.prototype.getInt32, DataView.prototype.setInt32],
    UInt32: [32, DataView.prototype.getUint32, DataView.prototype.setUint32],
    BigInt64: [64, DataView.prototype.getBigInt64, DataView.prototype.setBigInt64],
    BigUInt64: [64, DataView.prototype.getBigUint64, DataView.prototype.setBigUint64],
    Float: [32, DataView.prototype.getFloat32, DataView.prototype.setFloat32],
    Double: [64, DataView.prototype.getFloat64, DataView.prototype.setFloat64],
  };
  for (const [name, [bits, get, set]] of Object.entries(NUMBERS)) {
    for (const byteOrder of bits === 8 ? [''] : ['BE', 'LE']) {
      /** @this {Buffer} */
      const read = function (offset = 0) {
        return Reflect.apply(get, placeOfNumber(this, offset, bits / 8), [0, byteOrder === 'LE']);
      };
      /** @this {Buffer} @param {any} value */
      const write = function (value, offset = 0) {
        requireFit(name, bits, name.startsWith('Big') ? value : Number(value));
        Reflect.apply(set, placeOfNumber(this, offset, bits / 8), [0, value, byteOrder === 'LE']);
        return offset + bits / 8;
      };
      for (const spelling of [name, name.replace('UInt', 'Uint')]) {
        Object.defineProperties(Buffer.prototype, {
          [`read${spelling}${byteOrder}`]: { value: read, writable: true, configurable: true },
          [`write${spelling}${byteOrder}`]: { value: write, writable: true, configurable: true },
        });
      }
    }
  }

  /** Old code calls it without `new`. @param {[any, any?, number?]} args */
  function PublicBuffer(...args) {
    return new Buffer(...args);
  }
  Object.defineProperties(Object.setPrototypeOf(PublicBuffer, Uint8Array), {
    name: { value: 'Buffer' },
    prototype: { value: Buffer.prototype },
    [Symbol.species]: { value: Buffer, configurable: true },
  });
  Buffer.prototype.constructor = PublicBuffer;

  /** @param {any} view */
  const viewing = (view) => (view instanceof Buffer ? view : new Buffer(view.buffer, view.byteOffset, view.byteLength));

  /** @param {Uint8Array[]} list @param {number} [length] */
  function concat(list, length) {
    if (!Array.isArray(list)) throw wrongType('list', 'an instance of Array', list);
    if (!list.length) return new Buffer(0);
    const total = list.reduce((sum, part, index) => sum + requireBytes(`list[${index}]`, part).length, 0);
    const whole = new Buffer(length === undefined ? total : requireInteger('length', length, 0, LONGEST));
    list.reduce((offset, part) => offset + Buffer.prototype.copy.call(part, whole, offset), 0);
    return whole;
  }

  /** @param {any} value @param {string} [encoding] */
  function byteLength(value, encoding) {
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    if (typeof value !== 'string') throw wrongType('string', 'string or an instance of Buffer or ArrayBuffer', value);
    // Node takes these to be well formed.
    if (/^hex$/i.test(encoding)) return value.length >>> 1;
    if (/^base64(url)?$/i.test(encoding)) return (value.replace(/==?$/, '').length * 3) >>> 2;
    return from(value, encodings.has(encoding) ? encoding : 'utf8').length;
  }

  /** @param {number} size @param {unknown} [fill] @param {string} [encoding] */
  function alloc(size, fill, encoding) {
    const buffer = new Buffer(sizeOf(size));
    return fill === undefined || !buffer.length ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
  }

  return {
    nodeBuffers: { alloc, concat, from, viewing },
    Buffer: Object.assign(PublicBuffer, {
      alloc,
      byteLength,
      concat,
      from,
      allocUnsafeSlow: (/** @type {number} */ size) => alloc(size),
      allocUnsafe: (/** @type {number} */ size) => alloc(size),
      /** @param {unknown} a @param {unknown} b */
      compare: (a, b) => order(requireBytes('buf1', a), requireBytes('buf2', b)),
      isBuffer: (/** @type {unknown} */ value) => value instanceof Buffer,
      isEncoding: encodings.has,
    }),
  };
};
