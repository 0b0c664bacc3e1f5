// Finds the pattern that a locale has for a set of date and time options.
//
// In a pattern, `{Ml1}` is a field: its letter, its width if that is not the one asked for, and which of the
// locale's lists of words it uses if that is not the first. `{D}` and `{T}` are the patterns for the date's
// options alone and the time's.

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Options} Options */
  const { lack, facts } = host.load('locales');
  const [NUMBERS, WORDS] = [
    [undefined, 'numeric', '2-digit'],
    [undefined, 'long', 'short', 'narrow'],
  ];
  const STYLES = [undefined, 'full', 'long', 'medium', 'short'];

  /** A locale's `nodes` are a decision diagram whose root is the last. A node is a pattern, or the number of one of
   * these options followed by a node's number for each value; or null, for what is not known.
   * @type {[string, unknown[]][]} */
  const CHOICES = Object.entries({
    dateStyle: STYLES,
    timeStyle: STYLES,
    hasTime: [false, true],
    era: WORDS,
    month: [...NUMBERS, 'long', 'short', 'narrow'],
    year: NUMBERS,
    day: NUMBERS,
    weekday: WORDS,
    hour: NUMBERS,
    minute: NUMBERS,
    second: NUMBERS,
    fractionalSecondDigits: [undefined, 3],
    timeZoneName: [undefined, 'short', 'long', 'shortOffset', 'longOffset'],
    hourCycle: ['h12', 'h23'],
  });
  /** @type {Record<string, string>} */
  const FIELDS = {
    E: 'weekday',
    G: 'era',
    y: 'year',
    M: 'month',
    d: 'day',
    a: 'dayPeriod',
    h: 'hour',
    m: 'minute',
    s: 'second',
    S: 'fractionalSecond',
    z: 'timeZoneName',
  };
  /** @type {Record<string, string>} */
  const WIDTHS = { n: 'numeric', t: '2-digit', l: 'long', s: 'short', w: 'narrow' };
  /** @type {Record<string, string>} */
  const LETTERS = { numeric: 'n', '2-digit': 't', long: 'l', short: 's', narrow: 'w' };

  /** @param {any[]} nodes @param {Options} options @returns {string | null} */
  function decide(nodes, options) {
    const hasTime = Boolean(
      options.hour ?? options.minute ?? options.second ?? options.fractionalSecondDigits ?? options.timeZoneName,
    );
    let node = nodes.at(-1);
    while (Array.isArray(node)) {
      const [name, values] = CHOICES[node[0]];
      node = nodes[node[1 + values.indexOf(name === 'hasTime' ? hasTime : options[name])]];
    }
    return node;
  }

  /** @param {string} locale @param {Options} options
   * @returns {{type: string, value?: string, width?: string, words?: string[]}[]} */
  function findPattern(locale, options) {
    const own = facts('dates', locale);
    const { dateStyle, era, month, year, day, weekday, timeStyle, hour, minute, second, timeZoneName } = options;
    const date = { __proto__: /** @type {null} */ (null), dateStyle, era, month, year, day, weekday };
    const time = {
      __proto__: /** @type {null} */ (null),
      timeStyle,
      hour,
      minute,
      second,
      timeZoneName,
      fractionalSecondDigits: options.fractionalSecondDigits && 3,
      hourCycle: options.hourCycle === 'h11' || options.hourCycle === 'h12' ? 'h12' : 'h23',
    };
    const patternFor = (/** @type {Options} */ it) =>
      decide(own.nodes, it) ?? lack(`this set of date options for the locale ${locale}`);
    const pattern = patternFor({ ...date, ...time })
      .replace('{D}', () => patternFor(date))
      .replace('{T}', () => patternFor(time));

    const [start, ...pieces] = pattern.split('{');
    /** @type {ReturnType<typeof findPattern>} */
    const fields = start ? [{ type: 'literal', value: start }] : [];
    for (const piece of pieces) {
      const end = piece.indexOf('}');
      const type = FIELDS[piece[0]];
      const width = WIDTHS[piece[1]] ?? options[type];
      const list = Number(piece[end - 1]) || 0;
      fields.push({ type, width, words: own[piece[0] + LETTERS[width]]?.[list].split('|') });
      if (end + 1 < piece.length) fields.push({ type: 'literal', value: piece.slice(end + 1) });
    }
    return fields;
  }

  return { findPattern };
};
