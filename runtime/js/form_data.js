// FormData, and the collections of a form that have members of their own.
// https://xhr.spec.whatwg.org/#interface-formdata

/** @param {Api} api */
(api) => {
  'use strict';
  /** @param {string} name @param {unknown} value @param {string} [fileName] @returns {[string, string | File]} */
  function entry(name, value, fileName) {
    if (typeof value === 'string' || !(value instanceof api.Blob)) return [`${name}`, `${value}`];
    const isFile = value instanceof api.File;
    return [`${name}`, isFile && fileName === undefined ? value : new api.File([value], fileName ?? 'blob', value)];
  }

  class FormData {
    /** @type {[string, string | File][]} */
    #entries;

    /** @param {Element} [form] @param {Element} [submitter] */
    constructor(form = undefined, submitter = undefined) {
      if (form !== undefined && !(form instanceof api.HTMLFormElement)) throw new TypeError("Parameter 1 is not of type 'HTMLFormElement'.");
      this.#entries = form ? api.formEntries(form, submitter) : [];
    }

    /** @param {string} name @param {unknown} value @param {string} [fileName] */
    append(name, value, fileName) {
      this.#entries.push(entry(name, value, fileName));
    }

    /** @param {string} name @param {unknown} value @param {string} [fileName] */
    set(name, value, fileName) {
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
    forEach(callback, self) {
      for (const [name, value] of this.#entries) callback.call(self, value, name, this);
    }

    entries() {
      return this.#entries.map((it) => /** @type {[string, string | File]} */ ([...it])).values();
    }

    keys() {
      return this.#entries.map((it) => it[0]).values();
    }

    values() {
      return this.#entries.map((it) => it[1]).values();
    }

    [Symbol.iterator]() {
      return this.entries();
    }
  }

  /** https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#multipart-form-data @param {FormData} data */
  function encodeMultipart(data) {
    const boundary = `----jsloop${api.repeatableUUID().replaceAll('-', '')}`;
    const quote = (/** @type {string} */ text) => `"${text.replace(/["\n\r]/g, encodeURIComponent)}"`;
    /** @type {BlobPart[]} */
    const parts = [];
    data.forEach((value, name) => {
      const file = typeof value === 'string' ? '' : `; filename=${quote(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}`;
      const content = typeof value === 'string' ? value.replace(/\r?\n|\r/g, '\r\n') : value;
      parts.push(`--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}${file}\r\n\r\n`, content, '\r\n');
    });
    return { bytes: api.bytesOfBlob(new api.Blob([...parts, `--${boundary}--\r\n`])), type: `multipart/form-data; boundary=${boundary}` };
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
      const [name, fileName, kind] = [/; name="(.*?)"/, /; filename="(.*?)"/, /^content-type: *(.*)/im].map((it) => it.exec(headers)?.[1]);
      data.append(name, fileName === undefined ? decode(content) : new api.File([content], fileName, { type: kind ?? 'text/plain' }));
    }
    return data;
  }

  /** @param {HTMLCollection} options @param {any} select */
  function asOptionsCollection(options, select) {
    for (const name of ['length', 'selectedIndex']) {
      Object.defineProperty(options, name, { get: () => select[name], set: Reflect.set.bind(null, select, name) });
    }
    return Object.defineProperties(options, { add: { value: select.add.bind(select) }, remove: { value: select.remove.bind(select) } });
  }

  /** @param {NodeListOf<HTMLInputElement>} list */
  function asRadioNodeList(list) {
    const radios = [...list].filter((it) => it.type === 'radio');
    return Object.defineProperty(list, 'value', {
      get: () => radios.find((it) => it.checked)?.value ?? '',
      set(value) {
        const radio = radios.find((it) => it.value === `${value}`);
        if (radio) radio.checked = true;
      },
    });
  }

  return { FormData, asOptionsCollection, asRadioNodeList, encodeMultipart, parseFormData };
};
