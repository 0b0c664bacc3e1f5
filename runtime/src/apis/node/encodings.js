// https://nodejs.org/docs/latest-v20.x/api/buffer.html#buffers-and-character-encodings

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { atob, btoa } = api;
  const UNITS_A_CALL = 1 << 12;
  const toUnits = (/** @type {string} */ text) => Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));

  /** @param {Uint8Array | Uint16Array} units */
  function fromUnits(units) {
    let text = '';
    for (let at = 0; at < units.length; at += UNITS_A_CALL) {
      text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + UNITS_A_CALL));
    }
    return text;
  }

  /** @param {string} text */
  function fromBase64(text) {
    const digits = text
      .split('=')[0]
      .replaceAll('-', '+')
      .replaceAll('_', '/')
      .replace(/[^A-Za-z0-9+/]/g, '');
    return api.bytesOfLatin1(atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
  }

  /** Stops at the first pair that is not one. @param {string} text */
  function fromHex(text) {
    const digits = text.slice(0, text.search(/[^\da-f]|$/i));
    return (digits.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
  }

  /** @param {Uint8Array} bytes */
  function wholeUtf8(bytes) {
    for (let back = 1; back <= Math.min(3, bytes.length); back++) {
      const leadingOnes = Math.clz32(~bytes[bytes.length - back] << 24);
      if (leadingOnes !== 1) return leadingOnes > back && leadingOnes <= 4 ? bytes.length - back : bytes.length;
    }
    return bytes.length;
  }

  /** @param {Uint8Array} bytes */
  function wholeUtf16(bytes) {
    const even = bytes.length & ~1;
    return (bytes[even - 1] & 0xfc) === 0xd8 ? even - 2 : even;
  }

  const wholeBase64 = (/** @type {Uint8Array} */ bytes) => bytes.length - (bytes.length % 3);

  /** @type {Record<string, NodeEncoding>} */
  const ENCODINGS = {
    utf8: {
      encode: (text) => new api.TextEncoder().encode(text),
      decode: (bytes) => new api.TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes),
      whole: wholeUtf8,
    },
    utf16le: {
      encode: (text) => new Uint8Array(new Uint16Array(toUnits(text)).buffer),
      decode: (bytes) => fromUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
      whole: wholeUtf16,
    },
    latin1: { encode: api.bytesOfLatin1, decode: api.latin1Of },
    ascii: { encode: api.bytesOfLatin1, decode: (bytes) => fromUnits(bytes.map((byte) => byte & 0x7f)) },
    hex: { encode: fromHex, decode: (bytes) => Array.from(bytes, (it) => it.toString(16).padStart(2, '0')).join('') },
    base64: { encode: fromBase64, decode: (bytes) => btoa(api.latin1Of(bytes)), whole: wholeBase64 },
    base64url: {
      encode: fromBase64,
      decode: (bytes) => btoa(api.latin1Of(bytes)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
      whole: wholeBase64,
    },
  };
  const { latin1, utf8, utf16le } = ENCODINGS;
  const ALIASES = { 'utf-8': utf8, 'utf-16le': utf16le, ucs2: utf16le, 'ucs-2': utf16le, binary: latin1 };
  const byName = new Map(Object.entries({ ...ENCODINGS, ...ALIASES }));

  /** @type {NodeInternal['nodeEncodings']} */
  const nodeEncodings = {
    has: (name) => typeof name === 'string' && byName.has(name.toLowerCase()),

    get(name = 'utf8') {
      const encoding = byName.get(`${name}`.toLowerCase());
      if (!encoding) throw api.nodeErrors.coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
      return encoding;
    },

    nameOf: (name) => Object.keys(ENCODINGS).find((it) => ENCODINGS[it] === nodeEncodings.get(name)),
    createDecoder(name) {
      const { decode, whole } = nodeEncodings.get(name);
      let held = new Uint8Array();
      return (chunk) => {
        const bytes = chunk && held.length ? api.nodeBuffers.concat([held, chunk]) : (chunk ?? held);
        const end = chunk && whole ? whole(bytes) : bytes.length;
        held = new Uint8Array(bytes.subarray(end));
        return decode(bytes.subarray(0, end));
      };
    },
  };
  return { nodeEncodings };
};
