// Uint8Array to and from base64 and hex.
// https://tc39.es/ecma262/#sec-uint8array

'use strict';

() => {
  /** @typedef {{ read: number, bytes: number[], error?: string }} Decoded */

  const LETTERS_AND_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
  const ALPHABETS = { base64: `${LETTERS_AND_DIGITS}+/`, base64url: `${LETTERS_AND_DIGITS}-_` };
  const WHITESPACE = '\t\n\f\r ';
  const BAD_BASE64 = 'Found a character that cannot be part of a valid base64 string.';
  const BAD_HEX = 'Input string must contain hex characters in even length';

  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  const getKind = Object.getOwnPropertyDescriptor(typedArray, Symbol.toStringTag).get;
  const getLength = Object.getOwnPropertyDescriptor(typedArray, 'length').get;

  /** @param {unknown} array @returns {Uint8Array} */
  function validated(array) {
    if (getKind.call(array) !== 'Uint8Array') throw new TypeError('The receiver is not a Uint8Array');
    return /** @type {Uint8Array} */ (array);
  }

  /** @param {Uint8Array} array @returns {number} */
  function lengthOf(array) {
    // This throws if the array is detached or out of bounds.
    Uint8Array.prototype.at.call(array, 0);
    return getLength.call(array);
  }

  /** @param {unknown} text @returns {string} */
  function string(text) {
    if (typeof text !== 'string') throw new TypeError('input argument must be a string');
    return text;
  }

  /**
   * @template {string} T @param {any} options @param {string} name @param {T[]} choices The first is the default.
   * @returns {T}
   */
  function choice(options, name, choices) {
    if (options !== undefined && Object(options) !== options) throw new TypeError('invalid_argument');
    const value = options?.[name];
    if (value === undefined) return choices[0];
    if (!choices.includes(value)) throw new TypeError(`The option ${name} must be one of ${choices.join(', ')}`);
    return value;
  }

  /** @param {unknown} options */
  const alphabetOf = (options) => ALPHABETS[choice(options, 'alphabet', ['base64', 'base64url'])];

  /** @param {unknown} options */
  const base64Options = (options) => ({
    alphabet: alphabetOf(options),
    lastChunk: choice(options, 'lastChunkHandling', ['loose', 'strict', 'stop-before-partial']),
  });

  /**
   * https://tc39.es/ecma262/#sec-frombase64
   * @param {string} text @param {{ alphabet: string, lastChunk: string }} options @param {number} most
   * @returns {Decoded}
   */
  function decodeBase64(text, { alphabet, lastChunk }, most) {
    /** @type {number[]} */
    const bytes = [];
    let read = 0;
    let index = 0;
    // The chunk so far: six bits for each of its characters.
    let bits = 0;
    let count = 0;
    const fail = () => ({ read, bytes, error: BAD_BASE64 });
    const isAtEnd = () => {
      while (index < text.length && WHITESPACE.includes(text[index])) index++;
      return index === text.length;
    };
    const takeChunk = () => {
      for (let shift = 6 * count - 8; shift >= 0; shift -= 8) bytes.push((bits >> shift) & 255);
      read = index;
      bits = count = 0;
      return { read, bytes };
    };

    while (bytes.length < most) {
      if (isAtEnd()) {
        if (count > 0 && lastChunk === 'stop-before-partial') break;
        return count === 1 || (count > 0 && lastChunk === 'strict') ? fail() : takeChunk();
      }
      const character = text[index++];
      if (character === '=') {
        if (count < 2) return fail();
        if (count === 2) {
          if (isAtEnd()) return lastChunk === 'stop-before-partial' ? { read, bytes } : fail();
          if (text[index] === '=') index++;
        }
        const spareBits = bits & (count === 2 ? 15 : 3);
        return !isAtEnd() || (spareBits && lastChunk === 'strict') ? fail() : takeChunk();
      }
      const digit = alphabet.indexOf(character);
      if (digit < 0) return fail();
      const wouldOverflow = count > most - bytes.length;
      if (wouldOverflow) break;
      bits = (bits << 6) | digit;
      if (++count === 4) takeChunk();
    }
    return { read, bytes };
  }

  /** https://tc39.es/ecma262/#sec-fromhex @param {string} text @param {number} most @returns {Decoded} */
  function decodeHex(text, most) {
    /** @type {number[]} */
    const bytes = [];
    let read = 0;
    if (text.length % 2) return { read, bytes, error: BAD_HEX };
    for (; read < text.length && bytes.length < most; read += 2) {
      const digits = text.slice(read, read + 2);
      const byte = +`0x${digits}`;
      if (!(byte >= 0) || digits.trim() !== digits) return { read, bytes, error: BAD_HEX };
      bytes.push(byte);
    }
    return { read, bytes };
  }

  /** @param {Uint8Array} array @param {Decoded} decoded */
  function write(array, { read, bytes, error }) {
    Uint8Array.prototype.set.call(array, bytes);
    if (error) throw new SyntaxError(error);
    return { read, written: bytes.length };
  }

  /** @param {Decoded} decoded */
  function make(decoded) {
    const array = new Uint8Array(decoded.bytes.length);
    write(array, decoded);
    return array;
  }

  return {
    /** @param {unknown} text @param {unknown} options */
    fromBase64: (text, options) => make(decodeBase64(string(text), base64Options(options), Infinity)),

    /** @param {unknown} text */
    fromHex: (text) => make(decodeHex(string(text), Infinity)),

    /** @param {unknown} text @param {unknown} options */
    setFromBase64(text, options) {
      const array = validated(this);
      return write(array, decodeBase64(string(text), base64Options(options), lengthOf(array)));
    },

    /** @param {unknown} text */
    setFromHex(text) {
      const array = validated(this);
      return write(array, decodeHex(string(text), lengthOf(array)));
    },

    /** @param {{ omitPadding?: unknown }} [options] */
    toBase64(options) {
      const array = validated(this);
      const alphabet = alphabetOf(options);
      const padding = options?.omitPadding ? '' : '=';
      const length = lengthOf(array);
      const chunks = [];
      for (let index = 0; index < length; index += 3) {
        const bits = (array[index] << 16) | (array[index + 1] << 8) | array[index + 2];
        const third = index + 1 < length ? alphabet[(bits >> 6) & 63] : padding;
        const fourth = index + 2 < length ? alphabet[bits & 63] : padding;
        chunks.push(alphabet[bits >> 18] + alphabet[(bits >> 12) & 63] + third + fourth);
      }
      return chunks.join('');
    },

    toHex() {
      const array = validated(this);
      const length = lengthOf(array);
      const pairs = [];
      for (let index = 0; index < length; index++) pairs.push(array[index].toString(16).padStart(2, '0'));
      return pairs.join('');
    },
  };
};
