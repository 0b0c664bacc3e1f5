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

  /** @param {any} part @returns {Uint8Array} */
  function bytesOf(part) {
    if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
    if (api.kindOf(part) === 'ArrayBuffer') return new Uint8Array(part);
    return api.unwrap(part, 'Blob')?.content ?? new api.TextEncoder().encode(`${part}`);
  }

  /** @template T @param {Blob} blob @param {(bytes: Bytes) => T} convert @returns {Promise<T>} */
  function read(blob, convert) {
    return new Promise((resolve) => {
      api.afterRoundTrip('blob read', () => resolve(convert(blob.content.slice())));
    });
  }

  class Blob {
    /** @param {Iterable<unknown>} [parts] @param {BlobPropertyBag} [options] */
    constructor(parts = [], options = {}) {
      if (typeof parts !== 'object') throw new TypeError('The provided value cannot be converted to a sequence.');
      const pieces = [...parts].map((part) => {
        const hasNativeEndings = typeof part === 'string' && options?.endings === 'native';
        return bytesOf(hasNativeEndings ? part.replace(/\r\n?/g, '\n') : part);
      });
      const bytes = new Uint8Array(pieces.reduce((sum, it) => sum + it.length, 0));
      pieces.reduce((at, it) => (bytes.set(it, at), at + it.length), 0);
      this.content = bytes;
      this.size = bytes.length;
      const type = `${options?.type ?? ''}`;
      this.type = /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
    }

    /** @param {number} [start] @param {number} [end] @param {string} [type] */
    slice(start = undefined, end = undefined, type = undefined) {
      return new Blob([this.content.subarray(start, end)], { type });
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
      return api.streamOfBytes(() => this.content.slice());
    }
  }
  api.define(Blob, { isConstructible: true, readonly: ['size', 'type'], promises: ['text', 'bytes', 'arrayBuffer'] });

  class File extends Blob {
    /** @param {Iterable<unknown>} parts @param {string} name @param {FilePropertyBag} [options] */
    constructor(parts, name, options = {}) {
      super(parts, options);
      this.name = `${name}`;
      this.lastModified = Number(options?.lastModified ?? Date.now());
    }
  }
  api.define(File, { isConstructible: true, readonly: ['name', 'lastModified'] });

  /** @param {Blob} blob */
  function createObjectURL(blob) {
    const url = `blob:${new api.URL(api.ownURL()).origin}/${api.repeatableUUID()}`;
    api.storeBlob(url, blob.type, bytesOfBlob(blob));
    return url;
  }

  return { Blob, File, bytesOfBlob, createObjectURL };
};
