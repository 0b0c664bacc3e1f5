// `toLocaleString` of arrays, whose separator Boa takes from the machine's language, and ListFormat's argument.

() => {
  'use strict';
  /** The arrays that are being written, so that one inside itself comes out empty. */
  const open = new Set();

  /** @param {ArrayLike<any>} list @param {unknown} locales @param {unknown} options */
  function array(list, locales, options) {
    if (list === undefined || list === null)
      throw new TypeError('Array.prototype.toLocaleString called on null or undefined');
    if (open.has(list)) return '';
    open.add(list);
    try {
      let text = '';
      for (let index = 0, length = Math.trunc(list.length); index < length; index++) {
        const item = list[index];
        if (index) text += ',';
        if (item === undefined || item === null) continue;
        // An ordinary call would pass over a method that the page has put on a built-in's prototype.
        text += `${Reflect.apply(item.toLocaleString, item, [locales, options])}`;
      }
      return text;
    } finally {
      open.delete(list);
    }
  }

  return {
    array,
    /** @type {typeof array} */
    typedArray: (list, locales, options) => array([...Uint8Array.prototype.values.call(list)], locales, options),

    /** https://tc39.es/ecma402/#sec-createstringlistfromiterable @param {Iterable<unknown>} iterable */
    strings(iterable = []) {
      const list = [];
      for (const item of iterable) {
        if (typeof item !== 'string') throw new TypeError('Iterable yielded a value which is not a string');
        list.push(item);
      }
      return list;
    },
  };
};
