// https://w3c.github.io/FileAPI/

/** @param {Api} api */
(api) => {
  'use strict';

  /** @param {unknown} blob @returns {Bytes} */
  function bytesOfBlob(blob) {
    const state = api.unwrap(blob, 'Blob');
    if (!state) throw new TypeError("The value is not of type 'Blob'.");
    return state.content;
  }

  const { TextEncoder } = api;

  /** A string is left as it is, since the options that follow may change its line endings. @param {any} part */
  function convertPart(part) {
    const isView = ArrayBuffer.isView(part);
    if (!isView && api.kindOf(part) !== 'ArrayBuffer') return api.unwrap(part, 'Blob')?.content ?? `${part}`;
    // A buffer that has been detached cannot be viewed.
    if ((isView ? /** @type {any} */ (part.buffer) : part).detached) return new Uint8Array();
    return isView ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength) : new Uint8Array(part);
  }

  /** @param {string} name @param {any} parts @returns {(string | Uint8Array)[]} */
  function convertParts(name, parts) {
    if (Object(parts) !== parts) {
      throw new TypeError(`Failed to construct '${name}': The provided value cannot be converted to a sequence.`);
    }
    const converted = [];
    for (const part of parts) converted.push(convertPart(part));
    return converted;
  }

  /** @param {unknown} given */
  function normalizeType(given) {
    const type = given === undefined ? '' : `${given}`;
    return /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
  }

  /** @param {string} name @param {any} options */
  function convertOptions(name, options) {
    if (options === undefined || options === null) return { isNative: false, type: '' };
    const refusal = (/** @type {string} */ problem) => new TypeError(`Failed to construct '${name}': ${problem}`);
    if (Object(options) !== options) throw refusal(`The provided value is not of type '${name}PropertyBag'.`);
    const { endings: given = 'transparent' } = options;
    const endings = `${given}`;
    if (endings !== 'transparent' && endings !== 'native') {
      throw refusal(`The provided value '${endings}' is not a valid enum value of type EndingType.`);
    }
    return { isNative: endings === 'native', type: normalizeType(options.type) };
  }

  /**
   * https://w3c.github.io/FileAPI/#process-blob-parts
   * @param {(string | Uint8Array)[]} parts @param {boolean} isNative
   */
  function processParts(parts, isNative) {
    const encode = (/** @type {string} */ text) =>
      new TextEncoder().encode(isNative ? text.replace(/\r\n?/g, '\n') : text);
    const pieces = parts.map((part) => (typeof part === 'string' ? encode(part) : part));
    const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    let offset = 0;
    for (const piece of pieces.filter(({ length }) => length > 0)) {
      bytes.set(piece, offset);
      offset += piece.length;
    }
    return bytes;
  }

  /** A half goes to the even neighbour. https://webidl.spec.whatwg.org/#Clamp @param {any} given */
  function clamp(given) {
    const number = +given || 0;
    const rounded = Math.round(number);
    return rounded - number === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
  }

  /** @template T @param {Blob} blob @param {(bytes: Bytes) => T} convert @returns {Promise<T>} */
  function read(blob, convert) {
    return new Promise((resolve) => {
      api.afterRoundTrip('blob read', () => resolve(convert(blob.content.slice())));
    });
  }

  class Blob {
    content = new Uint8Array();
    size = 0;
    type = '';

    /** @param {unknown} [parts] @param {unknown} [options] */
    constructor(parts = [], options = undefined) {
      const converted = convertParts('Blob', parts);
      this._fill(converted, convertOptions('Blob', options));
    }

    /** @param {(string | Uint8Array)[]} parts @param {{isNative: boolean, type: string}} options */
    _fill(parts, { isNative, type }) {
      this.content = processParts(parts, isNative);
      this.size = this.content.length;
      this.type = type;
    }

    /**
     * https://w3c.github.io/FileAPI/#slice-blob
     * @param {unknown} [start] @param {unknown} [end] @param {unknown} [type]
     */
    slice(start = 0, end = Infinity, type = undefined) {
      const part = this.content.subarray(clamp(start), clamp(end));
      return new Blob([part], { type });
    }

    text() {
      return read(this, (bytes) => new api.TextDecoder().decode(bytes));
    }

    bytes() {
      return read(this, (bytes) => bytes);
    }

    arrayBuffer() {
      return read(this, (bytes) => bytes.buffer);
    }

    stream() {
      return api.streamOfFeed(api.feeds.feedOfBlob(this.content), false);
    }
  }
  api.define(Blob, { isConstructible: true, readonly: ['size', 'type'], promises: ['text', 'bytes', 'arrayBuffer'] });

  class File extends Blob {
    name;
    lastModified;

    /** @param {unknown} parts @param {unknown} name @param {any} [options] */
    constructor(parts, name, options = undefined) {
      super();
      const converted = convertParts('File', parts);
      this.name = `${name}`.toWellFormed();
      this._fill(converted, convertOptions('File', options));
      const time = options?.lastModified;
      const whole = time === undefined ? Date.now() : Math.trunc(time);
      this.lastModified = Number.isFinite(whole) ? whole : 0;
    }
  }
  api.define(File, { isConstructible: true, readonly: ['name', 'lastModified'] });

  /** @param {Blob} blob */
  function createObjectURL(blob) {
    const url = `blob:${api.ownOrigin()}/${api.repeatableUUID()}`;
    api.storeBlob(url, blob.type, bytesOfBlob(blob));
    return url;
  }

  /** @param {Bytes} bytes @param {string} name @param {string} type @param {number} [lastModified] */
  const fileOfBytes = (bytes, name, type, lastModified) => new File([bytes], name, { type, lastModified });

  return { Blob, File, bytesOfBlob, createObjectURL, fileOfBytes };
};
