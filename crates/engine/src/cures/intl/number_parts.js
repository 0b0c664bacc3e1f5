// Writes digits in a locale's way, and puts signs and words round them.

/** @param {Formats.Host} host */
(host) => {
  'use strict';
  /** @typedef {Formats.Part} Part @typedef {Formats.Shown} Shown */
  const { once } = host.load('locales');
  const WIDTHS = ['long', 'short', 'narrow'];

  /** @param {Shown} shown @param {Formats.Options} symbols @param {string | false} useGrouping @returns {Part[]} */
  function digitParts({ whole, fraction }, symbols, useGrouping) {
    const [primary, secondary, usual] = symbols.grouping;
    const least = useGrouping === 'auto' ? usual : useGrouping === 'min2' ? 2 : 1;
    /** @param {string} type @param {string} text */
    const part = (type, text) => ({
      type,
      value: symbols.numberingSystem === 'latn' ? text : text.replace(/\d/g, (it) => [...symbols.numerals][Number(it)]),
    });
    const parts = [];
    let start = 0;
    if (useGrouping && whole.length >= primary + least) {
      for (let end = (whole.length - primary) % secondary || secondary; end <= whole.length - primary; end += secondary) {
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
    const rules = once(`plurals ${locale} ${places}`, () => new host.PluralRules(locale, { minimumFractionDigits: places, maximumFractionDigits: places }));
    return words[rules.select(Number(`${whole}.${shown.fraction}`))] ?? words.other;
  }

  /** Puts `number` at the template's `#`. The text on each side has the `type`, apart from its outer spaces.
   * @param {string} template @param {Part[]} number @param {string} type @returns {Part[]} */
  function withWords(template, number, type) {
    const [before, after] = template.split('#').map((text) => {
      const words = type === 'literal' ? text : text.trim();
      const start = text.indexOf(words);
      const parts = [{ type: 'literal', value: text.slice(0, start) }, { type, value: words }, { type: 'literal', value: text.slice(start + words.length) }];
      return parts.filter((it) => it.value);
    });
    return after ? [...before, ...number, ...after] : before;
  }

  /** Replaces each character of the template that is a mark. @param {string} template @param {Record<string, Part[]>} marks */
  function withMarks(template, marks) {
    /** @type {Part[]} */
    const parts = [];
    for (const character of template) {
      for (const part of marks[character] ?? [{ type: 'literal', value: character }]) {
        if (part.type === 'literal' && parts.at(-1)?.type === 'literal') parts.push({ type: 'literal', value: parts.pop().value + part.value });
        else parts.push(part);
      }
    }
    return parts;
  }

  return { digitParts, ofWidth, pluralForm, withWords, withMarks };
};
