// https://w3c.github.io/webcrypto/#crypto-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const MOST_RANDOM_BYTES = 65536;

  /** @param {Bytes} bytes */
  function asUUID(bytes) {
    [bytes[6], bytes[8]] = [(bytes[6] & 0x0f) | 0x40, (bytes[8] & 0x3f) | 0x80];
    return Array.from(
      bytes,
      (it, index) => ([4, 6, 8, 10].includes(index) ? '-' : '') + it.toString(16).padStart(2, '0'),
    ).join('');
  }

  /** For names that are no secret, and that should not make runs differ. */
  const repeatableUUID = () => asUUID(api.repeatableBytes(16));

  /** https://w3c.github.io/webcrypto/#subtlecrypto-interface */
  class SubtleCrypto {
    /** @param {any} algorithm @param {BufferSource} data */
    digest(algorithm, data) {
      const name = Object(algorithm) === algorithm ? algorithm.name : algorithm;
      if (name === undefined) throw new TypeError('Algorithm: name: Missing or not a string');
      const digest = api.digest(`${name}`.toUpperCase(), data);
      if (!digest) throw new api.DOMException('Algorithm: Unrecognized name', 'NotSupportedError');
      return new Promise((resolve) => api.afterRoundTrip('`digest` result', () => resolve(digest)));
    }
  }
  api.define(SubtleCrypto, { promises: ['digest'] });

  class Crypto {
    subtle = new SubtleCrypto();

    /** @param {ArrayBufferView} array */
    getRandomValues(array) {
      if (!ArrayBuffer.isView(array) || !/Int|Uint/.test(api.kindOf(array))) {
        throw new api.DOMException('The array is not one of integers.', 'TypeMismatchError');
      }
      if (array.byteLength > MOST_RANDOM_BYTES) {
        throw new api.DOMException(`No more than ${MOST_RANDOM_BYTES} bytes can be had at once.`, 'QuotaExceededError');
      }
      new Uint8Array(array.buffer, array.byteOffset).set(api.randomBytes(array.byteLength));
      return array;
    }

    randomUUID() {
      return asUUID(api.randomBytes(16));
    }
  }
  const { prototype } = api.define(Crypto, { readonly: ['subtle'] });
  if (!api.isSecure()) ['randomUUID', 'subtle'].forEach((name) => delete prototype[name]);

  return { Crypto, SubtleCrypto, crypto: new Crypto(), repeatableUUID };
};
