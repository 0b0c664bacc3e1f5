// Intl.DateTimeFormat: https://tc39.es/ecma402/#datetimeformat-objects

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Options} Options */
  /** @typedef {{type: string, value?: string, width?: string, words?: string[]}} Field */
  const {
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
  } = host.load('locales');
  const { findZone, offsetAt, zoneName } = host.load('zones');
  const { findPattern } = host.load('date_patterns');

  const [NUMBERS, WORDS] = [
    ['2-digit', 'numeric'],
    ['narrow', 'short', 'long'],
  ];
  const MONTHS = [...NUMBERS, ...WORDS];
  const STYLES = ['full', 'long', 'medium', 'short'];
  const CYCLES = ['h11', 'h12', 'h23', 'h24'];
  const ZONE_NAMES = ['short', 'long', 'shortOffset', 'longOffset', 'shortGeneric', 'longGeneric'];
  const DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
  const TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
  /** The calendar repeats after this many milliseconds, which are 400 years. */
  const CALENDAR_CYCLE = 146_097 * 864e5;

  /** @param {Options} options @returns {Options} */
  const readComponents = (options) => ({
    weekday: option(options, 'weekday', WORDS),
    era: option(options, 'era', WORDS),
    year: option(options, 'year', NUMBERS),
    month: option(options, 'month', MONTHS),
    day: option(options, 'day', NUMBERS),
    dayPeriod: option(options, 'dayPeriod', WORDS),
    hour: option(options, 'hour', NUMBERS),
    minute: option(options, 'minute', NUMBERS),
    second: option(options, 'second', NUMBERS),
    fractionalSecondDigits: inRange(options.fractionalSecondDigits, 'fractionalSecondDigits', 1, 3),
    timeZoneName: option(options, 'timeZoneName', ZONE_NAMES),
  });

  /** @param {Options} it @param {string} required @param {Options} defaults */
  function addDefaults(it, required, defaults) {
    const hasDate = it.weekday ?? it.year ?? it.month ?? it.day;
    const hasTime = it.dayPeriod ?? it.hour ?? it.minute ?? it.second ?? it.fractionalSecondDigits;
    if (it.dateStyle || it.timeStyle) {
      if (hasDate ?? hasTime ?? it.era ?? it.timeZoneName)
        throw new TypeError("Can't set a date or time option when dateStyle or timeStyle is used");
      if (required === 'date' && it.timeStyle) throw new TypeError('Invalid option : timeStyle');
      if (required === 'time' && it.dateStyle) throw new TypeError('Invalid option : dateStyle');
    } else if (!(required !== 'time' && hasDate) && !(required !== 'date' && hasTime)) {
      Object.assign(it, defaults);
    }
  }

  /**
   * @param {string} base @param {unknown} hour12
   * @param {string} cycle @param {Options} it @param {boolean} hasOwnHour Not just by default.
   */
  function chooseCycle(base, hour12, cycle, it, hasOwnHour) {
    const { hourCycle, twelveHourCycle } = facts('dates', base);
    const asked = hour12 === undefined ? cycle : hour12 ? 'h12' : 'h23';
    if (!CYCLES.includes(asked) || !(it.hour || it.timeStyle)) return hourCycle;
    // Elsewhere, browsers give these two cycles patterns of their own.
    if ((asked === 'h11' || asked === 'h24') && !(hasOwnHour && (base === 'en' || base === 'en-US')))
      lack(`the hourCycle ${asked} with these options`);
    // Japan counts from 0 to 11. Browsers do so if the tag names the country, or if the hour is there by default.
    const isLocalCount = (hour12 && base.endsWith('-JP')) || (it.hour && !hasOwnHour);
    return asked === 'h12' && isLocalCount ? twelveHourCycle : asked;
  }

  /** https://tc39.es/ecma402/#sec-createdatetimeformat
   * @param {unknown} locales @param {unknown} given @param {string} required @param {Options} defaults */
  function create(locales, given, required, defaults) {
    const tags = requested(locales);
    const options = toOptions(given);
    readMatcher(options);
    const ca = readKeyword(options, 'calendar');
    const nu = readKeyword(options, 'numberingSystem');
    const { hour12 } = options;
    const hc = option(options, 'hourCycle', CYCLES);
    const { base, locale, keywords } = resolve(tags, { ca, hc: hour12 === undefined ? hc : '', nu });
    const { timeZone } = options;
    const zone = findZone(timeZone === undefined ? undefined : `${timeZone}`);
    const it = readComponents(options);
    option(options, 'formatMatcher', ['basic', 'best fit']);
    it.dateStyle = option(options, 'dateStyle', STYLES);
    it.timeStyle = option(options, 'timeStyle', STYLES);
    const hasOwnHour = Boolean(it.hour);
    addDefaults(it, required, defaults);

    if ((keywords.ca ?? 'gregory') !== 'gregory') lack(`the calendar ${keywords.ca}`);
    if (it.dayPeriod) lack('the option dayPeriod');
    if (it.timeZoneName?.endsWith('Generic')) lack(`the timeZoneName ${it.timeZoneName}`);
    it.hourCycle = chooseCycle(base, hour12, keywords.hc, it, hasOwnHour);
    const isTagPlain = hc === undefined && hour12 === undefined && base.startsWith('en');
    if ((it.timeStyle || it.hour) && !hasOwnHour && tags[0]?.includes('-hc-') && !isTagPlain)
      lack(`these time options for the locale ${tags[0]}`);
    /** @type {Field[]} */
    const fields = once(`pattern ${base} ${Object.values(it).join()}`, () => findPattern(base, it));
    return { base, locale, system: numberingSystem(base, keywords.nu), zone, options: it, fields };
  }

  /**
   * @param {Field} field @param {Date} local Its UTC fields are the local ones.
   * @param {number} year @param {Options} options
   */
  function fieldText({ type, width, words }, local, year, { hourCycle, fractionalSecondDigits }) {
    const digits = (/** @type {number} */ it) => (width === '2-digit' ? `${it % 100}`.padStart(2, '0') : `${it}`);
    const hours = local.getUTCHours();
    switch (type) {
      case 'era':
        return words[Number(year > 0)];
      case 'year':
        return digits(year > 0 ? year : 1 - year);
      case 'month':
        return words?.[local.getUTCMonth()] ?? digits(local.getUTCMonth() + 1);
      case 'day':
        return digits(local.getUTCDate());
      case 'weekday':
        return words[local.getUTCDay()];
      case 'dayPeriod':
        return words[Math.floor((hours * words.length) / 24)];
      case 'hour':
        return digits([hours % 12, hours % 12 || 12, hours, hours || 24][CYCLES.indexOf(hourCycle)]);
      case 'minute':
        return digits(local.getUTCMinutes());
      case 'second':
        return digits(local.getUTCSeconds());
      default:
        return `${local.getUTCMilliseconds()}`.padStart(3, '0').slice(0, fractionalSecondDigits);
    }
  }

  /** https://tc39.es/ecma402/#sec-formatdatetimepattern @param {ReturnType<typeof create>} format @param {any} date */
  function partition({ base, zone, options, fields }, date = Date.now()) {
    const time = Math.trunc(date);
    if (!(Math.abs(time) <= 8.64e15)) throw new RangeError('Invalid time value');
    // The offset could take the time beyond what a Date holds.
    const cycles = Math.trunc(time / CALENDAR_CYCLE);
    const local = new Date(time - cycles * CALENDAR_CYCLE + offsetAt(zone, time) * 1000);
    const year = local.getUTCFullYear() + cycles * 400;
    return fields.map((it) => ({
      type: it.type,
      value:
        it.value ??
        (it.type === 'timeZoneName' ? zoneName(zone, time, it.width, base) : fieldText(it, local, year, options)),
    }));
  }

  class DateTimeFormat {
    #state;
    /** @type {(date: unknown) => string} */
    #format;

    /** @param {unknown} [locales] @param {unknown} [options] */
    constructor(locales = undefined, options = undefined) {
      this.#state = create(locales, options, 'any', DATE);
    }

    /** @param {unknown} locales @param {unknown} [options] */
    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocalesOf(locales, options);
    }

    resolvedOptions() {
      const { locale, system, zone, options, fields } = this.#state;
      const { dateStyle, timeStyle, fractionalSecondDigits } = options;
      const shown = dateStyle || timeStyle ? [] : fields.filter((it) => it.type !== 'dayPeriod');
      const { weekday, era, year, month, day, hour, minute, second, timeZoneName } = Object.fromEntries(
        shown.map((it) => [it.type, it.width]),
      );
      const hourCycle = hour || timeStyle ? options.hourCycle : undefined;
      return withoutUndefined({
        locale,
        calendar: 'gregory',
        numberingSystem: system,
        timeZone: zone.id,
        hourCycle,
        hour12: hourCycle && hourCycle < 'h2',
        weekday,
        era,
        year,
        month,
        day,
        hour,
        minute,
        second,
        fractionalSecondDigits,
        timeZoneName,
        dateStyle,
        timeStyle,
      });
    }

    get format() {
      return (this.#format ??= (date) => joined(partition(this.#state, date)));
    }

    /** @param {unknown} date */
    formatToParts(date) {
      return partition(this.#state, date);
    }

    // Fake timers wrap these two, and so could make no formatter at all without them.
    formatRange() {
      lack('ranges of dates');
    }

    formatRangeToParts() {
      lack('ranges of dates');
    }
  }

  /**
   * @param {string} required @param {Options} defaults
   * @returns {(date: Date, locales: unknown, options: unknown) => string}
   */
  const toLocale = (required, defaults) => (date, locales, options) => {
    const time = Date.prototype.getTime.call(date);
    if (Number.isNaN(time)) return 'Invalid Date';
    const make = () => create(locales, options, required, defaults);
    const isPlain = options === undefined && (locales === undefined || typeof locales === 'string');
    const key = isPlain ? `${required} ${typeof locales} ${locales ?? host.defaultLocale()} ${host.localZone()}` : '';
    return joined(partition(isPlain ? once(key, make) : make(), time));
  };

  return {
    DateTimeFormat: expose(DateTimeFormat, { isCallable: true }),
    date: toLocale('date', DATE),
    time: toLocale('time', TIME),
    dateAndTime: toLocale('any', { ...DATE, ...TIME }),
  };
};
