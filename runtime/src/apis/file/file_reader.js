// https://w3c.github.io/FileAPI/#APIASynch

/** @param {Api} api */
(api) => {
  'use strict';
  const [EMPTY, LOADING, DONE] = [0, 1, 2];
  /** @typedef {{content: Bytes, type: string}} BlobState */

  const asBinary = (/** @type {Bytes} */ bytes) => Array.from(bytes, (it) => String.fromCharCode(it)).join('');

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

  /** @param {BlobState} blob */
  const asDataURL = ({ type, content }) =>
    `data:${type || 'application/octet-stream'};base64,${api.btoa(asBinary(content))}`;
  /** @type {('readAsText' | 'readAsArrayBuffer' | 'readAsBinaryString' | 'readAsDataURL')[]} */
  const READERS = ['readAsText', 'readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL'];

  class FileReader {
    readyState = EMPTY;
    /** @type {unknown} */
    result = null;
    /** @type {DOMException} */
    error = null;
    #reads = 0;

    /** @param {BlobState} blob @param {string} [encoding] */
    readAsText(blob, encoding = undefined) {
      this.#read(blob, (bytes) => decodeText(bytes, encoding));
    }

    /** @param {BlobState} blob */
    readAsArrayBuffer(blob) {
      this.#read(blob, (bytes) => bytes.slice().buffer);
    }

    /** @param {BlobState} blob */
    readAsBinaryString(blob) {
      this.#read(blob, asBinary);
    }

    /** @param {BlobState} blob */
    readAsDataURL(blob) {
      this.#read(blob, () => asDataURL(blob));
    }

    abort() {
      this.result = null;
      if (this.readyState !== LOADING) return;
      this.error = new api.DOMException('The read was aborted.', 'AbortError');
      api.run(() => this.#end('abort', 0));
    }

    /** @param {string} type @param {number} loaded @param {number} total @returns {Step} */
    #progress(type, loaded, total) {
      return [api.wrap(this), api.event(type, 'ProgressEvent', { lengthComputable: true, loaded, total })];
    }

    /** @param {string} type @param {number} size @returns {Generator<Step, void>} */
    *#end(type, size) {
      this.readyState = DONE;
      yield this.#progress(type, size, size);
      if (this.readyState !== LOADING) yield this.#progress('loadend', size, size);
    }

    /** @param {BlobState} blob @param {(bytes: Bytes) => unknown} convert */
    #read(blob, convert) {
      if (this.readyState === LOADING) throw new api.DOMException('The reader is busy.', 'InvalidStateError');
      [this.readyState, this.result, this.error] = [LOADING, null, null];
      const number = ++this.#reads;
      api.afterRoundTrip('`FileReader` result', () => this.#load(number, blob.content, convert));
    }

    /** @param {number} number @param {Bytes} bytes @param {(bytes: Bytes) => unknown} convert @returns {Steps} */
    *#load(number, bytes, convert) {
      const isWanted = () => this.#reads === number && this.readyState === LOADING;
      if (isWanted()) yield this.#progress('loadstart', 0, bytes.length);
      if (isWanted() && bytes.length) yield this.#progress('progress', bytes.length, bytes.length);
      if (!isWanted()) return;
      this.result = convert(bytes);
      yield* this.#end('load', bytes.length);
    }
  }
  api.define(FileReader, {
    isConstructible: true,
    constants: { EMPTY, LOADING, DONE },
    readonly: ['readyState', 'result', 'error'],
    handlers: ['abort', 'error', 'load', 'loadend', 'loadstart', 'progress'],
    takes: { Blob: READERS },
  });

  /** https://w3c.github.io/FileAPI/#FileReaderSync */
  class FileReaderSync {
    /** @param {BlobState} blob @param {string} [encoding] */
    readAsText(blob, encoding = undefined) {
      return decodeText(blob.content, encoding);
    }

    /** @param {BlobState} blob */
    readAsArrayBuffer(blob) {
      return blob.content.slice().buffer;
    }

    /** @param {BlobState} blob */
    readAsBinaryString(blob) {
      return asBinary(blob.content);
    }

    /** @param {BlobState} blob */
    readAsDataURL(blob) {
      return asDataURL(blob);
    }
  }
  api.define(FileReaderSync, { isConstructible: true, takes: { Blob: READERS } });

  return { FileReader, FileReaderSync };
};
