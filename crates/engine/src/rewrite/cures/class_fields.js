// See class_fields.rs.

'use strict';

() => {
  return {
    /** Makes a class that is to trade its code for that of `visible`. @param {Function} visible */
    forwarder(visible) {
      /** @type {Function} */
      const hidden = class extends null {
        /** @param {unknown[]} args */
        constructor(...args) {
          // `super()` looks for the parent of the function that is running.
          Reflect.setPrototypeOf(hidden, Reflect.getPrototypeOf(visible));
          return Reflect.construct(hidden, args, new.target);
        }
      };
      return hidden;
    },
  };
};
