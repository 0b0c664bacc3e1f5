// An uncaught error on its way from a worker. A clone alone would lose its name and its code.
/** @param {NodeApi} api */
(api) => {
  'use strict';

  /** @param {unknown} value */
  function canClone(value) {
    try {
      api.structuredClone(value);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {any} thrown */
  function pack(thrown) {
    if (!Error.isError(thrown)) return { value: canClone(thrown) ? thrown : api.inspectForNode(thrown) };
    const fields = Object.entries(thrown).filter(([, value]) => canClone(value));
    const value = canClone(thrown)
      ? thrown
      : Object.defineProperty(new Error(thrown.message), 'stack', { value: thrown.stack });
    return { value, name: `${thrown.name}`, fields };
  }

  /** One whose getters throw must still be told of. @param {unknown} thrown */
  function packSafely(thrown) {
    try {
      return pack(thrown);
    } catch {
      return pack(
        api.nodeErrors.coded(Error, 'ERR_WORKER_UNSERIALIZABLE_ERROR', 'Serializing an uncaught exception failed'),
      );
    }
  }

  /** @param {{value: any, name?: string, fields?: [string, unknown][]}} packed */
  function unpack({ value, name, fields }) {
    if (!fields) return value;
    Object.assign(value, Object.fromEntries(fields));
    return value.name === name
      ? value
      : Object.defineProperty(value, 'name', { value: name, writable: true, configurable: true });
  }

  return { threadTransit: { pack: packSafely, unpack, environmentData: new Map() } };
};
