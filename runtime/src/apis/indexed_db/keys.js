// Key paths and key ranges. Among these files a key is always the string that `keys.rs` makes of it.

/** @param {Api} api */
(api) => {
  'use strict';
  /** After a key, it is greater than that key with any other after it, and less than every greater key. */
  const PAST = '\uffff';
  const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;
  /** The attributes that a key path can read, though they are no own properties. */
  const ATTRIBUTES = { Blob: ['size', 'type'], File: ['size', 'type', 'name', 'lastModified'] };
  const MISSING = Symbol();

  /** @param {string} message */
  const dataError = (message) => new api.DOMException(message, 'DataError');

  /** @param {unknown} value */
  function toKey(value) {
    const key = api.encodeKey(value);
    if (key === null) throw dataError('The parameter is not a valid key.');
    return key;
  }

  /** Web IDL's `(DOMString or sequence<DOMString>)`. @param {any} given @returns {KeyPath} */
  const toStrings = (given) =>
    Object(given) === given && given[Symbol.iterator] ? Array.from(given, (it) => `${it}`) : `${given}`;

  /** https://w3c.github.io/IndexedDB/#valid-key-path @param {KeyPath} path @returns {boolean} */
  function isValidPath(path) {
    if (Array.isArray(path)) return path.length > 0 && path.every(isValidPath);
    return path === '' || path.split('.').every((it) => IDENTIFIER.test(it));
  }

  /** @param {any} value @param {string} name */
  function stepInto(value, name) {
    if (typeof value === 'string' && name === 'length') return value.length;
    if (Object(value) !== value) return MISSING;
    const isAttribute = ATTRIBUTES[/** @type {'Blob'} */ (api.kindOf(value))]?.includes(name);
    return (isAttribute || Object.hasOwn(value, name)) && value[name] !== undefined ? value[name] : MISSING;
  }

  /**
   * https://w3c.github.io/IndexedDB/#evaluate-a-key-path-on-a-value
   * @param {unknown} value @param {KeyPath} path @returns {unknown}
   */
  function evaluate(value, path) {
    if (!Array.isArray(path)) return path === '' ? value : path.split('.').reduce(stepInto, value);
    const parts = path.map((it) => evaluate(value, it));
    return parts.includes(MISSING) ? MISSING : parts;
  }

  /**
   * Undefined if nothing is there, and null if what is there is no key.
   * @param {unknown} value @param {KeyPath} path
   */
  function extract(value, path) {
    const found = evaluate(value, path);
    return found === MISSING ? undefined : api.encodeKey(found);
  }

  /** Those under which an index lists the value. @param {unknown} value @param {IndexSchema} index */
  function indexKeys(value, { keyPath, multiEntry }) {
    const found = evaluate(value, keyPath);
    const candidates = multiEntry && Array.isArray(found) ? found : [found];
    return [...new Set(candidates.map((it) => api.encodeKey(it)))].filter((key) => typeof key === 'string');
  }

  /**
   * https://w3c.github.io/IndexedDB/#check-that-a-key-could-be-injected-into-a-value
   * @param {any} value @param {string} path
   */
  function canInject(value, path) {
    for (const name of path.split('.').slice(0, -1)) {
      if (Object(value) !== value) return false;
      if (!Object.hasOwn(value, name)) return true;
      value = value[name];
    }
    return Object(value) === value;
  }

  /** @param {any} value @param {string} path @param {number} key */
  function inject(value, path, key) {
    path.split('.').forEach((name, at, names) => {
      const isLast = at === names.length - 1;
      if (isLast || !Object.hasOwn(value, name)) {
        Reflect.defineProperty(value, name, {
          value: isLast ? key : {},
          writable: true,
          enumerable: true,
          configurable: true,
        });
      }
      value = value[name];
    });
  }

  /** https://w3c.github.io/IndexedDB/#keyrange */
  class IDBKeyRange {
    /**
     * @param {string | undefined} lower @param {string | undefined} upper @param {unknown} lowerOpen
     * @param {unknown} upperOpen
     */
    constructor(lower, upper, lowerOpen, upperOpen) {
      this.lowerKey = lower;
      this.upperKey = upper;
      this.lowerOpen = Boolean(lowerOpen);
      this.upperOpen = Boolean(upperOpen);
      this.start = lower === undefined ? '' : lower + (lowerOpen ? PAST : '');
      this.end = upper === undefined ? PAST : upper + (upperOpen ? '' : PAST);
    }

    /** @param {unknown} value */
    static only(value) {
      const key = toKey(value);
      return new IDBKeyRange(key, key, false, false);
    }

    /** @param {unknown} lower */
    static lowerBound(lower, open = false) {
      return new IDBKeyRange(toKey(lower), undefined, open, true);
    }

    /** @param {unknown} upper */
    static upperBound(upper, open = false) {
      return new IDBKeyRange(undefined, toKey(upper), true, open);
    }

    /** @param {unknown} lower @param {unknown} upper */
    static bound(lower, upper, lowerOpen = false, upperOpen = false) {
      const [low, high] = [toKey(lower), toKey(upper)];
      if (low > high) throw dataError('The lower key is greater than the upper key.');
      if (low === high && (lowerOpen || upperOpen)) {
        throw dataError('The lower key and upper key are equal and one of the bounds is open.');
      }
      return new IDBKeyRange(low, high, lowerOpen, upperOpen);
    }

    get lower() {
      return this.lowerKey && api.decodeKey(this.lowerKey);
    }

    get upper() {
      return this.upperKey && api.decodeKey(this.upperKey);
    }

    /** @param {unknown} value */
    includes(value) {
      const key = toKey(value);
      return this.start <= key && key < this.end;
    }
  }
  api.define(IDBKeyRange, { readonly: ['lowerOpen', 'upperOpen'] });

  /**
   * https://w3c.github.io/IndexedDB/#convert-a-value-to-a-key-range
   * @param {unknown} query @returns {Span}
   */
  function toSpan(query, isRequired = false) {
    if (query !== null && query !== undefined) return api.unwrap(query, 'IDBKeyRange') ?? IDBKeyRange.only(query);
    if (isRequired) throw dataError('No key or key range specified.');
    return { start: '', end: PAST };
  }

  /** @type {Api['databaseKeys']} */
  const databaseKeys = {
    PAST,
    canInject,
    dataError,
    extract,
    indexKeys,
    inject,
    isValidPath,
    toKey,
    toSpan,
    toStrings,
  };
  return { IDBKeyRange, databaseKeys };
};
