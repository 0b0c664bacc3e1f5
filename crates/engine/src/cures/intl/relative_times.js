// Intl.RelativeTimeFormat: https://tc39.es/ecma402/#relativetimeformat-objects

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  const {
    facts,
    toOptions,
    option,
    readMatcher,
    readKeyword,
    requested,
    resolve,
    numberingSystem,
    supportedLocalesOf,
    expose,
    joined,
  } = host.load('locales');
  const { readDigitOptions, toDecimal, round } = host.load('rounding');
  const { digitParts, ofWidth, pluralForm, withWords } = host.load('number_parts');
  const DIGITS = readDigitOptions({ __proto__: null, roundingMode: 'halfEven' }, 0, 3, false);
  const singular = (/** @type {string} */ unit) => (unit.endsWith('s') ? unit.slice(0, -1) : unit);

  class RelativeTimeFormat {
    #base;
    #resolved;
    #words;
    #symbols;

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
      this.#symbols = facts('digits', base);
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
      const [count, name] = [+value, `${unit}`];
      return this.#partition(count, name).map((it) =>
        it.type === 'literal' ? { ...it } : { ...it, unit: singular(name) },
      );
    }

    /** @param {number} value @param {string} givenUnit @returns {Formats.Part[]} */
    #partition(value, givenUnit) {
      const { style, numeric } = this.#resolved;
      const unit = singular(givenUnit);
      if (!Number.isFinite(value)) throw new RangeError(`Invalid argument ${value}`);
      if (!Array.isArray(this.#words[unit])) throw new RangeError(`Invalid unit argument for format() '${givenUnit}'`);
      const { 0: past, 1: future, 2: phrases } = this.#words[unit];
      // Browsers take what is within a two-hundredth of a whole number for that number.
      const phrase =
        numeric === 'auto' && ofWidth(phrases, style)[(Math.sign(value) * Math.round(Math.abs(value) * 100)) / 100];
      if (phrase) return [{ type: 'literal', value: phrase }];
      const decimal = toDecimal(value);
      const shown = round(decimal, DIGITS);
      const number = digitParts(shown, this.#symbols, 'auto');
      return withWords(
        pluralForm(ofWidth(decimal.isNegative ? past : future, style), this.#base, shown),
        number,
        'literal',
      );
    }
  }

  return { RelativeTimeFormat: expose(RelativeTimeFormat, { isCallable: false }) };
};
