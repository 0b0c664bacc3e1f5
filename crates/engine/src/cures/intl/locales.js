// What the formats share: reading options, choosing a locale, and that locale's facts.

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Options} Options */

  const KEYWORD = /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i;
  /** @type {Map<string, any>} */
  const remembered = new Map();

  /** @template T @param {string} key @param {() => T} make @returns {T} */
  function once(key, make) {
    let value = remembered.get(key);
    if (value === undefined) remembered.set(key, (value = make()));
    return value;
  }

  /** @param {string} what @returns {never} */
  function lack(what) {
    throw new RangeError(`jsloop lacks ${what}`);
  }

  /** @param {string} section @param {string} locale @returns {Options} */
  function facts(section, locale) {
    return once(`${section} ${locale}`, () => {
      const line = host.line(section, locale) ?? lack(`Intl's ${section} for the locale ${locale}`);
      const own = JSON.parse(line.slice(line.indexOf('\t')));
      return Object.setPrototypeOf(own, Object.hasOwn(own, 'like') ? facts(section, own.like) : null);
    });
  }

  /** https://tc39.es/ecma402/#sec-coerceoptionstoobject @param {unknown} options @returns {Options} */
  function toOptions(options) {
    if (options === null) throw new TypeError('Cannot convert undefined or null to object');
    return options === undefined ? { __proto__: null } : Object(options);
  }

  /** https://tc39.es/ecma402/#sec-getoption
   * @param {Options} options @param {string} name @param {string[] | RegExp} allowed @param {string} [fallback] */
  function option(options, name, allowed, fallback) {
    const value = options[name];
    if (value === undefined) return fallback;
    const text = `${value}`;
    if (Array.isArray(allowed) ? allowed.includes(text) : allowed.test(text)) return text;
    throw new RangeError(`Value ${text} out of range for Intl options property ${name}`);
  }

  /** https://tc39.es/ecma402/#sec-defaultnumberoption
   * @param {any} value @param {string} name @param {number} least @param {number} most @param {number} [fallback] */
  function inRange(value, name, least, most, fallback) {
    if (value === undefined) return fallback;
    const number = +value;
    if (number >= least && number <= most) return Math.floor(number);
    throw new RangeError(`${name} value is out of range.`);
  }

  /** @param {Options} options */
  const readMatcher = (options) => option(options, 'localeMatcher', ['lookup', 'best fit']);
  /** @param {Options} options @param {string} name */
  const readKeyword = (options, name) => option(options, name, KEYWORD)?.toLowerCase();

  /** Pages ask for the default locale as "default", which is a valid tag but not to Boa. @param {unknown} locales */
  function requested(locales) {
    if (locales === undefined || locales === 'default') return [];
    if (typeof locales === 'string') return once(`tags ${locales}`, () => host.getCanonicalLocales(locales));
    return host.getCanonicalLocales(
      Array.isArray(locales) && locales.includes('default') ? locales.filter((it) => it !== 'default') : locales,
    );
  }

  /** The longest start of the tag that a browser has facts for. @param {string} tag @returns {string | false} */
  function available(tag) {
    return once(`available ${tag}`, () =>
      host.line('digits', tag) ? tag : tag.includes('-') && available(tag.slice(0, tag.lastIndexOf('-'))),
    );
  }

  /** https://tc39.es/ecma402/#sec-resolvelocale
   * @param {string[]} tags @param {Record<string, string>} given The `-u-` keys that matter, with the options' values.
   * @returns {{base: string, locale: string, keywords: Record<string, string>}} */
  function resolve(tags, given) {
    const tag = tags.find(available) ?? [host.defaultLocale()].find(available) ?? 'en-US';
    const base = /** @type {string} */ (available(tag));
    if (!tag.includes('-u-')) return { base, locale: base, keywords: given };
    const keywords = { ...given };
    let kept = '';
    for (const key of Object.keys(given)) {
      const value = tag.split('-x-')[0].match(`-u(?:-\\w{2,})*?-${key}((?:-\\w{3,})+)`)?.[1].slice(1);
      keywords[key] ??= value;
      if (value && keywords[key] === value) kept += `-${key}-${value}`;
    }
    return { base, locale: kept ? `${base}-u${kept}` : base, keywords };
  }

  /** Refuses all but a locale's own digits. @param {string} base @param {string} [wanted] */
  function numberingSystem(base, wanted) {
    const own = facts('digits', base).numberingSystem;
    return (wanted ?? own) === own ? own : lack(`the numbering system ${wanted} for the locale ${base}`);
  }

  /** @param {unknown} locales @param {unknown} options */
  function supportedLocalesOf(locales, options) {
    const tags = requested(locales);
    readMatcher(toOptions(options));
    return tags.filter(available);
  }

  /** Gives a class its tag. The older ones may be called without `new`.
   * @param {new (...args: any[]) => object} Format @param {{isCallable: boolean}} kind */
  function expose(Format, { isCallable }) {
    const exposed = isCallable
      ? new Proxy(Format, { apply: (_, _this, args) => new Format(args[0], args[1]) })
      : Format;
    Object.defineProperty(Format.prototype, Symbol.toStringTag, { value: `Intl.${Format.name}`, configurable: true });
    Format.prototype.constructor = exposed;
    return exposed;
  }

  /** @param {Options} options */
  const withoutUndefined = (options) => Object.fromEntries(Object.entries(options).filter((it) => it[1] !== undefined));
  /** @param {Formats.Part[]} parts */
  const joined = (parts) => parts.reduce((text, it) => text + it.value, '');

  return {
    once,
    lack,
    facts,
    toOptions,
    option,
    inRange,
    readMatcher,
    readKeyword,
    requested,
    resolve,
    numberingSystem,
    supportedLocalesOf,
    expose,
    withoutUndefined,
    joined,
  };
};
