// Intl.DateTimeFormat: American English is written here, and other locales by Boa.

/** @param {typeof Intl} boa @param {Record<string, unknown>} supplied */
(boa, supplied) => {
  'use strict';
  /** @typedef {Intl.DateTimeFormatOptions} Options @typedef {{type: string, value: string}} Part */

  const MONTHS = 'January February March April May June July August September October November December'.split(' ');
  const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
  /** @type {Options} */
  const DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
  /** @type {Options} */
  const TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
  /** @type {Record<string, Options>} */
  const DATE_STYLES = {
    full: { ...DATE, weekday: 'long', month: 'long' },
    long: { ...DATE, month: 'long' },
    medium: { ...DATE, month: 'short' },
    short: { ...DATE, year: '2-digit' },
  };
  /** @type {Record<string, Options>} */
  const TIME_STYLES = {
    full: { ...TIME, timeZoneName: 'long' },
    long: { ...TIME, timeZoneName: 'short' },
    medium: TIME,
    short: { hour: 'numeric', minute: 'numeric' },
  };
  const { Temporal } = /** @type {any} */ (globalThis);

  /** @param {Options} it */
  const hasDate = (it) => Boolean(it.weekday ?? it.year ?? it.month ?? it.day ?? it.dateStyle);
  /** @param {Options} it */
  const hasTime = (it) => Boolean(it.hour ?? it.minute ?? it.second ?? it.fractionalSecondDigits ?? it.timeStyle);
  /** @param {number} value @param {string} [style] */
  const digits = (value, style) => (style === '2-digit' ? String(value % 100).padStart(2, '0') : String(value));
  /** @param {string} name @param {string} style */
  const word = (name, style) => name.slice(0, { narrow: 1, short: 3 }[style]);
  /** @param {string} type @param {unknown} wanted @param {string} value @returns {Part[]} */
  const part = (type, wanted, value) => (wanted ? [{ type, value }] : []);
  /** Joins those groups that are not empty. @param {string} value @param {Part[][]} groups */
  const join = (value, ...groups) =>
    groups.filter((it) => it.length).flatMap((it, index) => (index ? [{ type: 'literal', value }, ...it] : it));

  /** @param {Date} local Its UTC fields are the local ones. @param {Options} it */
  function dateParts(local, it) {
    const weekday = part('weekday', it.weekday, word(WEEKDAYS[local.getUTCDay()], it.weekday));
    const day = part('day', it.day, digits(local.getUTCDate(), it.day));
    const year = part('year', it.year, digits(local.getUTCFullYear(), it.year));
    if (!it.month) return join(' ', year, day, weekday);
    if (it.month === 'numeric' || it.month === '2-digit') {
      return join(', ', weekday, join('/', part('month', true, digits(local.getUTCMonth() + 1, it.month)), day, year));
    }
    const month = part('month', true, word(MONTHS[local.getUTCMonth()], it.month));
    return join(', ', weekday, join(it.day ? ', ' : ' ', join(' ', month, day), year));
  }

  /** @param {Date} local @param {Options} it */
  function timeParts(local, it) {
    const cycle = it.hour12 === undefined ? (it.hourCycle ?? 'h12') : it.hour12 ? 'h12' : 'h23';
    const hours = local.getUTCHours();
    const hour = { h11: hours % 12, h12: hours % 12 || 12, h23: hours, h24: hours || 24 }[cycle];
    const isHalfDay = cycle < 'h2';
    const padding = it.minute && (it.hour || it.second) ? '2-digit' : 'numeric';
    const clock = join(
      ':',
      part('hour', it.hour, digits(hour, isHalfDay ? it.hour : '2-digit')),
      part('minute', it.minute, digits(local.getUTCMinutes(), padding)),
      part('second', it.second, digits(local.getUTCSeconds(), padding)),
    );
    const fraction = String(local.getUTCMilliseconds()).padStart(3, '0').slice(0, it.fractionalSecondDigits);
    return join(
      ' ',
      join('.', clock, part('fractionalSecond', it.fractionalSecondDigits, fraction)),
      part('dayPeriod', it.hour && isHalfDay, hours < 12 ? 'AM' : 'PM'),
    );
  }

  /** @param {number} minutes East of Greenwich. @param {string} [style] */
  function zoneName(minutes, style) {
    if (!minutes) return style === 'long' ? 'Coordinated Universal Time' : 'UTC';
    const [hours, rest] = [Math.trunc(Math.abs(minutes) / 60), digits(Math.abs(minutes) % 60, '2-digit')];
    const offset = style?.startsWith('long') ? `${digits(hours, '2-digit')}:${rest}` : `${hours}:${rest}`.replace(':00', '');
    return `GMT${minutes < 0 ? '-' : '+'}${offset}`;
  }

  class DateTimeFormat {
    #options;
    #boa;
    #locale;

    /** @param {Intl.LocalesArgument} [locales] @param {Options} [options] */
    constructor(locales, options = {}) {
      this.#options = hasDate(options) || hasTime(options) ? { ...options } : { ...options, ...DATE };
      this.#boa = new boa.DateTimeFormat(locales, this.#options);
      this.#locale = Intl.getCanonicalLocales(/** @type {string} */ (locales === 'default' ? undefined : locales))[0] ?? 'en-US';
    }

    /** @param {string[]} locales */
    static supportedLocalesOf(locales) {
      return boa.NumberFormat.supportedLocalesOf(locales);
    }

    get [Symbol.toStringTag]() {
      return 'Intl.DateTimeFormat';
    }

    get #isAmerican() {
      return /^en(-US)?$/.test(this.#locale);
    }

    resolvedOptions() {
      const { calendar, numberingSystem } = this.#boa.resolvedOptions();
      // Boa knows the local offset but not the zone's name, and an offset is a valid name.
      const timeZone = this.#options.timeZone ?? zoneName(-new Date().getTimezoneOffset(), 'long').replace(/^GMT/, '').replace(/^C.*/, 'UTC');
      return Object.assign({ locale: this.#locale, calendar, numberingSystem, timeZone }, this.#options, { timeZone });
    }

    get format() {
      return (/** @type {Date | number} */ date = Date.now()) =>
        this.#isAmerican ? this.formatToParts(date).map((it) => it.value).join('') : this.#boa.format(date);
    }

    /** @param {Date | number} date @returns {Part[]} */
    formatToParts(date = Date.now()) {
      if (!this.#isAmerican) throw new RangeError(`jsloop has formatToParts for en-US only, not ${this.#locale}`);
      const time = new Date(Number(date)).getTime();
      if (Number.isNaN(time)) throw new RangeError('Invalid time value');
      const { dateStyle, timeStyle, timeZone } = this.#options;
      const offset = timeZone
        ? Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(timeZone).offsetNanoseconds / 6e10
        : -new Date(time).getTimezoneOffset();
      const local = new Date(time + offset * 6e4);
      const it = { ...this.#options, ...DATE_STYLES[dateStyle], ...TIME_STYLES[timeStyle] };
      const clock = join(' ', timeParts(local, it), part('timeZoneName', it.timeZoneName, zoneName(offset, it.timeZoneName)));
      const isWeekdayAlone = !(it.year ?? it.month ?? it.day);
      return join(it.month === 'long' ? ' at ' : isWeekdayAlone ? ' ' : ', ', dateParts(local, it), clock);
    }
  }

  /** @param {(options: Options) => boolean} suffices @param {Options} defaults */
  const toLocale = (suffices, defaults) =>
    /** @param {Date} date @param {string} [locales] @param {Options} [options] */
    (date, locales, options = {}) => {
      const time = Date.prototype.getTime.call(date);
      if (Number.isNaN(time)) return 'Invalid Date';
      return new DateTimeFormat(locales, suffices(options) ? options : { ...options, ...defaults }).format(time);
    };

  // It may be called without `new`.
  supplied.DateTimeFormat = new Proxy(DateTimeFormat, { apply: (_, _this, args) => new DateTimeFormat(...args) });
  supplied.date = toLocale(hasDate, DATE);
  supplied.time = toLocale(hasTime, TIME);
  supplied.dateAndTime = toLocale((it) => hasDate(it) || hasTime(it), { ...DATE, ...TIME });
};
