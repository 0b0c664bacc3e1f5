// Which digits of a number are shown. The arithmetic is decimal and exact.
// Arrays are taken apart by index here, since Boa's iterators are slow.

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Options} Options @typedef {Formats.Decimal} Decimal */
  const { option, inRange } = host.load('locales');
  const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
  const MODES = ['ceil', 'floor', 'expand', 'trunc', 'halfCeil', 'halfFloor', 'halfExpand', 'halfTrunc', 'halfEven'];

  /** https://tc39.es/ecma402/#sec-setnfdigitoptions
   * @param {Options} options @param {number} usualLeast @param {number} usualMost @param {boolean} isCompact */
  function readDigitOptions(options, usualLeast, usualMost, isCompact) {
    const minimumIntegerDigits = inRange(options.minimumIntegerDigits, 'minimumIntegerDigits', 1, 21, 1);
    const { minimumFractionDigits, maximumFractionDigits, minimumSignificantDigits, maximumSignificantDigits } =
      options;
    const roundingIncrement = inRange(options.roundingIncrement, 'roundingIncrement', 1, 5000, 1);
    if (!INCREMENTS.includes(roundingIncrement)) throw new RangeError('roundingIncrement value is out of range.');
    const roundingMode = option(options, 'roundingMode', MODES, 'halfExpand');
    const roundingPriority = option(options, 'roundingPriority', ['auto', 'morePrecision', 'lessPrecision'], 'auto');
    const trailingZeroDisplay = option(options, 'trailingZeroDisplay', ['auto', 'stripIfInteger'], 'auto');
    /** @type {Options} */
    const it = {
      minimumIntegerDigits,
      leastFraction: undefined,
      mostFraction: undefined,
      leastSignificant: undefined,
      mostSignificant: undefined,
      roundingIncrement,
      roundingMode,
      roundingPriority,
      trailingZeroDisplay,
    };

    const hasSignificant = minimumSignificantDigits !== undefined || maximumSignificantDigits !== undefined;
    const hasFraction = minimumFractionDigits !== undefined || maximumFractionDigits !== undefined;
    if (hasSignificant || roundingPriority !== 'auto') {
      it.leastSignificant = inRange(minimumSignificantDigits, 'minimumSignificantDigits', 1, 21, 1);
      it.mostSignificant = inRange(maximumSignificantDigits, 'maximumSignificantDigits', it.leastSignificant, 21, 21);
    }
    if (roundingPriority !== 'auto' || (!hasSignificant && (hasFraction || !isCompact))) {
      const least = inRange(minimumFractionDigits, 'minimumFractionDigits', 0, 100);
      const most = inRange(maximumFractionDigits, 'maximumFractionDigits', least ?? 0, 100);
      it.leastFraction = least ?? Math.min(usualLeast, most ?? usualLeast);
      it.mostFraction = most ?? Math.max(usualMost, it.leastFraction);
    } else if (!hasSignificant) {
      Object.assign(it, {
        leastFraction: 0,
        mostFraction: 0,
        leastSignificant: 1,
        mostSignificant: 2,
        roundingPriority: 'morePrecision',
      });
    }
    if (roundingIncrement !== 1) {
      if (it.mostSignificant) throw new TypeError('RoundingType is not fractionDigits');
      if (it.leastFraction !== it.mostFraction) throw new RangeError('maximumFractionDigits value is out of range.');
    }
    return it;
  }

  /** https://tc39.es/ecma402/#sec-tointlmathematicalvalue
   * @param {any} value @returns {Decimal | number} A number only if it is not finite. */
  function toDecimal(value) {
    // Unlike `Number`, negation keeps a BigInt.
    const exact = typeof value === 'string' ? value.trim() : -(-value);
    const number = Number(exact);
    if (typeof exact !== 'bigint' && !Number.isFinite(number)) return number;
    const isNegative = number < 0 || Object.is(number, -0);
    if (number === 0) return { isNegative, digits: 0n, exponent: 0 };
    if (typeof exact === 'string' && /^0[box]/i.test(exact)) return toDecimal(BigInt(exact));
    if (typeof exact === 'number' && Number.isSafeInteger(exact))
      return { isNegative, digits: BigInt(Math.abs(exact)), exponent: 0 };
    const { 0: mantissa, 1: power = 0 } = `${exact}`.toLowerCase().split('e');
    const { 0: whole, 1: fraction = '' } = mantissa.split('.');
    const digits = BigInt(whole + fraction);
    return { isNegative, digits: isNegative ? -digits : digits, exponent: Number(power) - fraction.length };
  }

  /** The power of ten of the first digit. @param {Decimal} it */
  const magnitude = (it) => (it.digits ? `${it.digits}`.length - 1 + it.exponent : 0);
  /** @param {Decimal} it @param {number} power @returns {Decimal} */
  const shifted = (it, power) => ({ isNegative: it.isNegative, digits: it.digits, exponent: it.exponent + power });

  /**
   * To a multiple of the increment at the place `exponent`.
   * @param {Decimal} it @param {number} exponent @param {Options} options @returns {Decimal}
   */
  function roundAt(it, exponent, { roundingMode: mode, roundingIncrement }) {
    if (it.exponent >= exponent && roundingIncrement === 1) return it;
    const { isNegative } = it;
    const digits = it.digits * 10n ** BigInt(Math.max(it.exponent - exponent, 0));
    const step = BigInt(roundingIncrement) * 10n ** BigInt(Math.max(exponent - it.exponent, 0));
    const steps = digits / step;
    const rest = digits % step;
    const isHalf = mode.startsWith('half');
    const direction = isHalf ? mode.slice(4).toLowerCase() : mode;
    const leansAway =
      direction === 'expand' ||
      direction === (isNegative ? 'floor' : 'ceil') ||
      (direction === 'even' && steps % 2n === 1n);
    const isAway = isHalf && rest * 2n !== step ? rest * 2n > step : rest > 0n && leansAway;
    return { isNegative, digits: (isAway ? steps + 1n : steps) * BigInt(roundingIncrement), exponent };
  }

  /** https://tc39.es/ecma402/#sec-formatnumberstring
   * @param {Decimal} value @param {Options} options @returns {Formats.Shown & {rounded: Decimal}} */
  function round(value, options) {
    const { leastSignificant, mostSignificant, mostFraction, roundingPriority } = options;
    if (value.exponent === 0 && !mostSignificant && !options.leastFraction && options.roundingIncrement === 1) {
      return { rounded: value, whole: `${value.digits}`.padStart(options.minimumIntegerDigits, '0'), fraction: '' };
    }
    let rounded = mostSignificant && roundAt(value, magnitude(value) - mostSignificant + 1, options);
    const isFiner = rounded && magnitude(rounded) - mostSignificant + 1 <= -mostFraction;
    const isSignificant =
      rounded && (roundingPriority === 'auto' || isFiner === (roundingPriority === 'morePrecision'));
    if (!isSignificant) rounded = roundAt(value, -mostFraction, options);

    const places = Math.max(-rounded.exponent, 0);
    const text = rounded.digits
      ? `${rounded.digits}${'0'.repeat(rounded.exponent + places)}`.padStart(places + 1, '0')
      : '0'.repeat(places + 1);
    const point = text.length - places;
    let end = text.length;
    while (end > point && text[end - 1] === '0') end--;
    const isStripped = end === point && options.trailingZeroDisplay === 'stripIfInteger';
    const least = isSignificant ? leastSignificant - 1 - magnitude(rounded) : options.leastFraction;
    return {
      rounded,
      whole: text.slice(0, point).padStart(options.minimumIntegerDigits, '0'),
      fraction: text.slice(point, end).padEnd(isStripped ? 0 : least, '0'),
    };
  }

  return { readDigitOptions, toDecimal, magnitude, shifted, round };
};
