// https://encoding.spec.whatwg.org/#interface-textdecoderstream

/** @param {Api} api */
(api) => {
  'use strict';
  const { attempt, isNode, resolved } = api.streamTools;
  const LEADING_SURROGATE_AT_END = /[\ud800-\udbff]$/;

  /** https://streams.spec.whatwg.org/#generictransformstream */
  class GenericTransformStream {
    readable;
    writable;

    /**
     * What is empty is left out.
     * @param {(chunk: any) => string | Bytes} convert @param {() => string | Bytes} finish
     */
    constructor(convert, finish) {
      /** @param {TransformControllerState} controller @param {string | Bytes} output */
      function emit(controller, output) {
        if (output.length) controller._enqueue(output);
      }
      /** @param {TransformControllerState} controller */
      function flush(controller) {
        const rest = finish();
        emit(controller, rest);
        // Node's decoder ends its readers a microtask sooner.
        if (isNode && typeof rest === 'string') controller.terminate();
      }
      const { readable, writable } = api.createTransformStream({
        transform: (chunk, controller) => attempt(() => emit(controller, convert(chunk))),
        flush: (controller) => attempt(() => flush(controller)),
        cancel: resolved,
      });
      this.readable = readable;
      this.writable = writable;
    }
  }

  class TextDecoderStream extends GenericTransformStream {
    encoding;
    fatal;
    ignoreBOM;

    /** @param {string} [label] @param {TextDecoderOptions} [options] */
    constructor(label = undefined, options = undefined) {
      const decoder = new api.TextDecoder(label, options);
      /** @param {BufferSource} chunk */
      function decode(chunk) {
        if (chunk === undefined)
          throw new TypeError("The provided value is not of type '(ArrayBuffer or ArrayBufferView)'.");
        return decoder.decode(chunk, { stream: true });
      }
      super(decode, () => decoder.decode());
      this.encoding = decoder.encoding;
      this.fatal = decoder.fatal;
      this.ignoreBOM = decoder.ignoreBOM;
    }
  }
  api.define(TextDecoderStream, {
    isConstructible: true,
    readonly: ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable'],
  });

  /** https://encoding.spec.whatwg.org/#interface-textencoderstream */
  class TextEncoderStream extends GenericTransformStream {
    encoding = 'utf-8';

    constructor() {
      const encoder = new api.TextEncoder();
      /** Half a surrogate pair, whose other half may begin the next chunk. */
      let held = '';
      /** @param {unknown} chunk */
      function encode(chunk) {
        const text = `${held}${chunk}`;
        held = LEADING_SURROGATE_AT_END.test(text.slice(-1)) ? text.slice(-1) : '';
        return encoder.encode(held ? text.slice(0, -1) : text);
      }
      super(encode, () => encoder.encode(held));
    }
  }
  api.define(TextEncoderStream, { isConstructible: true, readonly: ['encoding', 'readable', 'writable'] });

  return { TextDecoderStream, TextEncoderStream };
};
