// Memory that threads share, and their waits on it.
// https://tc39.es/ecma262/#sec-dowait
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const originals = api.originalAtomics();
  /**
   * Memory that has been in a message has a number, which is the same in every thread.
   * @type {WeakMap<object, number>}
   */
  const numbers = new WeakMap();
  /** The engine wakes these waits only from their own thread. */
  const awaitedAsynchronously = new WeakSet();
  const refusal = () => api.nodeErrors.unsupported('`Atomics.waitAsync` on memory that is shared through a message');

  /** @param {Int32Array} array @param {number} index */
  const placeOf = (array, index) =>
    `${numbers.get(array.buffer)} ${array.byteOffset + (Math.trunc(index) || 0) * array.BYTES_PER_ELEMENT}`;

  /** @type {Record<string, (array: any, index: number, value: any, timeout: any) => unknown>} */
  const functions = {
    notify(array, index, count) {
      const woken = originals.notify(array, index, count);
      if (!numbers.has(array.buffer)) return woken;
      return api.wakeWaiters(placeOf(array, index), count === undefined ? Infinity : Number(count));
    },

    wait(array, index, value, timeout) {
      const isWaitable =
        /^(Big)?Int(32|64)Array$/.test(api.kindOf(array)) && api.kindOf(array.buffer) === 'SharedArrayBuffer';
      if (!isWaitable) throw new TypeError('Atomics.wait needs an Int32Array or a BigInt64Array of shared memory');
      originals.load(array, index);
      const expected = array.BYTES_PER_ELEMENT === 8 ? BigInt.asIntN(64, value) : value | 0;
      const end = api.now() + (Number.isNaN(Number(timeout)) ? Infinity : Number(timeout));
      // It is listed first, so that a change just after the comparison wakes it.
      const ticket = api.addWaiter(placeOf(array, index));
      if (originals.load(array, index) !== expected) return api.removeWaiter(ticket) ? 'not-equal' : 'ok';
      while (api.isWaiting(ticket) && api.now() < end) api.waitForThreads(end - api.now());
      return api.removeWaiter(ticket) ? 'timed-out' : 'ok';
    },

    waitAsync(array, index, value, timeout) {
      if (numbers.has(array?.buffer)) throw refusal();
      const result = originals.waitAsync(array, index, value, timeout);
      awaitedAsynchronously.add(array.buffer);
      return result;
    },
  };

  /** @type {Api['sharedMemory']} */
  const sharedMemory = {
    fieldsOf(memory) {
      if (!originals) throw new api.DOMException('SharedArrayBuffer object could not be cloned.', 'DataCloneError');
      if (awaitedAsynchronously.has(memory)) throw refusal();
      if (!numbers.has(memory)) numbers.set(memory, api.uniqueNumber());
      return [memory, numbers.get(memory)];
    },
    create(sent, number) {
      const memory = api.shareAgain(sent);
      numbers.set(memory, number);
      return memory;
    },
  };

  /** @param {string} name @param {[any, number, any, any]} args */
  const callAtomics = (name, ...args) => functions[name](...args);
  return { callAtomics, sharedMemory };
};
