// https://streams.spec.whatwg.org/#qs

/** @param {Api} api */
(api) => {
  'use strict';
  const { dictionary, refusal } = api.streamTools;
  // Each function takes its name from its key.
  const byBytes = { size: (/** @type {ArrayBufferView} */ chunk) => chunk.byteLength };
  const byCount = { size: () => 1 };

  /** @param {string} place @param {unknown} init */
  function markOf(place, init) {
    const { highWaterMark } = dictionary(place, init);
    if (highWaterMark === undefined) throw refusal(place, 'Required member highWaterMark is undefined.');
    return +highWaterMark;
  }

  class ByteLengthQueuingStrategy {
    highWaterMark;

    /** @param {unknown} init */
    constructor(init) {
      this.highWaterMark = markOf('ByteLengthQueuingStrategy', init);
    }

    get size() {
      return byBytes.size;
    }
  }
  api.define(ByteLengthQueuingStrategy, { isConstructible: true, readonly: ['highWaterMark'] });

  class CountQueuingStrategy {
    highWaterMark;

    /** @param {unknown} init */
    constructor(init) {
      this.highWaterMark = markOf('CountQueuingStrategy', init);
    }

    get size() {
      return byCount.size;
    }
  }
  api.define(CountQueuingStrategy, { isConstructible: true, readonly: ['highWaterMark'] });

  return { ByteLengthQueuingStrategy, CountQueuingStrategy };
};
