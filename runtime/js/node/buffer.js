// The everyday part of https://nodejs.org/docs/latest-v20.x/api/buffer.html

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const MOST_BYTES_SHOWN = 50;
  const fromUnits = (/** @type {ArrayLike<number>} */ units) => Array.from(units, (it) => String.fromCharCode(it)).join('');
  const toUnits = (/** @type {string} */ text) => Array.from({ length: text.length }, (_, index) => text.charCodeAt(index));
  const { atob, btoa } = globalThis;
  const fromBase64 = (/** @type {string} */ text) => toUnits(atob(text.split('=')[0].replaceAll('-', '+').replaceAll('_', '/').replace(/[^A-Za-z0-9+/]/g, '').replace(/^((?:.{4})*).$/, '$1')));

  /** For each, the way to bytes and the way back. @type {Record<string, [(text: string) => ArrayLike<number>, (bytes: Uint8Array) => string]>} */
  const ENCODINGS = {
    utf8: [(text) => new api.TextEncoder().encode(text), (bytes) => new api.TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)],
    utf16le: [(text) => new Uint8Array(new Uint16Array(toUnits(text)).buffer), (bytes) => fromUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1))],
    latin1: [toUnits, fromUnits],
    ascii: [toUnits, (bytes) => fromUnits(bytes.map((it) => it & 0x7f))],
    hex: [(text) => (/^([\da-f]{2})*/i.exec(text)[0].match(/../g) ?? []).map((it) => parseInt(it, 16)), (bytes) => Array.from(bytes, (it) => it.toString(16).padStart(2, '0')).join('')],
    base64: [fromBase64, (bytes) => btoa(fromUnits(bytes))],
    base64url: [fromBase64, (bytes) => btoa(fromUnits(bytes)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')],
  };
  const find = (/** @type {string} */ name) => ENCODINGS[name.toLowerCase().replace('-', '').replace('ucs2', 'utf16le').replace('binary', 'latin1')];

  /** @param {unknown} name */
  function encodingOf(name) {
    const encoding = find(typeof name === 'string' && name ? name : 'utf8');
    if (!Array.isArray(encoding)) throw api.nodeErrors.coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
    return encoding;
  }

  /** @param {any} value @param {any} [encodingOrOffset] @param {number} [length] @returns {Buffer} */
  function from(value, encodingOrOffset, length) {
    if (typeof value === 'string') return new Buffer(encodingOf(encodingOrOffset)[0](value));
    if (value instanceof ArrayBuffer) return new Buffer(value, encodingOrOffset, length);
    if (value?.type === 'Buffer' || (typeof value === 'object' && value?.length !== undefined)) return new Buffer(value.data ?? value);
    throw api.nodeErrors.wrongType('first', 'string or an instance of Buffer, ArrayBuffer, or Array', value);
  }

  /** @param {Uint8Array} a @param {Uint8Array} b */
  function compare(a, b) {
    const index = a.findIndex((it, at) => it !== b[at]);
    return Math.sign(index < 0 ? a.length - b.length : a[index] - (b[index] ?? -1));
  }

  /** @extends {Uint8Array<ArrayBuffer>} */
  class Buffer extends Uint8Array {
    /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
    toString(encoding, start, end) {
      return encodingOf(encoding)[1](this.subarray(start, end));
    }

    /** @param {number} [start] @param {number} [end] */
    slice(start, end) {
      return this.subarray(start, end);
    }

    /** @param {any} value @param {any[]} rest */
    fill(value, ...rest) {
      const [pattern, [start, end]] = [typeof value === 'object' || typeof value === 'string' ? from(value, rest.at(-1)) : [value], rest.filter((it) => typeof it === 'number')];
      if (pattern.length <= 1) return super.fill(pattern[0], start, end);
      this.subarray(start, end).forEach((_, index, part) => (part[index] = pattern[index % pattern.length]));
      return this;
    }

    /** @param {string} text @param {any[]} rest */
    write(text, ...rest) {
      const [offset, length] = rest.filter((it) => typeof it === 'number');
      return from(text, rest.at(-1)).copy(this, offset, 0, length);
    }

    /** @param {Uint8Array} target @param {number} [start] @param {number} [end] */
    copy(target, offset = 0, start, end) {
      const part = this.subarray(start, end).subarray(0, Math.max(0, target.length - offset));
      target.set(part, offset);
      return part.length;
    }

    /** @param {any} value @param {any} [offset] @param {string} [encoding] */
    indexOf(value, offset, encoding) {
      if (typeof value === 'number') return super.indexOf(value, offset);
      const start = typeof offset === 'number' ? offset : 0;
      return fromUnits(this).indexOf(fromUnits(from(value, encoding ?? offset)), start < 0 ? this.length + start : start);
    }

    /** @param {any} value @param {any} [offset] @param {string} [encoding] */
    includes(value, offset, encoding) {
      return this.indexOf(value, offset, encoding) >= 0;
    }

    /** @param {Uint8Array} other */
    compare(other) {
      return compare(this, other);
    }

    /** @param {Uint8Array} other */
    equals(other) {
      return compare(this, other) === 0;
    }

    toJSON() {
      return { type: 'Buffer', data: [...this] };
    }

    [Symbol.for('nodejs.util.inspect.custom')]() {
      const more = this.length - MOST_BYTES_SHOWN;
      return `<Buffer ${this.toString('hex', 0, MOST_BYTES_SHOWN).replace(/..(?!$)/g, '$& ')}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
    }
  }

  const NUMBERS = { Int8: 'Int8', UInt8: 'Uint8', Int16: 'Int16', UInt16: 'Uint16', Int32: 'Int32', UInt32: 'Uint32', BigInt64: 'BigInt64', BigUInt64: 'BigUint64', Float: 'Float32', Double: 'Float64' };
  for (const [name, type] of Object.entries(NUMBERS)) {
    const viewOf = (/** @type {Buffer} */ it) => /** @type {any} */ (new DataView(it.buffer, it.byteOffset, it.length));
    for (const order of name.endsWith('8') ? [''] : ['BE', 'LE']) {
      Object.defineProperties(Buffer.prototype, {
        [`read${name}${order}`]: { value(offset = 0) { return viewOf(this)[`get${type}`](offset, order === 'LE') } },
        [`write${name}${order}`]: { value(/** @type {number} */ value, offset = 0) { return viewOf(this)[`set${type}`](offset, value, order === 'LE') ?? offset + Number(/\d+/.exec(type)) / 8 } },
      });
    }
  }

  /** @param {Uint8Array[]} list */
  function concat(list, length = list.reduce((sum, it) => sum + it.length, 0)) {
    const whole = new Buffer(length);
    list.reduce((offset, it) => offset + Buffer.prototype.copy.call(it, whole, offset), 0);
    return whole;
  }

  return {
    Buffer: Object.assign(Buffer, {
      compare, concat, from,
      alloc: (/** @type {number} */ size, fill = 0, encoding = 'utf8') => new Buffer(size).fill(fill, encoding),
      allocUnsafe: (/** @type {number} */ size) => new Buffer(size),
      byteLength: (/** @type {any} */ value, /** @type {string} */ encoding) => (typeof value === 'string' ? from(value, encoding) : value).byteLength,
      isBuffer: (/** @type {unknown} */ value) => value instanceof Buffer,
      isEncoding: (/** @type {unknown} */ name) => typeof name === 'string' && Array.isArray(find(name)),
    }),
  };
};
