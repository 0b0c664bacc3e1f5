// https://xhr.spec.whatwg.org/#interface-formdata

/** @param {Api} api */
(api) => {
  'use strict';
  /** @param {string} name @param {unknown} value @param {string} [fileName] @returns {[string, string | File]} */
  function entry(name, value, fileName) {
    if (typeof value === 'string' || !api.is(value, 'Blob')) return [`${name}`, `${value}`];
    const isFile = api.is(value, 'File');
    return [`${name}`, isFile && fileName === undefined ? value : new api.File([value], fileName ?? 'blob', value)];
  }

  /** The forms whose `formdata` event is being dispatched. @type {Set<Element>} */
  const busy = new Set();

  /**
   * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set
   * @param {Element} form @param {Element} [submitter]
   */
  function entryList(form, submitter) {
    if (busy.has(form)) throw new api.DOMException("The form's entries are being listed.", 'InvalidStateError');
    const formData = new FormData();
    for (const [name, value] of api.formEntries(form, submitter)) formData.append(name, value);
    busy.add(form);
    api.run(function* () {
      yield [form, api.event('formdata', 'FormDataEvent', { formData: api.wrap(formData), bubbles: true })];
    });
    busy.delete(form);
    return formData;
  }

  /** Names and values in turn, as a URL's query has them. @param {Element} form @param {Element} submitter */
  function submittedPairs(form, submitter) {
    return [...entryList(form, submitter).entries()]
      .flat()
      .map((part) => (typeof part === 'string' ? part : part.name));
  }

  class FormData {
    /** @type {[string, string | File][]} */
    #entries;

    /** @param {Element} [form] @param {Element} [submitter] */
    constructor(form = undefined, submitter = undefined) {
      if (form !== undefined && !api.is(form, 'HTMLFormElement'))
        throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
      this.#entries = form ? entryList(form, submitter).#entries.slice() : [];
    }

    /** @param {string} name @param {unknown} value @param {string} [fileName] */
    append(name, value, fileName = undefined) {
      this.#entries.push(entry(name, value, fileName));
    }

    /** @param {string} name @param {unknown} value @param {string} [fileName] */
    set(name, value, fileName = undefined) {
      const first = this.#entries.findIndex((it) => it[0] === `${name}`);
      this.delete(name);
      this.#entries.splice(first < 0 ? Infinity : first, 0, entry(name, value, fileName));
    }

    /** @param {string} name */
    delete(name) {
      this.#entries = this.#entries.filter((it) => it[0] !== `${name}`);
    }

    /** @param {string} name */
    getAll(name) {
      return this.#entries.filter((it) => it[0] === `${name}`).map((it) => it[1]);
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
      const content = typeof value === 'string' ? value.replace(/\r?\n|\r/g, '\r\n') : value;
      parts.push(
        `--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}${file}\r\n\r\n`,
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

  return { FormData, encodeMultipart, parseFormData, submittedPairs };
};
