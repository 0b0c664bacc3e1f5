// Intl.NumberFormat: https://tc39.es/ecma402/#numberformat-objects

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Options} Options @typedef {Formats.Part} Part @typedef {Formats.Decimal} Decimal */
  const {
    once,
    lack,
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
    withoutUndefined,
    joined,
  } = host.load('locales');
  const { readDigitOptions, toDecimal, magnitude, shifted, round } = host.load('rounding');
  const { digitParts, ofWidth, pluralForm, around, withWords, markedSides } = host.load('number_parts');
  const [UNSIGNED, MINUS, PLUS] = [0, 1, 2];
  const ALL_DIGITS = { minimumIntegerDigits: 1, mostFraction: 100, roundingIncrement: 1, roundingMode: 'trunc' };
  const DIGIT_TYPES = ['integer', 'fraction', 'exponentInteger'];
  const [SIGN_AT_START, SIGN_AT_END] = [/^\p{S}/u, /\p{S}$/u];
  const [CURRENCY_CODE, UNIT_NAME] = [/^[a-z]{3}$/i, /^[a-z-]+$/];

  /** https://tc39.es/ecma402/#sec-setnumberformatunitoptions @param {Options} options @returns {Options} */
  function readUnitOptions(options) {
    const style = option(options, 'style', ['decimal', 'percent', 'currency', 'unit'], 'decimal');
    const currency = option(options, 'currency', CURRENCY_CODE)?.toUpperCase();
    if (style === 'currency' && !currency) throw new TypeError('Currency code is required with currency style.');
    const currencyDisplay = option(options, 'currencyDisplay', ['code', 'symbol', 'narrowSymbol', 'name'], 'symbol');
    const currencySign = option(options, 'currencySign', ['standard', 'accounting'], 'standard');
    const unit = option(options, 'unit', UNIT_NAME);
    if (style === 'unit' && !unit) throw new TypeError('Unit is required with unit style.');
    const unitDisplay = option(options, 'unitDisplay', ['short', 'narrow', 'long'], 'short');
    return style === 'currency'
      ? { style, currency, currencyDisplay, currencySign }
      : style === 'unit'
        ? { style, unit, unitDisplay }
        : { style };
  }

  /** @param {Options} options @param {string} fallback */
  function readGrouping({ useGrouping: value }, fallback) {
    if (value === undefined) return fallback;
    if (value === true || !value) return value === true && 'always';
    const text = option({ useGrouping: value }, 'useGrouping', ['min2', 'auto', 'always', 'true', 'false']);
    return text === 'true' || text === 'false' ? fallback : text;
  }

  /** @param {string} display @param {boolean} isNegative @param {boolean} isZero */
  function signOf(display, isNegative, isZero) {
    if (display === 'never' || (isZero && (display === 'exceptZero' || display === 'negative'))) return UNSIGNED;
    return isNegative ? MINUS : display === 'always' || display === 'exceptZero' ? PLUS : UNSIGNED;
  }

  /**
   * All that a format needs of its locale's facts.
   * @param {string} locale @param {Options} unitOptions @param {Options} options
   */
  function findLayout(
    locale,
    { style, currency, currencyDisplay, currencySign, unit, unitDisplay },
    { notation, compactDisplay, signDisplay, numberingSystem: system },
  ) {
    const isPlain = notation === 'standard' && (style === 'decimal' || style === 'percent');
    const hasOtherDigits = isPlain && host.line('digits', `${locale}/${system}`);
    if (!hasOtherDigits) numberingSystem(locale, system);
    const symbols = Object.create(facts('digits', hasOtherDigits ? `${locale}/${system}` : locale));
    const hasSymbol = currency && currencyDisplay !== 'name';
    const isPercent = style === 'percent' || unit === 'percent';
    /** @type {Record<string, Part>} */
    const marks = {
      '-': { type: 'minusSign', value: symbols.minusSign },
      '+': { type: 'plusSign', value: '+' },
      '%': { type: unit ? 'unit' : 'percentSign', value: symbols.percentSign },
    };
    /** For no sign, minus and plus. @type {string[]} */
    let templates = symbols.plain;
    /** @type {Formats.Words} */
    let name;
    if (hasSymbol) {
      const all = facts('currencies', locale);
      const [symbol, narrowSymbol = symbol] = (all[currency] ?? currency).split('|');
      const own = all[`layout ${currency}`] ?? all.layout;
      const kind = signDisplay === 'never' ? 'standard' : currencySign;
      marks['¤'] = {
        type: 'currency',
        value: /** @type {Options} */ ({ symbol, narrowSymbol, code: currency })[currencyDisplay],
      };
      templates = own[kind];
      Object.assign(symbols, { group: own.group, decimal: own.decimal, grouping: own.grouping[kind] });
    } else if (isPercent && unitDisplay !== 'long' && notation !== 'compact') {
      templates = symbols.percent;
      symbols.grouping = symbols.percentGrouping;
    } else if (style !== 'decimal') {
      const key = isPercent && notation === 'compact' ? 'compactPercent' : (currency ?? unit);
      const names = facts('units', locale)[key];
      if (!Array.isArray(names)) lack(`the name of ${key} for the locale ${locale}`);
      name = ofWidth(names, currency ? 'long' : (unitDisplay ?? 'short'));
      if (currency) symbols.group = facts('currencies', locale).layout.group;
      const isPluralKnown = notation === 'standard' || (notation === 'compact' && !currency);
      if (typeof name !== 'string' && !isPluralKnown) lack(`the name of ${key} in ${notation} notation`);
    }
    /** By the least magnitude that each is for. @type {Record<number, [number, Formats.Words, string?]>} */
    const compactForms = notation === 'compact' && facts('notations', locale)[hasSymbol ? 'currency' : compactDisplay];
    return { symbols, marks, name, compactForms, signs: templates.map((it) => markedSides(it, marks)) };
  }

  /** A currency's letters are kept apart from the digits. @param {Part[]} parts @param {Part} currency */
  function spaced(parts, currency) {
    const at = parts.indexOf(currency);
    const space = { type: 'literal', value: '\u00a0' };
    if (DIGIT_TYPES.includes(parts[at + 1]?.type) && !SIGN_AT_END.test(currency.value)) parts.splice(at + 1, 0, space);
    else if (DIGIT_TYPES.includes(parts[at - 1]?.type) && !SIGN_AT_START.test(currency.value))
      parts.splice(at, 0, space);
    return parts;
  }

  class NumberFormat {
    #base;
    #resolved;
    #unit;
    #digits;
    /** @type {ReturnType<typeof findLayout>} */
    #layout;
    /** @type {(value: unknown) => string} */
    #format;

    /** @param {unknown} [locales] @param {unknown} [given] */
    constructor(locales = undefined, given = undefined) {
      const tags = requested(locales);
      const options = toOptions(given);
      readMatcher(options);
      const { base, locale, keywords } = resolve(tags, { nu: readKeyword(options, 'numberingSystem') });
      const { style, currency } = (this.#unit = readUnitOptions(options));
      const notation = option(options, 'notation', ['standard', 'scientific', 'engineering', 'compact'], 'standard');
      const isCompact = notation === 'compact';
      const cents = currency && notation === 'standard' ? (facts('currencyDigits', 'all')[currency] ?? 2) : undefined;
      this.#digits = readDigitOptions(options, cents ?? 0, cents ?? (style === 'percent' ? 0 : 3), isCompact);
      const compactDisplay = option(options, 'compactDisplay', ['short', 'long'], 'short');
      this.#resolved = {
        locale,
        numberingSystem: keywords.nu ?? numberingSystem(base),
        useGrouping: readGrouping(options, isCompact ? 'min2' : 'auto'),
        notation,
        compactDisplay: isCompact ? compactDisplay : undefined,
        signDisplay: option(options, 'signDisplay', ['auto', 'never', 'always', 'exceptZero', 'negative'], 'auto'),
      };
      this.#base = base;
      const unit = Object.values(this.#unit).join();
      const key = `layout ${base} ${unit} ${notation} ${compactDisplay} ${this.#resolved.signDisplay} ${keywords.nu}`;
      this.#layout = once(key, () => findLayout(base, this.#unit, this.#resolved));
    }

    /** @param {unknown} locales @param {unknown} [options] */
    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocalesOf(locales, options);
    }

    resolvedOptions() {
      const { locale, numberingSystem: system, ...rest } = this.#resolved;
      const { minimumIntegerDigits, leastFraction, mostFraction, leastSignificant, mostSignificant, ...rounding } =
        this.#digits;
      return withoutUndefined({
        locale,
        numberingSystem: system,
        ...this.#unit,
        minimumIntegerDigits,
        minimumFractionDigits: leastFraction,
        maximumFractionDigits: mostFraction,
        minimumSignificantDigits: leastSignificant,
        maximumSignificantDigits: mostSignificant,
        ...rest,
        ...rounding,
      });
    }

    get format() {
      return (this.#format ??= (value) => joined(this.#partition(value)));
    }

    /** @param {unknown} value */
    formatToParts(value) {
      return this.#partition(value).map((it) => ({ ...it }));
    }

    /** https://tc39.es/ecma402/#sec-partitionnumberpattern @param {unknown} given @returns {Part[]} */
    #partition(given) {
      const value = toDecimal(given);
      if (typeof value === 'number') {
        const part = Number.isNaN(value)
          ? { type: 'nan', value: this.#layout.symbols.nan }
          : { type: 'infinity', value: '∞' };
        return this.#named(this.#signed([part], signOf(this.#resolved.signDisplay, value < 0, Number.isNaN(value))));
      }
      const { notation, useGrouping, signDisplay } = this.#resolved;
      const scaled = this.#unit.style === 'percent' ? shifted(value, 2) : value;
      const size = notation === 'standard' ? 0 : this.#roundedMagnitude(scaled);
      const power = this.#powerFor(size);
      const shown = round(shifted(scaled, -power), this.#digits);
      const number = digitParts(shown, this.#layout.symbols, useGrouping);
      const sign = signOf(signDisplay, value.isNegative, !shown.rounded.digits);
      if (notation === 'standard' || (notation === 'compact' && !power))
        return this.#named(this.#signed(number, sign), shown);
      if (notation !== 'compact') return this.#named(this.#signed([...number, ...this.#exponentParts(power)], sign));

      const inFull =
        this.#layout.name &&
        round(shifted(shown.rounded, power), {
          ...ALL_DIGITS,
          leastFraction: Math.min(shown.fraction.length, this.#digits.leastFraction ?? 0),
        });
      const [, words, forOne] = this.#compactForm(size);
      const isOne = Number(`${shown.whole}.${shown.fraction}`) === 1 && !value.isNegative;
      return this.#named(
        this.#compacted((isOne && forOne) || pluralForm(words, this.#base, shown), number, sign),
        inFull,
      );
    }

    /** Rounding may carry into the next power, as 999,999 does. @param {Decimal} value */
    #roundedMagnitude(value) {
      const power = this.#powerFor(magnitude(value));
      const { rounded } = round(shifted(value, -power), this.#digits);
      return rounded.digits ? magnitude(rounded) + power : magnitude(value);
    }

    /** https://tc39.es/ecma402/#sec-computeexponentformagnitude @param {number} size */
    #powerFor(size) {
      const { notation } = this.#resolved;
      if (notation === 'compact') return this.#compactForm(size)?.[0] ?? 0;
      return notation === 'engineering' ? Math.floor(size / 3) * 3 : size;
    }

    /** @param {number} size */
    #compactForm(size) {
      const { compactForms } = this.#layout;
      return compactForms[
        Object.keys(compactForms)
          .map(Number)
          .findLast((least) => least <= size)
      ];
    }

    /** @param {number} power @returns {Part[]} */
    #exponentParts(power) {
      return [
        { type: 'exponentSeparator', value: facts('notations', this.#base).exponentSeparator },
        ...(power < 0 ? [{ type: 'exponentMinusSign', value: this.#layout.symbols.minusSign }] : []),
        { type: 'exponentInteger', value: `${Math.abs(power)}` },
      ];
    }

    /** @param {Part[]} number @param {number} sign */
    #signed(number, sign, sides = this.#layout.signs[sign]) {
      const currency = this.#layout.marks['¤'];
      return currency ? spaced(around(sides, number), currency) : around(sides, number);
    }

    /** @param {string} template @param {Part[]} number @param {number} sign */
    #compacted(template, number, sign) {
      if (!template.includes('¤')) return this.#signed(withWords(template, number, 'compact'), sign);
      const { symbols, marks } = this.#layout;
      const [, before = '', words, after = ''] = template.match(/^(¤\s*)?(.*?)(\s*¤)?$/);
      return this.#signed(
        withWords(words, number, 'compact'),
        sign,
        markedSides(symbols.plain[sign].replace('#', `${before}#${after}`), marks),
      );
    }

    /** @param {Part[]} number @param {Formats.Shown} [shown] */
    #named(number, shown) {
      return this.#layout.name
        ? withWords(pluralForm(this.#layout.name, this.#base, shown), number, this.#unit.currency ? 'currency' : 'unit')
        : number;
    }
  }

  /** @param {unknown} value @param {unknown} locales @param {unknown} options */
  function toLocaleString(value, locales, options) {
    const isPlain = options === undefined && (locales === undefined || typeof locales === 'string');
    return (
      isPlain
        ? once(`numbers ${typeof locales} ${locales ?? host.defaultLocale()}`, () => new NumberFormat(locales))
        : new NumberFormat(locales, options)
    ).format(value);
  }

  const [{ valueOf: numberValue }, { valueOf: bigIntValue }] = [Number.prototype, BigInt.prototype];
  return {
    NumberFormat: expose(NumberFormat, { isCallable: true }),
    /** @type {typeof toLocaleString} */
    number: (value, locales, options) => toLocaleString(numberValue.call(value), locales, options),
    /** @type {typeof toLocaleString} */
    bigInt: (value, locales, options) => toLocaleString(bigIntValue.call(value), locales, options),
  };
};
