// Intl.NumberFormat: Boa writes the digits, and this adds currencies, percentages, units and
// compact forms. Their signs are placed for any locale; their words are English.

/** @param {typeof Intl} boa @param {Record<string, unknown>} supplied */
(boa, supplied) => {
  'use strict';
  /** @typedef {Intl.NumberFormatOptions} Options @typedef {{type: string, value: string}} Part */

  /** @type {Record<string, string>} */
  const SYMBOLS = {
    AUD: 'A$', BRL: 'R$', CAD: 'CA$', CNY: 'CN¥', EUR: '€', GBP: '£', HKD: 'HK$', ILS: '₪', INR: '₹',
    JPY: '¥', KRW: '₩', MXN: 'MX$', NZD: 'NZ$', PHP: '₱', TWD: 'NT$', USD: '$', VND: '₫',
  };
  /** A currency's sign where it is at home. @type {Record<string, string>} */
  const AT_HOME = {
    'AUD en-AU': '$', 'CAD en-CA': '$', 'CNY zh': '¥', 'JPY ja': '￥', 'MXN es-MX': '$', 'NZD en-NZ': '$',
    'PLN pl': 'zł', 'RUB ru': '₽', 'SEK sv': 'kr', 'TRY tr': '₺',
  };
  const WITHOUT_CENTS = /^(CLP|ISK|JPY|KRW|VND)$/;
  const SIGN_LAST = /^(cs|da|de(?!-[AC])|el|es(?!-[MU])|fi|fr|hu|it|nb|pl|pt-PT|ro|ru|sv|uk|vi)\b/;
  const SIGN_APART = /^(de|nl|pt)\b/;
  const PERCENT_APART = /^(cs|da|de(?!-C)|es(?!-M)|fi|fr|nb|ro|ru|sv)\b/;
  const COMPACT = { short: ['K', 'M', 'B', 'T'], long: ['thousand', 'million', 'billion', 'trillion'] };
  /** @type {Record<string, string>} */
  const UNITS = {
    byte: 'byte', kilobyte: 'kB', megabyte: 'MB', gigabyte: 'GB', terabyte: 'TB', millisecond: 'ms',
    second: 'sec', minute: 'min', hour: 'hr', millimeter: 'mm', centimeter: 'cm', meter: 'm',
    kilometer: 'km', inch: 'in', foot: 'ft', mile: 'mi', gram: 'g', kilogram: 'kg', pound: 'lb',
    liter: 'L', milliliter: 'mL', celsius: '°C', fahrenheit: '°F', percent: '%',
    'kilometer-per-hour': 'km/h', 'mile-per-hour': 'mph',
  };
  const SPACE = { type: 'literal', value: '\u00a0' };

  /** The options for the digits alone. @param {Options} options @returns {Options} */
  function digitOptions(options) {
    const { style, currency, notation, minimumFractionDigits: least, maximumFractionDigits: most } = options;
    /** @type {Options} */
    const plain = { ...options, style: 'decimal', notation: 'standard' };
    if (notation === 'compact' && (least ?? most ?? options.maximumSignificantDigits) === undefined) {
      return { ...plain, maximumFractionDigits: 0, maximumSignificantDigits: 2, roundingPriority: 'morePrecision' };
    }
    if (style !== 'currency' && style !== 'percent') return plain;
    const usual = style === 'percent' || notation === 'compact' || WITHOUT_CENTS.test(currency.toUpperCase()) ? 0 : 2;
    return {
      ...plain,
      minimumFractionDigits: least ?? Math.min(usual, most ?? usual),
      maximumFractionDigits: most ?? Math.max(usual, least ?? usual),
    };
  }

  class NumberFormat {
    #options;
    #digits;
    #locale;

    /** @param {Intl.LocalesArgument} [locales] @param {Options} [options] */
    constructor(locales, options = {}) {
      // Boa checks the options, but refuses a currency's style outright.
      const isMoney = options.style === 'currency';
      if (isMoney && !options.currency) throw new TypeError('Currency code is required with currency style.');
      this.#options = new boa.NumberFormat(locales, isMoney ? { ...digitOptions(options), notation: options.notation } : options).resolvedOptions();
      if (isMoney) {
        const { currency, currencyDisplay = 'symbol', currencySign = 'standard' } = options;
        Object.assign(this.#options, { style: 'currency', currency: currency.toUpperCase(), currencyDisplay, currencySign });
      }
      this.#digits = new boa.NumberFormat(locales, digitOptions(options));
      this.#locale = Intl.getCanonicalLocales(/** @type {string} */ (locales === 'default' ? undefined : locales))[0] ?? 'en-US';
      const { style, unit, unitDisplay, currencyDisplay } = this.#options;
      if (currencyDisplay === 'name' || (style === 'unit' && !(unit in UNITS && unitDisplay === 'short'))) {
        throw new RangeError(`jsloop has no ${unitDisplay ?? 'long'} name for ${unit ?? this.#options.currency}`);
      }
    }

    /** @param {string[]} locales */
    static supportedLocalesOf(locales) {
      return boa.NumberFormat.supportedLocalesOf(locales);
    }

    get [Symbol.toStringTag]() {
      return 'Intl.NumberFormat';
    }

    resolvedOptions() {
      return { ...this.#options, locale: this.#locale };
    }

    get format() {
      return (/** @type {number | bigint} */ value) => this.formatToParts(value).map((part) => part.value).join('');
    }

    /** @param {number | bigint} value @returns {Part[]} */
    formatToParts(value) {
      const { style, currency, currencyDisplay, currencySign, unit } = this.#options;
      const number = typeof value === 'bigint' ? value : Number(value);
      const parts = this.#notationParts(style === 'percent' ? Number((Number(number) * 100).toPrecision(15)) : number);
      if (style === 'percent') {
        return [...parts, ...(PERCENT_APART.test(this.#locale) ? [SPACE] : []), { type: 'percentSign', value: '%' }];
      }
      if (style === 'unit') {
        const gap = /^\w/.test(UNITS[unit]) ? [{ ...SPACE, value: ' ' }] : [];
        return [...parts, ...gap, { type: 'unit', value: UNITS[unit] }];
      }
      if (style !== 'currency') return parts;

      const home = AT_HOME[`${currency} ${this.#locale}`] ?? AT_HOME[`${currency} ${this.#locale.split('-')[0]}`];
      const symbol = home ?? SYMBOLS[currency] ?? currency;
      const narrow = symbol.replace(/^[A-Z]+(?=[$¥])/, '');
      const sign = { type: 'currency', value: { code: currency, narrowSymbol: narrow, name: '', symbol }[currencyDisplay] };
      if (SIGN_LAST.test(this.#locale)) return [...parts, SPACE, sign];
      const minus = parts[0].type.endsWith('Sign') ? parts.splice(0, 1) : [];
      const amount = [sign, ...(SIGN_APART.test(this.#locale) || /[A-Z]$/.test(sign.value) ? [SPACE] : []), ...parts];
      return currencySign === 'accounting' && minus[0]?.type === 'minusSign'
        ? [{ type: 'literal', value: '(' }, ...amount, { type: 'literal', value: ')' }]
        : [...minus, ...amount];
    }

    /** @param {number | bigint} value @returns {Part[]} */
    #notationParts(value) {
      const { notation, compactDisplay } = this.#options;
      const number = Number(value);
      if (notation === 'standard' || !Number.isFinite(number)) return this.#digitParts(value);
      const step = notation === 'scientific' ? 1 : 3;
      let power = number && Math.floor(Math.log10(Math.abs(number)) / step) * step;
      // Rounding may carry into the next power, as 999,999 does.
      if (Math.abs(number) / 10 ** power >= 10 ** step - (notation === 'compact' ? 0.5 : 5e-4)) power += step;
      if (notation !== 'compact') {
        const exponent = [{ type: 'exponentSeparator', value: 'E' }, { type: 'exponentInteger', value: String(power) }];
        return [...this.#digitParts(number / 10 ** power), ...exponent];
      }
      power = Math.min(Math.max(power, 0), 12);
      const name = COMPACT[compactDisplay][power / 3 - 1];
      const gap = compactDisplay === 'long' ? [{ ...SPACE, value: ' ' }] : [];
      const scaled = number / 10 ** power;
      return [...this.#digitParts(power && Math.abs(scaled) < 1 ? Math.sign(scaled) : scaled), ...(name ? [...gap, { type: 'compact', value: name }] : [])];
    }

    /** @param {number | bigint} value @returns {Part[]} */
    #digitParts(value) {
      if (Number.isNaN(value)) return [{ type: 'nan', value: 'NaN' }];
      if (value === Infinity) return [{ type: 'infinity', value: '∞' }];
      if (value === -Infinity) return [{ type: 'minusSign', value: '-' }, { type: 'infinity', value: '∞' }];
      const point = new boa.NumberFormat(this.#locale).format(1.5)[1];
      let digits = 'integer';
      return this.#digits.format(value).match(/\p{Nd}+|\P{Nd}+/gu).map((text, index) => {
        if (/\p{Nd}/u.test(text)) return { type: digits, value: text };
        if (index === 0) return { type: text.includes('+') ? 'plusSign' : 'minusSign', value: text };
        if (text === point) digits = 'fraction';
        return { type: text === point ? 'decimal' : 'group', value: text };
      });
    }
  }

  // It may be called without `new`.
  supplied.NumberFormat = new Proxy(NumberFormat, { apply: (_, _this, args) => new NumberFormat(...args) });
  /** @type {(value: number, locales?: string, options?: Options) => string} */
  supplied.number = (value, locales, options) => new NumberFormat(locales, options).format(value.valueOf());
  /** @type {(list: number[], locales?: string, options?: Options) => string} */
  supplied.list = (list, locales, options) => Array.from(list, (it) => it?.toLocaleString(locales, options)).join();
};
