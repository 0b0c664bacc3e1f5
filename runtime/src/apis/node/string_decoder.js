// https://nodejs.org/docs/latest-v20.x/api/string_decoder.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const DECODE = Symbol('decode');

  class StringDecoder {
    /** @this {any} @param {unknown} chunk */
    write(chunk) {
      if (typeof chunk === 'string') return chunk;
      if (ArrayBuffer.isView(chunk)) return this[DECODE](api.nodeBuffers.viewing(chunk));
      throw api.nodeErrors.wrongType('buf', 'an instance of Buffer, TypedArray, or DataView', chunk);
    }

    /** @this {any} @param {unknown} [chunk] */
    end(chunk) {
      return (chunk === undefined ? '' : this.write(chunk)) + this[DECODE](null);
    }
  }

  return {
    NodeStringDecoder: api.nodeClasses.callable(StringDecoder, (decoder, encoding) => {
      decoder.encoding = api.nodeEncodings.nameOf(encoding || 'utf8');
      Object.defineProperty(decoder, DECODE, { value: api.nodeEncodings.createDecoder(decoder.encoding) });
    }),
  };
};
