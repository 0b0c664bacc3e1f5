// https://w3c.github.io/FileAPI/

/** @param {Api} api */
(api) => {
  'use strict';
  /** @type {WeakMap<object, Bytes>} */
  const contents = new WeakMap();

  /** @param {object} blob */
  function bytesOfBlob(blob) {
    if (!contents.has(blob)) throw new TypeError("The value is not of type 'Blob'.");
    return contents.get(blob);
  }

  /** @param {any} part @returns {Uint8Array} */
  function bytesOf(part) {
    if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
    return part instanceof ArrayBuffer
      ? new Uint8Array(part)
      : (contents.get(part) ?? new api.TextEncoder().encode(`${part}`));
  }

  /** @template T @param {object} blob @param {(bytes: Bytes) => T} convert @returns {Promise<T>} */
  function read(blob, convert) {
    return new Promise((resolve) => {
      const bytes = bytesOfBlob(blob);
      api.afterRoundTrip('blob read', () => resolve(convert(bytes.slice())));
    });
  }

  class Blob {
    #type;

    /** @param {Iterable<unknown>} [parts] @param {BlobPropertyBag} [options] */
    constructor(parts = [], options = {}) {
      if (typeof parts !== 'object') throw new TypeError('The provided value cannot be converted to a sequence.');
      const pieces = [...parts].map((part) => {
        const hasNativeEndings = typeof part === 'string' && options?.endings === 'native';
        return bytesOf(hasNativeEndings ? part.replace(/\r\n?/g, '\n') : part);
      });
      const bytes = new Uint8Array(pieces.reduce((sum, it) => sum + it.length, 0));
      pieces.reduce((at, it) => (bytes.set(it, at), at + it.length), 0);
      contents.set(this, bytes);
      const type = `${options?.type ?? ''}`;
      this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
    }

    get size() {
      return bytesOfBlob(this).length;
    }

    get type() {
      return this.#type;
    }

    /** @param {number} [start] @param {number} [end] @param {string} [type] */
    slice(start, end, type) {
      return new Blob([bytesOfBlob(this).subarray(start, end)], { type });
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
      return api.streamOfBytes(() => bytesOfBlob(this).slice());
    }
  }

  class File extends Blob {
    #name;
    #lastModified;

    /** @param {Iterable<unknown>} parts @param {string} name @param {FilePropertyBag} [options] */
    constructor(parts, name, options = {}) {
      super(parts, options);
      this.#name = `${name}`;
      this.#lastModified = Number(options?.lastModified ?? Date.now());
    }

    get name() {
      return this.#name;
    }

    get lastModified() {
      return this.#lastModified;
    }
  }

  const asBinary = (/** @type {Bytes} */ bytes) => Array.from(bytes, (it) => String.fromCharCode(it)).join('');
  const { btoa } = globalThis;

  /**
   * Deviation: as in Chromium, the charset of the blob's type plays no part.
   * https://w3c.github.io/FileAPI/#blob-package-data
   * @param {Bytes} bytes @param {string} [label]
   */
  function decodeText(bytes, label) {
    const marks = { 'utf-8': [0xef, 0xbb, 0xbf], 'utf-16be': [0xfe, 0xff], 'utf-16le': [0xff, 0xfe] };
    const marked = Object.entries(marks).find(([, mark]) => mark.every((byte, index) => bytes[index] === byte));
    try {
      return new api.TextDecoder(marked?.[0] ?? label).decode(bytes);
    } catch {
      // The label is no encoding's.
      return new api.TextDecoder().decode(bytes);
    }
  }

  class FileReader extends api.EventTarget {
    #state = 0;
    /** @type {unknown} */
    #result = null;
    /** @type {DOMException} */
    #error = null;
    #reads = 0;

    get readyState() {
      return this.#state;
    }

    get result() {
      return this.#result;
    }

    get error() {
      return this.#error;
    }

    /** @param {Blob} blob @param {string} [encoding] */
    readAsText(blob, encoding) {
      this.#read(blob, (bytes) => decodeText(bytes, encoding));
    }

    /** @param {Blob} blob */
    readAsArrayBuffer(blob) {
      this.#read(blob, (bytes) => bytes.slice().buffer);
    }

    /** @param {Blob} blob */
    readAsBinaryString(blob) {
      this.#read(blob, asBinary);
    }

    /** @param {Blob} blob */
    readAsDataURL(blob) {
      this.#read(blob, (bytes) => `data:${blob.type || 'application/octet-stream'};base64,${btoa(asBinary(bytes))}`);
    }

    abort() {
      this.#result = null;
      if (this.#state !== 1) return;
      this.#error = new api.DOMException('The read was aborted.', 'AbortError');
      api.run(() => this.#end('abort', 0));
    }

    /** @param {string} type @param {number} loaded @param {number} total @returns {Step} */
    #progress(type, loaded, total) {
      return [this, api.event(type, 'ProgressEvent', { lengthComputable: true, loaded, total })];
    }

    /** @param {string} type @param {number} size @returns {Generator<Step, void>} */
    *#end(type, size) {
      this.#state = 2;
      yield this.#progress(type, size, size);
      if (this.#state !== 1) yield this.#progress('loadend', size, size);
    }

    /** @param {Blob} blob @param {(bytes: Bytes) => unknown} convert */
    #read(blob, convert) {
      const bytes = bytesOfBlob(blob);
      if (this.#state === 1) throw new api.DOMException('The reader is busy.', 'InvalidStateError');
      [this.#state, this.#result, this.#error] = [1, null, null];
      const number = ++this.#reads;
      api.afterRoundTrip('`FileReader` result', () => this.#load(number, bytes, convert));
    }

    /** @param {number} number @param {Bytes} bytes @param {(bytes: Bytes) => unknown} convert @returns {Steps} */
    *#load(number, bytes, convert) {
      const isWanted = () => this.#reads === number && this.#state === 1;
      if (isWanted()) yield this.#progress('loadstart', 0, bytes.length);
      if (isWanted() && bytes.length) yield this.#progress('progress', bytes.length, bytes.length);
      if (!isWanted()) return;
      this.#result = convert(bytes);
      yield* this.#end('load', bytes.length);
    }
  }
  api.addHandlers(FileReader, 'abort error load loadend loadstart progress');
  for (const it of [FileReader, FileReader.prototype]) Object.assign(it, { EMPTY: 0, LOADING: 1, DONE: 2 });

  /** @param {Blob} blob */
  function createObjectURL(blob) {
    const url = `blob:${new api.URL(api.ownURL()).origin}/${api.repeatableUUID()}`;
    api.storeBlob(url, blob.type, bytesOfBlob(blob));
    return url;
  }

  return { Blob, File, FileReader, bytesOfBlob, createObjectURL };
};
