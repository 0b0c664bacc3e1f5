// Writes digits in a locale's way, and puts signs and words round them.

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Part} Part @typedef {Formats.Shown} Shown */
  const { once } = host.load('locales');
  const WIDTHS = ['long', 'short', 'narrow'];

  /** @param {Shown} shown @param {Formats.Options} symbols @param {string | false} useGrouping @returns {Part[]} */
  function digitParts({ whole, fraction }, symbols, useGrouping) {
    const { 0: primary, 1: secondary, 2: usual } = symbols.grouping;
    const least = useGrouping === 'auto' ? usual : useGrouping === 'min2' ? 2 : 1;
    /** @param {string} type @param {string} text */
    const part = (type, text) => ({
      type,
      value: symbols.numberingSystem === 'latn' ? text : text.replace(/\d/g, (it) => [...symbols.numerals][Number(it)]),
    });
    const parts = [];
    let start = 0;
    if (useGrouping && whole.length >= primary + least) {
      for (
        let end = (whole.length - primary) % secondary || secondary;
        end <= whole.length - primary;
        end += secondary
      ) {
        parts.push(part('integer', whole.slice(start, end)), { type: 'group', value: symbols.group });
        start = end;
      }
    }
    parts.push(part('integer', whole.slice(start)));
    if (fraction) parts.push({ type: 'decimal', value: symbols.decimal }, part('fraction', fraction));
    return parts;
  }

  /** @template T @param {T[]} forms Long, short and narrow, less those that repeat. @param {string} width */
  const ofWidth = (forms, width) => forms[WIDTHS.indexOf(width)] ?? forms.at(-1);

  /** @param {Formats.Words} words @param {string} locale @param {Shown} [shown] */
  function pluralForm(words, locale, shown) {
    if (typeof words === 'string') return words;
    if (!shown) return words.other;
    // Browsers look at the last 18 digits, and the rules at few enough for a Number to hold.
    const whole = Number(shown.whole.slice(-18)) >= 1e8 ? `1${shown.whole.slice(-7)}` : shown.whole.slice(-8);
    const places = Math.min(shown.fraction.length, 20);
    const rules = once(
      `plurals ${locale} ${places}`,
      () => new host.PluralRules(locale, { minimumFractionDigits: places, maximumFractionDigits: places }),
    );
    return words[rules.select(Number(`${whole}.${shown.fraction}`))] ?? words.other;
  }

  /** The parts before and after a template's `#`, which a few templates lack.
   * @param {Part[][]} sides @param {Part[]} number */
  const around = (sides, number) => (sides.length > 1 ? sides[0].concat(number, sides[1]) : sides[0]);

  /** The text on each side of the number has the `type`, apart from its outer spaces.
   * @param {string} template @param {Part[]} number @param {string} type @returns {Part[]} */
  function withWords(template, number, type) {
    const sides = once(`words ${type} ${template}`, () =>
      template.split('#').map((text) => {
        const words = type === 'literal' ? text : text.trim();
        const start = text.indexOf(words);
        const parts = [
          { type: 'literal', value: text.slice(0, start) },
          { type, value: words },
          { type: 'literal', value: text.slice(start + words.length) },
        ];
        return parts.filter((it) => it.value);
      }),
    );
    return around(sides, number);
  }

  /**
   * The sides of a template in which some characters stand for parts.
   * @param {string} template @param {Record<string, Part>} marks
   */
  function markedSides(template, marks) {
    return template.split('#').map((text) =>
      text
        .split(/([-+%¤])/)
        .filter(Boolean)
        .map((value) => marks[value] ?? { type: 'literal', value }),
    );
  }

  return { digitParts, ofWidth, pluralForm, around, withWords, markedSides };
};
