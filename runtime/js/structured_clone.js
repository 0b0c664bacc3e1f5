// https://html.spec.whatwg.org/multipage/structured-data.html

/** @param {Api} api */
(api) => {
  'use strict';
  const ERRORS = /** @type {Record<string, ErrorConstructor>} */ ({ Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError });
  const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice(8, -1);
  const refuse = (/** @type {string} */ what) => new api.DOMException(`${what} could not be cloned.`, 'DataCloneError');

  /** The copy of an object, before anything that it holds is copied. @type {(value: any, clone: (value: any) => any) => any} */
  function shell(value, clone) {
    if (api.isProxy(value)) throw refuse('#<Object>');
    if (Array.isArray(value)) return Object.assign([], { length: value.length });
    if (Error.isError(value)) {
      const { name, message, stack } = value;
      if (value instanceof api.DOMException) return new api.DOMException(message, name);
      const copy = new (Object.hasOwn(ERRORS, name) ? ERRORS[name] : Error)(message, 'cause' in value ? { cause: clone(value.cause) } : undefined);
      return Object.defineProperty(copy, 'stack', { value: stack, writable: true, configurable: true });
    }
    const tag = tagOf(value);
    if (ArrayBuffer.isView(value)) {
      const view = /** @type {Bytes} */ (value);
      return new /** @type {any} */ (globalThis)[tag](clone(view.buffer), view.byteOffset, view.length ?? view.byteLength);
    }
    switch (tag) {
      case 'Object': return {};
      case 'Map': return new Map();
      case 'Set': return new Set();
      case 'BigInt': case 'Boolean': case 'Number': case 'String': return Object(value.valueOf());
      case 'Date': return new Date(value.getTime());
      case 'RegExp': return new RegExp(value.source, value.flags);
      case 'ArrayBuffer': return value.slice(0);
      case 'Blob': return new api.Blob([value], value);
      case 'File': return new api.File([value], value.name, value);
      case 'ImageData': return new api.ImageData(clone(value.data), value.width);
      case 'DOMPoint': return api.DOMPoint.fromPoint(value);
      case 'DOMRect': return api.DOMRect.fromRect(value);
      case 'DOMMatrix': return api.DOMMatrix.fromMatrix(value);
      default: throw refuse(`${tag} object`);
    }
  }

  /** @param {unknown} root @param {{transfer?: Iterable<any>}} [options] */
  function structuredClone(root, options) {
    const transfer = [...(options?.transfer ?? [])];
    /** @type {Map<unknown, unknown>} */
    const memory = new Map();
    for (const it of transfer) {
      if (memory.has(it) || !['ArrayBuffer', 'MessagePort'].includes(tagOf(it))) throw refuse('A value in the transfer list');
      // With one thread, a port is moved by being handed over.
      memory.set(it, tagOf(it) === 'MessagePort' ? it : it.slice(0));
    }

    /** @param {any} value @returns {any} */
    function clone(value) {
      if (typeof value === 'function' || typeof value === 'symbol') throw refuse(String(value));
      if (typeof value !== 'object' || value === null) return value;
      if (memory.has(value)) return memory.get(value);
      const copy = shell(value, clone);
      memory.set(value, copy);
      const tag = tagOf(copy);
      if (tag === 'Map') Array.from(value).forEach(([key, it]) => copy.set(clone(key), clone(it)));
      if (tag === 'Set') Array.from(value).forEach((it) => copy.add(clone(it)));
      if (tag !== 'Object' && tag !== 'Array') return copy;
      for (const key of Object.keys(value)) {
        Object.defineProperty(copy, key, { value: clone(value[key]), writable: true, enumerable: true, configurable: true });
      }
      return copy;
    }

    const copy = clone(root);
    transfer.filter((it) => tagOf(it) === 'ArrayBuffer').forEach((it) => api.detach(it));
    return copy;
  }

  return { structuredClone };
};
