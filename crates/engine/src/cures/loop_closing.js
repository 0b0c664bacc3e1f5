/**
 * Stands between a `for…of` loop and its iterator. The loop's body sets `open`.
 * @param {any} iterable @param {boolean} isAsync
 */
(iterable, isAsync) => {
  'use strict';
  const key = isAsync && iterable?.[Symbol.asyncIterator] ? Symbol.asyncIterator : Symbol.iterator;
  if (typeof iterable?.[key] !== 'function') throw new TypeError(`${typeof iterable} is not iterable`);
  const iterator = iterable[key]();
  const { next } = iterator;
  const tracker = {
    open: false,
    [key]: () => tracker,
    next() {
      tracker.open = false;
      return next.call(iterator);
    },
    get return() {
      tracker.open = false;
      return iterator.return?.bind(iterator);
    },
  };
  return tracker;
};
