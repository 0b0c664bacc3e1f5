// https://nodejs.org/docs/latest-v20.x/api/querystring.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const MOST_KEYS = 1000;

  /** What is no valid escape stays as it is. @param {string} text */
  const unescape = (text) =>
    `${text}`.replace(/(%[\da-f]{2})+/gi, (run) => api.nodeBuffers.from(run.replaceAll('%', ''), 'hex').toString());

  /** @param {unknown} value */
  function textOf(value) {
    if (typeof value === 'number') return Number.isFinite(value) ? `${value}` : '';
    return ['string', 'bigint', 'boolean'].includes(typeof value) ? `${value}` : '';
  }

  /** @param {unknown} query @param {string} [separator] @param {string} [equals] @param {Loose} [options] */
  function parse(query, separator, equals, options) {
    const all = Object.create(null);
    if (typeof query !== 'string') return all;
    const most = typeof options?.maxKeys === 'number' ? options.maxKeys : MOST_KEYS;
    const custom = options?.decodeURIComponent;
    /** @param {string} text */
    function decode(text) {
      try {
        return custom ? custom(text.replaceAll('+', '%20')) : nodeQueryString.unescape(text.replaceAll('+', ' '));
      } catch {
        return unescape(text.replaceAll('+', ' '));
      }
    }
    for (const pair of query.split(separator || '&', most > 0 && most < Infinity ? most : undefined).filter(Boolean)) {
      const [name, ...rest] = pair.split(equals || '=');
      const [key, value] = [name, rest.join(equals || '=')].map((text) => text && decode(text));
      all[key] = key in all ? [all[key], value].flat() : value;
    }
    return all;
  }

  /** @param {unknown} object @param {string} [separator] @param {string} [equals] @param {Loose} [options] */
  function stringify(object, separator, equals, options) {
    const encode = options?.encodeURIComponent ?? nodeQueryString.escape;
    const pairsOf = (/** @type {[string, unknown]} */ [key, values]) =>
      [values].flat().map((value) => encode(key) + (equals || '=') + encode(textOf(value)));
    return Object.entries(typeof object === 'object' ? (object ?? {}) : {})
      .flatMap(pairsOf)
      .join(separator || '&');
  }

  /** @type {Loose} */
  const nodeQueryString = {
    decode: parse,
    encode: stringify,
    escape: (/** @type {string} */ text) => encodeURIComponent(text),
    parse,
    stringify,
    unescape,
  };
  return { nodeQueryString };
};
