// Node's older classes are functions, which old code calls without `new` or on an object of its own.
/** @param {NodeApi} api */
(api) => {
  'use strict';

  /** @type {NodeInternal['nodeClasses']['callable']} */
  function callable(Kind, setUp) {
    /** @this {Loose} @param {unknown[]} args @returns {unknown} */
    function Callable(...args) {
      if (!(this instanceof Callable)) return Reflect.construct(Callable, args);
      return void setUp(this, ...args);
    }
    const { length: _, ...statics } = Object.getOwnPropertyDescriptors(Kind);
    Object.defineProperty(Kind.prototype, 'constructor', { value: Callable });
    return Object.setPrototypeOf(Object.defineProperties(Callable, statics), Object.getPrototypeOf(Kind));
  }

  const Stream = callable(
    class Stream extends api.nodeEvents {
      /** @param {Loose} destination @param {Loose} [options] */
      pipe(destination, options) {
        return api.streamPiping.pipeEvents(this, destination, options);
      }
    },
    (stream, options) => api.nodeEvents.call(stream, options),
  );

  return { nodeClasses: { Stream, callable } };
};
