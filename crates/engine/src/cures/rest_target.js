// See rest_target.rs.

'use strict';

/** @param {Intrinsics} intrinsics */
({ Proxy, Reflect }) => {
  /** The computed keys that each pattern last took. @type {Record<string, PropertyKey[]>} */
  const taken = { __proto__: null };

  return {
    /** @param {any} value @param {string} pattern @param {number} index */
    noteKey(value, pattern, index) {
      const key = Reflect.ownKeys({ [value]: 0 })[0];
      if (index === 0) taken[pattern] = [];
      taken[pattern][index] = key;
      return key;
    },

    /** Stands for the object that gets the rest. @param {any} object @param {string} pattern @param {number[]} numbers */
    withoutKeys(object, pattern, numbers) {
      const keys = [...(taken[pattern] ?? []), ...numbers];
      return new Proxy({}, {
        set(_, name, rest) {
          for (const key of keys) delete rest[key];
          object[name] = rest;
          return true;
        },
      });
    },
  };
};
