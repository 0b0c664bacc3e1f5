// Intl.RelativeTimeFormat, in English whatever locale is asked for, as `resolvedOptions` says.

/** @param {typeof Intl} boa @param {Record<string, unknown>} supplied */
(boa, supplied) => {
  'use strict';
  /** Each unit's short names, for one and for several. @type {Record<string, string[]>} */
  const UNITS = {
    second: ['sec.'], minute: ['min.'], hour: ['hr.'], day: ['day', 'days'], week: ['wk.'],
    month: ['mo.'], quarter: ['qtr.', 'qtrs.'], year: ['yr.'],
  };

  /** The words for -1, 0 and 1. @param {string} unit @param {string} name */
  function words(unit, name) {
    if (unit === 'day') return ['yesterday', 'today', 'tomorrow'];
    if (unit === 'second') return [undefined, 'now'];
    return unit === 'minute' || unit === 'hour' ? [undefined, `this ${unit}`] : [`last ${name}`, `this ${name}`, `next ${name}`];
  }

  supplied.RelativeTimeFormat = class RelativeTimeFormat {
    #options;

    /** @param {string} [_locales] @param {Intl.RelativeTimeFormatOptions} [options] */
    constructor(_locales, { style = 'long', numeric = 'always' } = {}) {
      this.#options = { locale: 'en-US', style, numeric, numberingSystem: 'latn' };
    }

    get [Symbol.toStringTag]() {
      return 'Intl.RelativeTimeFormat';
    }

    resolvedOptions() {
      return { ...this.#options };
    }

    /** @param {number} value @param {string} givenUnit */
    format(value, givenUnit) {
      const [count, unit] = [Number(value), String(givenUnit).replace(/s$/, '')];
      if (!Number.isFinite(count) || !Object.hasOwn(UNITS, unit)) throw new RangeError(`Cannot format ${value} ${givenUnit}`);
      const [one, several = one] = this.#options.style === 'long' ? [unit, `${unit}s`] : UNITS[unit];
      const amount = `${new boa.NumberFormat().format(Math.abs(count))} ${Math.abs(count) === 1 ? one : several}`;
      const inWords = this.#options.numeric === 'auto' && words(unit, one)[count + 1];
      return inWords || (count < 0 || Object.is(count, -0) ? `${amount} ago` : `in ${amount}`);
    }
  };
};
