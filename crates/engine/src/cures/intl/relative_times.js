// Intl.RelativeTimeFormat: https://tc39.es/ecma402/#relativetimeformat-objects

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  const { facts, toOptions, option, readMatcher, readKeyword, requested, resolve, numberingSystem, supportedLocalesOf,
    expose, joined } = host.load('locales');
  const { readDigitOptions, toDecimal, round } = host.load('rounding');
  const { digitParts, ofWidth, pluralForm, withWords } = host.load('number_parts');
  const DIGITS = readDigitOptions({ __proto__: null, roundingMode: 'halfEven' }, 0, 3, false);

  class RelativeTimeFormat {
    #base;
    #resolved;
    #words;

    /** @param {unknown} [locales] @param {unknown} [given] */
    constructor(locales = undefined, given = undefined) {
      const tags = requested(locales);
      const options = toOptions(given);
      readMatcher(options);
      const { base, locale, keywords } = resolve(tags, { nu: readKeyword(options, 'numberingSystem') });
      this.#resolved = {
        locale,
        style: option(options, 'style', ['long', 'short', 'narrow'], 'long'),
        numeric: option(options, 'numeric', ['always', 'auto'], 'always'),
        numberingSystem: numberingSystem(base, keywords.nu),
      };
      this.#base = base;
      this.#words = facts('relative', base);
    }

    /** @param {unknown} locales @param {unknown} [options] */
    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocalesOf(locales, options);
    }

    resolvedOptions() {
      return { ...this.#resolved };
    }

    /** @param {number} value @param {string} unit */
    format(value, unit) {
      return joined(this.#partition(+value, `${unit}`));
    }

    /** @param {number} value @param {string} unit */
    formatToParts(value, unit) {
      return this.#partition(+value, `${unit}`);
    }

    /** @param {number} value @param {string} givenUnit @returns {Formats.Part[]} */
    #partition(value, givenUnit) {
      const { style, numeric } = this.#resolved;
      const unit = givenUnit.endsWith('s') ? givenUnit.slice(0, -1) : givenUnit;
      if (!Number.isFinite(value)) throw new RangeError(`Invalid argument ${value}`);
      if (!Array.isArray(this.#words[unit])) throw new RangeError(`Invalid unit argument for format() '${givenUnit}'`);
      const [past, future, phrases] = this.#words[unit].map((/** @type {unknown[]} */ it) => ofWidth(it, style));
      // Browsers take what is within a two-hundredth of a whole number for that number.
      const phrase = numeric === 'auto' && phrases[(Math.sign(value) * Math.round(Math.abs(value) * 100)) / 100];
      if (phrase) return [{ type: 'literal', value: phrase }];
      const decimal = toDecimal(value);
      const shown = round(decimal, DIGITS);
      const number = digitParts(shown, facts('digits', this.#base), 'auto').map((/** @type {Formats.Part} */ it) => ({ ...it, unit }));
      return withWords(pluralForm(decimal.isNegative ? past : future, this.#base, shown), number, 'literal');
    }
  }

  return { RelativeTimeFormat: expose(RelativeTimeFormat, { isCallable: false }) };
};
