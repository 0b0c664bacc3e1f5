// Time zones: their offsets, which Boa knows, and their names.

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** A period has the minute that it starts at, and then pairs of an offset in minutes and the number of its name.
   * @typedef {{id?: string, periods: number[][], isLocal?: boolean}} Zone */
  const { once, lack, facts } = host.load('locales');
  const twoDigits = (/** @type {number} */ it) => `${it}`.padStart(2, '0');

  /** @param {string} name @returns {Zone | undefined} */
  function named(name) {
    const [names, periods] = host.line('zone', name)?.split('\t') ?? [];
    return names && { id: names.split(' ')[1], periods: JSON.parse(periods) };
  }

  /** @param {string} [name] @returns {Zone} */
  function findZone(name) {
    if (name === undefined)
      return once(`local zone ${host.localZone()}`, () => ({
        periods: /** @type {number[][]} */ ([]),
        ...named(host.localZone() ?? ''),
        isLocal: true,
      }));
    return once(`zone named ${name}`, () => {
      const zone = named(name);
      if (zone) return zone;
      const [, sign, hours, minutes = '00'] = name.match(/^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/) ?? [];
      if (!sign) throw new RangeError(`Invalid time zone specified: ${name}`);
      return hours + minutes === '0000' ? named('+00:00') : { id: `${sign}${hours}:${minutes}`, periods: [] };
    });
  }

  /** In seconds east of Greenwich. @param {Zone} zone @param {number} time */
  function offsetAt({ id, isLocal }, time) {
    if (id === 'UTC') return 0;
    if (isLocal) return Math.round(new Date(time).getTimezoneOffset() * -60);
    return new host.ZonedDateTime(BigInt(time) * 1_000_000n, id).offsetNanoseconds / 1e9;
  }

  /** @param {number} offset @param {string} style @param {string} locale */
  function offsetName(offset, style, locale) {
    const [hours, minutes, seconds] = [
      Math.abs(offset) / 3600,
      (Math.abs(offset) / 60) % 60,
      Math.abs(offset) % 60,
    ].map(Math.floor);
    // The samples are of +03:00, -03:00, +03:45, -03:45 and +00:00.
    const sample = facts('zoneNames', locale)[style][offset ? Number(offset < 0) + (minutes || seconds ? 2 : 0) : 4];
    return sample.replace(
      /(0?3)(?:(\D?)(?:45|00))?/,
      (/** @type {string} */ _, /** @type {string} */ hour, /** @type {string} */ separator) => {
        const rest = separator === undefined ? [] : seconds ? [minutes, seconds] : [minutes];
        return [`${hours}`.padStart(hour.length, '0'), ...rest.map(twoDigits)].join(separator);
      },
    );
  }

  /** @param {number[] | undefined} period @param {number} offset */
  const nameIn = (period, offset) =>
    period?.find((_, index) => index && index % 2 === 0 && period[index - 1] * 60 === offset);
  /**
   * A period that starts at -1 is for all times outside the years 1970 to 9999.
   * @param {Zone} zone @param {number} time
   */
  const periodAt = ({ periods }, time) =>
    periods.findLast(([start]) => start < 0 || (start * 6e4 <= time && time < Date.UTC(10000, 0)));

  /** @param {Zone} zone @param {number} time @param {string} style @param {string} locale */
  function zoneName(zone, time, style, locale) {
    const offset = offsetAt(zone, time);
    if (style.endsWith('Offset')) return offsetName(offset, style, locale);
    if (!zone.id) lack("the name of this machine's time zone; set TZ");
    const number = nameIn(periodAt(zone, time), offset);
    if (number === undefined) return offsetName(offset, `${style}Offset`, locale);
    const names = facts('zoneNames', locale);
    if (style === 'short') return names[`s${number}`] ?? offsetName(offset, 'shortOffset', locale);
    return names[`l${number}`] ?? lack(`the long name of ${zone.id} for the locale ${locale}`);
  }

  /** What `String(date)` ends in. Browsers use today's names for any year, and for a summer
   * time that has been given up, the name that it had. @param {number} time */
  function localName(time) {
    const zone = findZone();
    const offset = offsetAt(zone, time);
    const today = zone.periods.at(-1);
    const spell = (/** @type {number | undefined} */ number) => facts('zoneNames', 'en')[`l${number}`];
    const [now, then] = [today, periodAt(zone, time)].map((period) => spell(nameIn(period, offset)));
    const summer = [now, then].find((name) => name?.includes('Summer') || name?.includes('Daylight'));
    const usual = now ?? spell(nameIn(today, offsetAt(zone, Date.UTC(2026, 0))));
    return summer ?? usual ?? offsetName(offset, 'longOffset', 'en');
  }

  return { findZone, offsetAt, zoneName, localName };
};
