// https://fetch.spec.whatwg.org/#headers-class

/** @param {Api} api */
(api) => {
  'use strict';

  /** @param {string} name */
  function validName(name) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`'${name}' is not a valid header name.`);
    return `${name}`.toLowerCase();
  }

  /** @param {string} value */
  function validValue(value) {
    const trimmed = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
    if (/[\n\r\u0100-\uffff]/.test(trimmed) || trimmed.includes('\0')) {
      throw new TypeError(`'${value}' is not a valid header value.`);
    }
    return trimmed;
  }

  /** @param {Headers} headers @param {any} init Pairs, or an object. */
  function fill(headers, init = {}) {
    if (Object(init) !== init) throw new TypeError('Headers are made from pairs or from an object.');
    for (const pair of Symbol.iterator in init ? init : Object.entries(init)) {
      if (pair.length !== 2) throw new TypeError('Each header must be a name and a value.');
      headers.append(pair[0], pair[1]);
    }
  }

  /** @type {Api['guardHeaders']} */
  function guardHeaders(init, guard) {
    const headers = new Headers();
    if (guard !== 'immutable') headers.guard = guard;
    fill(headers, init);
    headers.guard = guard;
    return headers;
  }

  class Headers {
    /** @type {Map<string, string[]>} */
    #values = new Map();
    /** @type {HeadersGuard} */
    guard = 'none';

    /** @param {any} [init] Pairs, or an object. */
    constructor(init = {}) {
      fill(this, init);
    }

    /** https://fetch.spec.whatwg.org/#headers-validate @param {string} name @param {string[]} values */
    #change(name, values) {
      const { guard } = this;
      if (guard === 'immutable') throw new TypeError('These headers cannot be changed.');
      const isAllowed = guard.startsWith('request')
        ? api.maySendHeader(name, values.join(', '), guard === 'request-no-cors')
        : guard !== 'response' || api.isNode() || !/^set-cookie2?$/.test(name);
      if (!values.length) this.#values.delete(name);
      else if (isAllowed) this.#values.set(name, values);
    }

    /** @param {string} name @param {string} value */
    append(name, value) {
      const key = validName(name);
      this.#change(key, [...(this.#values.get(key) ?? []), validValue(value)]);
    }

    /** @param {string} name @param {string} value */
    set(name, value) {
      this.#change(validName(name), [validValue(value)]);
    }

    /** @param {string} name */
    get(name) {
      return this.#values.get(validName(name))?.join(', ') ?? null;
    }

    getSetCookie() {
      return [...(this.#values.get('set-cookie') ?? [])];
    }

    /** @param {string} name */
    has(name) {
      return this.#values.has(validName(name));
    }

    /** @param {string} name */
    delete(name) {
      this.#change(validName(name), []);
    }

    /** @param {(value: string, name: string, headers: Headers) => void} callback @param {unknown} [self] */
    forEach(callback, self = undefined) {
      for (const [name, value] of this._pairs()) callback.call(self, value, name, api.wrap(this));
    }

    entries() {
      return this._pairs().values();
    }

    keys() {
      const names = this._pairs().map(([name]) => name);
      return names.values();
    }

    values() {
      const values = this._pairs().map(([, value]) => value);
      return values.values();
    }

    /** https://fetch.spec.whatwg.org/#concept-header-list-sort-and-combine */
    _pairs(isSorted = true) {
      const all = isSorted ? [...this.#values].sort(([a], [b]) => (a < b ? -1 : 1)) : [...this.#values];
      return all.flatMap(([name, values]) => {
        return (name === 'set-cookie' ? values : [values.join(', ')]).map((value) => [name, value]);
      });
    }
  }
  api.define(Headers, { isConstructible: true, iterator: 'entries', takes: { Function: ['forEach'] } });

  return { Headers, guardHeaders };
};
