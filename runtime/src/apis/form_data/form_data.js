// https://xhr.spec.whatwg.org/#interface-formdata

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {[string, string | File]} Entry */

  const scalarString = (/** @type {unknown} */ value) => `${value}`.toWellFormed();
  const withCRLF = (/** @type {string} */ text) => text.replace(/\r?\n|\r/g, '\r\n');

  /**
   * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#create-an-entry
   * @param {unknown} name @param {unknown} value @param {unknown[]} rest A file name may follow a blob.
   * @returns {Entry}
   */
  function createEntry(name, value, ...rest) {
    const key = scalarString(name);
    if (!api.is(value, 'Blob')) {
      if (rest.length) throw new TypeError("The value is not of type 'Blob', and so cannot have a file name.");
      return [key, scalarString(value)];
    }
    const [fileName] = rest;
    if (fileName === undefined && api.is(value, 'File')) return [key, value];
    return [key, new api.File([value], fileName === undefined ? 'blob' : scalarString(fileName), value)];
  }

  /**
   * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set
   * @param {Element} form @param {Element} submitter @param {string} charset
   */
  function constructEntryList(form, submitter, charset) {
    const formData = new FormData();
    for (const [name, value] of api.formEntries(form, submitter, charset)) {
      if (Array.isArray(value)) value.forEach((entry) => formData.append(entry[0], entry[1]));
      else formData.append(name, value ?? new api.File([], '', { type: 'application/octet-stream' }));
    }
    api.fireFormData(form, api.wrap(formData));
    return formData._copyEntries();
  }

  /**
   * Names and values in turn, as a URL's query has them.
   * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#convert-to-a-list-of-name-value-pairs
   * @param {Element} form @param {Element} submitter @param {string} charset
   */
  function submittedPairs(form, submitter, charset) {
    const parts = constructEntryList(form, submitter, charset).flat();
    return parts.map((part) => withCRLF(typeof part === 'string' ? part : part.name));
  }

  /** @param {Element} form @param {Element} submitter @param {string} charset */
  function submittedParts(form, submitter, charset) {
    const data = new FormData();
    for (const [name, value] of constructEntryList(form, submitter, charset)) data.append(name, value);
    return encodeMultipart(data);
  }

  class FormData {
    /** @type {Entry[]} */
    #entries = [];

    /** @param {Element} [form] @param {Element} [submitter] */
    constructor(form = undefined, submitter = null) {
      if (form === undefined) return;
      if (!api.is(form, 'HTMLFormElement'))
        throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
      if (submitter !== null && !api.is(submitter, 'HTMLElement'))
        throw new TypeError("Failed to construct 'FormData': parameter 2 is not of type 'HTMLElement'.");
      this.#entries = constructEntryList(form, submitter, 'UTF-8');
    }

    _copyEntries() {
      return this.#entries.slice();
    }

    /** @param {string} name @param {unknown} value @param {unknown[]} rest */
    append(name, value, ...rest) {
      const entry = createEntry(name, value, ...rest);
      this.#entries.push(entry);
    }

    /** @param {string} name @param {unknown} value @param {unknown[]} rest */
    set(name, value, ...rest) {
      const entry = createEntry(name, value, ...rest);
      const first = this.#entries.findIndex((it) => it[0] === entry[0]);
      this.delete(entry[0]);
      this.#entries.splice(first < 0 ? Infinity : first, 0, entry);
    }

    /** @param {string} name */
    delete(name) {
      const key = scalarString(name);
      this.#entries = this.#entries.filter((it) => it[0] !== key);
    }

    /** @param {string} name */
    getAll(name) {
      const key = scalarString(name);
      return this.#entries.filter((it) => it[0] === key).map((it) => it[1]);
    }

    /** @param {string} name */
    get(name) {
      return this.getAll(name)[0] ?? null;
    }

    /** @param {string} name */
    has(name) {
      return this.getAll(name).length > 0;
    }

    /** @param {(value: string | File, name: string, data: FormData) => void} callback @param {unknown} [self] */
    forEach(callback, self = undefined) {
      for (const [name, value] of this.entries()) callback.call(self, value, name, api.wrap(this));
    }

    entries() {
      return this.#iterate((entry) => /** @type {typeof entry} */ ([...entry]));
    }

    keys() {
      return this.#iterate(([name]) => name);
    }

    values() {
      return this.#iterate(([, value]) => value);
    }

    /**
     * It sees changes that are made meanwhile. A generator would have whatever `next` the page gives to those.
     * @template T @param {(entry: [string, string | File]) => T} pick @returns {IterableIterator<T>}
     */
    #iterate(pick) {
      let index = 0;
      const next = () => {
        const done = index >= this.#entries.length;
        return { value: done ? undefined : pick(this.#entries[index++]), done };
      };
      return Object.setPrototypeOf({ next }, Iterator.prototype);
    }
  }
  api.define(FormData, { isConstructible: true, iterator: 'entries', takes: { Function: ['forEach'] } });

  /**
   * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#multipart-form-data
   * @param {FormData} data
   */
  function encodeMultipart(data) {
    const boundary = `----jsloop${api.repeatableUUID().replaceAll('-', '')}`;
    const quote = (/** @type {string} */ text) => `"${text.replace(/["\n\r]/g, encodeURIComponent)}"`;
    /** @type {BlobPart[]} */
    const parts = [];
    for (const [name, value] of data.entries()) {
      const file =
        typeof value === 'string'
          ? ''
          : `; filename=${quote(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}`;
      const content = typeof value === 'string' ? withCRLF(value) : value;
      parts.push(
        `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCRLF(name))}${file}\r\n\r\n`,
        content,
        '\r\n',
      );
    }
    return {
      bytes: api.bytesOfBlob(new api.Blob([...parts, `--${boundary}--\r\n`])),
      type: `multipart/form-data; boundary=${boundary}`,
    };
  }

  /** https://fetch.spec.whatwg.org/#dom-body-formdata @type {Api['parseFormData']} */
  function parseFormData(type, bytes) {
    const data = new FormData();
    const decode = (/** @type {Bytes} */ part) => new api.TextDecoder().decode(part);
    if (type.startsWith('application/x-www-form-urlencoded')) {
      new api.URLSearchParams(decode(bytes)).forEach((value, name) => data.append(name, value));
      return data;
    }
    const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/i.exec(type)?.[1];
    // One character for each byte, so that places in the text are places in the bytes.
    const [preamble, ...parts] = `\r\n${new api.TextDecoder('latin1').decode(bytes)}`.split(`\r\n--${boundary}`);
    if (!boundary || !parts.pop()?.startsWith('--')) throw new TypeError('The body is not form data.');
    let end = preamble.length - 2;
    for (const part of parts) {
      const start = end + boundary.length + 4;
      const middle = start + part.indexOf('\r\n\r\n') + 4;
      end = start + part.length;
      const [headers, content] = [decode(bytes.subarray(start, middle)), bytes.subarray(middle, end)];
      const [name, fileName, kind] = [/; name="(.*?)"/, /; filename="(.*?)"/, /^content-type: *(.*)/im].map(
        (it) => it.exec(headers)?.[1],
      );
      data.append(
        name,
        fileName === undefined ? decode(content) : new api.File([content], fileName, { type: kind ?? 'text/plain' }),
      );
    }
    return data;
  }

  return { FormData, encodeMultipart, parseFormData, submittedPairs, submittedParts };
};
