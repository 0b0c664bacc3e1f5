// See class_fields.rs.

'use strict';

/** @param {Intrinsics} intrinsics */
({ Reflect }) => {
  const { construct, getPrototypeOf, setPrototypeOf } = Reflect;

  return {
    /** Makes a class that is to trade its code for that of `visible`. @param {Function} visible */
    forwarder(visible) {
      /** @type {Function} */
      const hidden = class extends null {
        /** @param {unknown[]} args */
        constructor(...args) {
          // `super()` looks for the parent of the function that is running.
          setPrototypeOf(hidden, getPrototypeOf(visible));
          return construct(hidden, args, new.target);
        }
      };
      return hidden;
    },
  };
};
