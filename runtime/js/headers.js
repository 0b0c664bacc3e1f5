// https://fetch.spec.whatwg.org/#headers-class

() => {
  'use strict';
  const FORBIDDEN = new Set(
    ('accept-charset accept-encoding access-control-request-headers access-control-request-method connection content-length ' +
      'cookie date dnt expect host keep-alive origin referer set-cookie te trailer transfer-encoding upgrade via').split(' '),
  );

  /** Whether only the browser may send it. @param {string} name In lower case. */
  const isForbiddenHeader = (name) => FORBIDDEN.has(name) || /^(proxy|sec)-/.test(name);

  /** @param {string} name */
  function validName(name) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`'${name}' is not a valid header name.`);
    return `${name}`.toLowerCase();
  }

  /** @param {string} value */
  function validValue(value) {
    const trimmed = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
    if (/[\n\r\u0100-\uffff]/.test(trimmed) || trimmed.includes('\0')) throw new TypeError(`'${value}' is not a valid header value.`);
    return trimmed;
  }

  class Headers {
    /** @type {Map<string, string>} */
    #values = new Map();

    /** @param {any} [init] Pairs, or an object. */
    constructor(init = {}) {
      if (Object(init) !== init) throw new TypeError('Headers are made from pairs or from an object.');
      for (const pair of Symbol.iterator in init ? init : Object.entries(init)) {
        if (pair.length !== 2) throw new TypeError('Each header must be a name and a value.');
        this.append(pair[0], pair[1]);
      }
    }

    /** @param {string} name @param {string} value */
    append(name, value) {
      const old = this.get(name);
      this.set(name, old === null ? value : `${old}, ${validValue(value)}`);
    }

    /** @param {string} name @param {string} value */
    set(name, value) {
      this.#values.set(validName(name), validValue(value));
    }

    /** @param {string} name */
    get(name) {
      return this.#values.get(validName(name)) ?? null;
    }

    /** @param {string} name */
    has(name) {
      return this.#values.has(validName(name));
    }

    /** @param {string} name */
    delete(name) {
      this.#values.delete(validName(name));
    }

    /** @param {(value: string, name: string, headers: Headers) => void} callback @param {unknown} [self] */
    forEach(callback, self) {
      for (const [name, value] of this) callback.call(self, value, name, this);
    }

    entries() {
      return [...this.#values].sort(([a], [b]) => (a < b ? -1 : 1)).values();
    }

    keys() {
      return this.entries().map(([name]) => name);
    }

    values() {
      return this.entries().map(([, value]) => value);
    }

    [Symbol.iterator]() {
      return this.entries();
    }
  }

  return { Headers, isForbiddenHeader };
};
