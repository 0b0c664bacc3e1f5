#!/usr/bin/env node
// Writes the engine's locale facts, by watching what Chromium's Intl makes of sample values. The facts
// are those of Unicode's CLDR. Zones' other names are read from the system's tzdata.

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { launchChromium, ROOT } from './tools.mjs';

/** @typedef {Record<string, any>} Facts @typedef {{type: string, value: string}} Part */

const LOCALES = `en en-GB en-CA en-AU en-IN de de-AT de-CH fr fr-CA es es-MX it pt pt-PT nl sv da nb fi
  pl cs ru uk tr ja ko zh zh-TW hi`.split(/\s+/);
const HEADING = `# Written by scripts/locale-facts.mjs. A line has a section, the names that it is for, a tab and JSON.
# The facts are from Unicode's CLDR (https://cldr.unicode.org), © Unicode, Inc., under the Unicode License v3.`;

// The functions from here to `IN_PAGE` run in Chromium.

/** @template T @param {number} length @param {(index: number) => T} make */
function times(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

/** @template T @param {string[]} keys @param {(key: string) => T} make */
function table(keys, make) {
  return Object.fromEntries(keys.map((key) => [key, make(key)]));
}

function availableLocales() {
  const letters = times(26, (index) => String.fromCharCode(97 + index));
  const longer = (/** @type {string[]} */ heads) => heads.flatMap((head) => letters.map((it) => head + it));
  const isAvailable = (/** @type {string} */ tag) => new Intl.NumberFormat(tag).resolvedOptions().locale === tag;
  const pairs = longer(letters);
  const regions = [...pairs.map((it) => it.toUpperCase()), '001', '150', '419'];
  return Intl.NumberFormat.supportedLocalesOf([...pairs, ...longer(pairs)])
    .filter((it) => !it.includes('-'))
    .flatMap((it) => [
      it,
      ...['Arab', 'Cyrl', 'Deva', 'Guru', 'Hans', 'Hant', 'Latn'].map((script) => `${it}-${script}`),
    ])
    .filter(isAvailable)
    .flatMap((it) => [it, ...regions.map((region) => `${it}-${region}`).filter(isAvailable)]);
}

/** The parts, with `#` for the number. @param {Part[]} parts @param {Record<string, string>} marks */
function template(parts, marks = {}) {
  const isNumber = (/** @type {Part} */ it) => /^(integer|group|decimal|fraction)$/.test(it.type);
  return parts
    .map((it) => (isNumber(it) ? '#' : (marks[it.type] ?? it.value)))
    .join('')
    .replace(/#+/, '#');
}

/** Templates for no sign, minus and plus. @param {string} locale @param {Intl.NumberFormatOptions} options */
function signed(locale, options, value = 1) {
  const format = new Intl.NumberFormat(locale, { ...options, signDisplay: 'always' });
  const all = [
    new Intl.NumberFormat(locale, options).formatToParts(value),
    format.formatToParts(-value),
    format.formatToParts(value),
  ];
  return all.map((it) =>
    template(it, { minusSign: '-', plusSign: '+', currency: '¤', percentSign: '%', compact: 'K' }),
  );
}

/** One template, or one for each plural category that differs from `other`.
 * @param {string} locale @param {(count: number) => string} write */
function byPlural(locale, write, counts = [1, 2, 3, 5, 11, 21, 100, 1.5, 2.5, 1e6]) {
  const rules = new Intl.PluralRules(locale);
  const forms = Object.fromEntries(counts.map((count) => [rules.select(count), write(count)]));
  const other = forms.other ?? Object.values(forms)[0];
  const differing = Object.entries(forms).filter(([, form]) => form !== other);
  return differing.length ? { ...Object.fromEntries(differing), other } : other;
}

/** @param {string} locale @param {Intl.NumberFormatOptions} options @param {number} value @param {string} type */
function partsOfType(locale, options, value, type) {
  return new Intl.NumberFormat(locale, options)
    .formatToParts(value)
    .filter((it) => it.type === type)
    .map((it) => it.value);
}

/** The sizes of the last group and of the others, and the fewest digits that the first may have.
 * @param {string} locale @param {Intl.NumberFormatOptions} options */
function grouping(locale, options) {
  const [secondary, primary] = partsOfType(locale, options, 1e11, 'integer')
    .slice(-2)
    .map((it) => [...it].length);
  return [
    primary,
    secondary,
    times(4, (more) => partsOfType(locale, {}, 10 ** (primary + more), 'group')[0]).findIndex(Boolean) + 1,
  ];
}

/** @param {string} name A locale, perhaps with a slash and a numbering system. */
function digits(name) {
  const locale = name.replace('/', '-u-nu-');
  const symbol = (/** @type {string} */ type, /** @type {number} */ value, options = {}) =>
    partsOfType(locale, options, value, type)[0];
  return {
    numberingSystem: new Intl.NumberFormat(locale).resolvedOptions().numberingSystem,
    numerals: times(10, (digit) => symbol('integer', digit)).join(''),
    grouping: grouping(locale, {}),
    percentGrouping: grouping(locale, { style: 'percent' }),
    group: symbol('group', 1e9),
    decimal: symbol('decimal', 0.5),
    nan: symbol('nan', NaN),
    minusSign: symbol('minusSign', -1),
    percentSign: symbol('percentSign', 1, { style: 'percent' }),
    plain: signed(locale, {}),
    percent: signed(locale, { style: 'percent' }),
  };
}

/** For each magnitude from 3 on, the power of ten that it is counted in, and the words.
 * @param {string} locale @param {Intl.NumberFormatOptions} options */
function compactForms(locale, options) {
  const format = new Intl.NumberFormat(locale, {
    ...options,
    notation: 'compact',
    maximumFractionDigits: 1,
    useGrouping: false,
  });
  const forms = times(18, (index) => {
    const length = format.formatToParts(2 * 10 ** (index + 3)).find((it) => it.type === 'integer').value.length;
    const [power, least] = [index + 4 - length, 10 ** (length - 1)];
    const write = (/** @type {number} */ count) =>
      template(format.formatToParts(count * 10 ** power), { currency: '¤' });
    const counts = [least, least + 0.5, 2 * least, 2 * least + 0.5, 2 * least + 1, 2 * least + 2, 5 * least];
    const words = byPlural(
      locale,
      write,
      counts.filter((it) => it !== 1e6),
    );
    const isOneSpecial = length === 1 && write(1) !== write(1.5) && !write(1).includes('#');
    return JSON.stringify(isOneSpecial ? [power, words, write(1)] : [power, words]);
  });
  return Object.fromEntries(
    forms.flatMap((it, index) => (it === forms[index - 1] ? [] : [[index + 3, JSON.parse(it)]])),
  );
}

/** @param {string} locale */
function notations(locale) {
  return {
    exponentSeparator: partsOfType(locale, { notation: 'scientific' }, 1, 'exponentSeparator')[0],
    short: compactForms(locale, {}),
    long: compactForms(locale, { compactDisplay: 'long' }),
    currency: compactForms(locale, { style: 'currency', currency: 'EUR', currencyDisplay: 'narrowSymbol' }),
  };
}

function currencyCodes() {
  const names = new Intl.DisplayNames('en', { type: 'currency', fallback: 'none' });
  const code = (/** @type {number} */ index) =>
    String.fromCharCode(...[676, 26, 1].map((it) => 65 + (Math.floor(index / it) % 26)));
  return times(26 ** 3, code).filter((it) => names.of(it));
}

function currencyDigits() {
  const count = (/** @type {string} */ currency) =>
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits;
  return table(
    currencyCodes().filter((it) => count(it) !== 2),
    count,
  );
}

/** @param {string} locale */
function currencies(locale) {
  /** @type {Intl.NumberFormatOptions} */
  const money = { style: 'currency', currency: 'GBP', currencyDisplay: 'narrowSymbol', minimumFractionDigits: 1 };
  const layout = (/** @type {string} */ currency) => ({
    standard: signed(locale, { ...money, currency }),
    accounting: signed(locale, { ...money, currency, currencySign: 'accounting' }),
    grouping: table(['standard', 'accounting'], (/** @type {any} */ currencySign) =>
      grouping(locale, { ...money, currency, currencySign }),
    ),
    group: partsOfType(locale, { ...money, currency }, 1e9, 'group')[0],
    decimal: partsOfType(locale, { ...money, currency }, 1, 'decimal')[0],
  });
  /** @type {Facts} */
  const facts = { layout: layout('GBP') };
  const unspaced = (/** @type {Facts} */ it) => JSON.stringify(it).replaceAll('\u00a0', '');
  for (const currency of currencyCodes()) {
    const [symbol] = partsOfType(locale, { ...money, currency, currencyDisplay: 'symbol' }, 1, 'currency');
    const [narrow] = partsOfType(locale, { ...money, currency }, 1, 'currency');
    if (symbol !== currency || narrow !== currency)
      facts[currency] = narrow === symbol ? symbol : `${symbol}|${narrow}`;
    if (unspaced(layout(currency)) !== unspaced(facts.layout)) facts[`layout ${currency}`] = layout(currency);
  }
  return facts;
}

/** Long, short and narrow forms, less those at the end that repeat. @param {(width: any) => unknown} make */
function byWidth(make) {
  const forms = ['long', 'short', 'narrow'].map(make);
  while (JSON.stringify(forms.at(-1)) === JSON.stringify(forms.at(-2))) forms.pop();
  return forms;
}

/** The names of units, and of currencies. @param {string} locale */
function units(locale) {
  const common = `byte kilobyte megabyte gigabyte second minute hour day week month year centimeter meter kilometer
    gram kilogram liter celsius percent kilometer-per-hour`.split(/\s+/);
  const rates = [
    'mile-per-hour',
    'mile-per-gallon',
    ...['meter', 'kilobyte', 'megabyte', 'megabit'].map((it) => `${it}-per-second`),
  ];
  const isEnglish = locale.startsWith('en');
  const words = (/** @type {Intl.NumberFormatOptions} */ options) => {
    const format = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 0, maximumFractionDigits: 1 });
    return byPlural(locale, (count) => template(format.formatToParts(count)), options.notation && [1, 2, 5, 1.5]);
  };
  return {
    ...table(isEnglish ? [...common, ...rates, ...Intl.supportedValuesOf('unit')] : common, (unit) =>
      byWidth((unitDisplay) => words({ style: 'unit', unit, unitDisplay })),
    ),
    compactPercent: byWidth((unitDisplay) =>
      words({ style: 'unit', unit: 'percent', unitDisplay, notation: 'compact' }),
    ),
    ...table(['USD', 'EUR', ...(isEnglish ? ['GBP', 'JPY', 'CAD', 'AUD', 'CHF', 'CNY', 'INR'] : [])], (currency) => [
      words({ style: 'currency', currency, currencyDisplay: 'name' }),
    ]),
  };
}

/** For each unit, the past, the future, and phrases such as "yesterday". @param {string} locale */
function relative(locale) {
  /** @param {any} unit @param {Intl.RelativeTimeFormatStyle} style @param {Intl.RelativeTimeFormatNumeric} numeric */
  const writer = (unit, style, numeric) => (/** @type {number} */ count) =>
    template(new Intl.RelativeTimeFormat(locale, { style, numeric }).formatToParts(count, unit));
  const phrases = (/** @type {(count: number) => string} */ write) =>
    table(
      ['-2', '-1', '0', '1', '2'].filter((it) => !write(Number(it)).includes('#')),
      (it) => write(Number(it)),
    );
  return table(['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'], (unit) => [
    byWidth((style) => byPlural(locale, (count) => writer(unit, style, 'always')(-count))),
    byWidth((style) => byPlural(locale, writer(unit, style, 'always'))),
    byWidth((style) => phrases(writer(unit, style, 'auto'))),
  ]);
}

/** The pattern that the options get, in the notation of `date_patterns.js`. Lists of words are added to `names`.
 * @param {string} locale @param {Facts} options @param {Facts} names */
function datePattern(locale, options, names) {
  /** @type {Facts} */
  const letters = {
    weekday: 'E',
    era: 'G',
    year: 'y',
    month: 'M',
    day: 'd',
    dayPeriod: 'a',
    hour: 'h',
    minute: 'm',
    second: 's',
  };
  /** @type {Facts} */
  const widths = { numeric: 'n', '2-digit': 't', long: 'l', short: 's', narrow: 'w' };
  /** @type {Record<string, number[]>} */
  const samples = {
    weekday: times(7, (day) => Date.UTC(2021, 0, 3 + day)),
    era: [-1e14, 0],
    month: times(12, (month) => Date.UTC(2021, month)),
    dayPeriod: times(24, (hour) => Date.UTC(2021, 0, 3, hour, 30)),
  };
  const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
  const resolved = /** @type {Facts} */ (format.resolvedOptions());

  return format
    .formatToParts(Date.UTC(2021, 0, 3, 4, 5, 6))
    .map(({ type, value }) => {
      if (type === 'literal') return value;
      if (type === 'fractionalSecond') return '{S}';
      if (type === 'timeZoneName') return options.timeStyle ? `{z${value === 'UTC' ? 's' : 'l'}}` : '{z}';
      const isNumber = /^\d+$/.test(value);
      const width = isNumber
        ? value.length === 2
          ? '2-digit'
          : 'numeric'
        : /long|short|narrow/.test(resolved[type])
          ? resolved[type]
          : 'long';
      // Minutes and seconds mostly have two digits whatever is asked for, so naming their width lets more patterns
      // coincide.
      const field =
        letters[type] + (width === options[type] && type !== 'minute' && type !== 'second' ? '' : widths[width]);
      if (isNumber) return `{${field}}`;
      let words = samples[type].map((time) => format.formatToParts(time).find((it) => it.type === type).value);
      if (type === 'dayPeriod' && new Set(words).size === 2) words = [words[0], words[12]];
      const lists = (names[letters[type] + widths[width]] ??= []);
      if (!lists.includes(words.join('|'))) lists.push(words.join('|'));
      return `{${field}${lists.indexOf(words.join('|')) || ''}}`;
    })
    .join('');
}

/** @param {string} locale */
function dates(locale) {
  const [numbers, words] = [
    [undefined, 'numeric', '2-digit'],
    [undefined, 'long', 'short', 'narrow'],
  ];
  const styles = [undefined, 'full', 'long', 'medium', 'short'];
  /** The same, in the same order, as `CHOICES` in `date_patterns.js`. @type {[string, unknown[]][]} */
  const choices = Object.entries({
    dateStyle: styles,
    timeStyle: styles,
    hasTime: [false, true],
    era: words,
    month: [...numbers, ...words.slice(1)],
    year: numbers,
    day: numbers,
    weekday: words,
    hour: numbers,
    minute: numbers,
    second: numbers,
    fractionalSecondDigits: [undefined, 3],
    timeZoneName: [undefined, 'short', 'long', 'shortOffset', 'longOffset'],
    hourCycle: ['h12', 'h23'],
  });
  const dateKeys = ['dateStyle', 'era', 'month', 'year', 'day', 'weekday'];
  /** @type {Facts} */
  const names = {};
  /** @type {Map<string, string>} */
  const known = new Map();

  /** @param {Facts} options @returns {string} */
  function whole(options) {
    const keys = Object.keys(options).filter((it) => it !== 'hourCycle');
    if (keys.join() === 'timeZoneName') return '{z}';
    // Alone, an era would bring the default fields with it.
    if (keys.join() === 'era') return '{G}';
    const key = JSON.stringify(options);
    if (!known.has(key)) known.set(key, keys.length ? datePattern(locale, options, names) : '');
    return known.get(key);
  }

  /** @param {Facts} options */
  function leaf(options) {
    const half = (/** @type {boolean} */ isDate) =>
      whole(Object.fromEntries(Object.entries(options).filter(([key]) => dateKeys.includes(key) === isDate)));
    return half(true) && half(false)
      ? whole(options).replace(half(true), '{D}').replace(half(false), '{T}')
      : whole(options);
  }

  /** @type {string[]} */
  const nodes = [];
  const intern = (/** @type {unknown} */ node) =>
    nodes.includes(JSON.stringify(node)) ? nodes.indexOf(JSON.stringify(node)) : nodes.push(JSON.stringify(node)) - 1;

  // Sets of fields with a gap in them are seldom wanted, and would double the facts.
  const isOddDate = (/** @type {Facts} */ it) =>
    it.era || (it.year && it.day && !it.month) || (it.weekday && !it.day && (it.month || it.year));
  const isOddTime = (/** @type {Facts} */ it) =>
    (it.hour && it.second && !it.minute) ||
    (it.fractionalSecondDigits && (it.minute ? !it.second : it.hour || it.timeZoneName || locale !== 'en'));

  /** @param {number} depth @param {Facts} options @returns {number} */
  function decide(depth, options) {
    if (depth === choices.length) return intern(leaf(options));
    const [key] = choices[depth];
    const isStyled = options.dateStyle || options.timeStyle;
    if (isStyled && !/Style|Cycle/.test(key)) return decide(depth + 1, options);
    if (key === 'hour') {
      const { hasTime, ...date } = options;
      if (isOddDate(date) && locale !== 'en') return intern(null);
      if (!hasTime) return intern(leaf(date));
      if (!(date.era || date.month || date.year || date.day)) return decideOn(depth, date);
      // Any time is joined to such a date in the same way.
      const joined = leaf({ ...date, hour: 'numeric', minute: 'numeric', hourCycle: 'h23' });
      return intern(joined.includes('{D}') && joined.includes('{T}') ? joined : null);
    }
    if (key === 'hourCycle' && isOddTime(options)) return intern(null);
    return key === 'hourCycle' && !options.hour && !options.timeStyle
      ? decide(depth + 1, options)
      : decideOn(depth, options);
  }

  /** @param {number} depth @param {Facts} options */
  function decideOn(depth, options) {
    const [key, values] = choices[depth];
    const next = values.map((value) => decide(depth + 1, value ? { ...options, [key]: value } : options));
    return new Set(next).size === 1 ? next[0] : intern([depth, ...next]);
  }

  decide(0, {});
  const { hourCycle } = new Intl.DateTimeFormat(locale, { hour: 'numeric' }).resolvedOptions();
  const twelveHourCycle = new Date(0).toLocaleTimeString(locale, { hour12: true, timeZone: 'UTC' }).includes('12')
    ? 'h12'
    : 'h11';
  return { hourCycle, twelveHourCycle, ...names, nodes: nodes.map((it) => JSON.parse(it)) };
}

/** Each zone's periods since 1970, in which an offset has one name; and a zone and time at which each name is seen. */
function zoneHistories() {
  /** @type {Map<string, [string, number]>} */
  const seen = new Map();
  const zones = table(['UTC', '+00:00', ...Intl.supportedValuesOf('timeZone')], (timeZone) => {
    const formats = /** @type {const} */ (['long', 'short']).map(
      (timeZoneName) => new Intl.DateTimeFormat('en', { timeZone, timeZoneName }),
    );
    const at = (/** @type {number} */ minute) => {
      const [long, short] = formats.map((it) => it.format(minute * 6e4).split(', ')[1]);
      const offset =
        new /** @type {any} */ (globalThis).Temporal.ZonedDateTime(BigInt(minute) * 60_000_000_000n, timeZone)
          .offsetNanoseconds / 6e10;
      return { offset, name: /^GMT[+-]/.test(long) ? '' : `${long} ${short.replace(/^GMT[+-].*/, '')}` };
    };
    /** @type {[number, Record<number, number>][]} */
    const periods = [[0, {}]];
    const step = 20 * 1440;
    for (let minute = 0; minute < 62 * 525960; minute += step) {
      const { offset, name } = at(minute);
      if (name) seen.set(name, [timeZone, minute * 6e4]);
      const id = [...seen.keys()].indexOf(name);
      if ((periods.at(-1)[1][offset] ?? id) !== id) {
        let [before, start] = [minute - step, minute];
        while (start - before > 1) {
          const middle = Math.floor((before + start) / 2);
          if (at(middle).name === name && at(middle).offset === offset) start = middle;
          else before = middle;
        }
        periods.push([start, {}]);
      }
      periods.at(-1)[1][offset] = id;
    }
    // A few zones have names of their own, which hold before 1970 too.
    const early = times(300, (index) => at(-(index + 1) * 5 * step)).filter((it) => seen.has(it.name));
    if (early.length)
      periods.unshift([-1, Object.fromEntries(early.map((it) => [it.offset, [...seen.keys()].indexOf(it.name)]))]);
    return periods.map(([start, ids]) => [
      start,
      ...Object.entries(ids)
        .filter(([, id]) => id >= 0)
        .flat()
        .map(Number),
    ]);
  });
  return { zones, samples: [...seen].map(([name, sample]) => [name, ...sample]) };
}

/** @param {string} locale @param {[string, string, number][]} samples */
function zoneNames(locale, samples) {
  const commonBeginnings = [
    'Coordinated|Greenwich|British',
    '(Central|Eastern) European',
    '(Eastern|Central|Pacific) (St|Day)',
    '(Japan|China|India|Korean|Moscow|Brasilia) St',
  ];
  const common = new RegExp(`^(${commonBeginnings.join('|')})`);
  /** @param {string} timeZone @param {number} time @param {any} timeZoneName */
  const name = (timeZone, time, timeZoneName) =>
    new Intl.DateTimeFormat(locale, { timeZone, timeZoneName })
      .formatToParts(time)
      .find((it) => it.type === 'timeZoneName').value;
  /** @type {Facts} */
  const facts = {
    shortOffset: ['+03:00', '-03:00', '+03:45', '-03:45', '+00:00'].map((it) => name(it, 0, 'shortOffset')),
    longOffset: ['+03:00', '-03:00', '+03:45', '-03:45', '+00:00'].map((it) => name(it, 0, 'longOffset')),
  };
  samples.forEach(([english, zone, time], id) => {
    if (name(zone, time, 'short') !== name(zone, time, 'shortOffset')) facts[`s${id}`] = name(zone, time, 'short');
    if (locale.startsWith('en') || common.test(english)) facts[`l${id}`] = name(zone, time, 'long');
  });
  return facts;
}

const IN_PAGE = [
  times,
  table,
  availableLocales,
  template,
  signed,
  byPlural,
  partsOfType,
  grouping,
  digits,
  compactForms,
  notations,
  currencyCodes,
  currencyDigits,
  currencies,
  byWidth,
  units,
  relative,
  datePattern,
  dates,
  zoneHistories,
  zoneNames,
];

const browser = await launchChromium();
const page = await browser.newPage();
await page.addScriptTag({ content: IN_PAGE.join('\n') });
/** @param {Function} probe @param {unknown[]} args @returns {Promise<any>} */
const ask = async (probe, ...args) =>
  JSON.parse(await page.evaluate(`JSON.stringify((${probe})(...${JSON.stringify(args)}))`));
const lines = [HEADING];

/** Each locale keeps only what differs from the earlier one that it is most `like`.
 * @param {Function} probe @param {string[][]} groups Names that share their facts. @param {unknown[]} args */
async function addSection(probe, groups, ...args) {
  /** @type {Map<string, string[]>} */
  const distinct = new Map();
  for (const names of groups) {
    const facts = JSON.stringify(await ask(probe, names[0], ...args));
    distinct.set(facts, [...(distinct.get(facts) ?? []), ...names]);
  }
  /** @type {[string, Facts][]} */
  const earlier = [];
  for (const [text, names] of distinct) {
    const facts = JSON.parse(text);
    const differences = earlier.map(([like, base]) => {
      const keys = Object.keys({ ...base, ...facts }).filter(
        (key) => JSON.stringify(base[key]) !== JSON.stringify(facts[key]),
      );
      return JSON.stringify({ like, ...table(keys, (key) => facts[key] ?? null) });
    });
    lines.push(`${probe.name} ${names.join(' ')}\t${[text, ...differences].sort((a, b) => a.length - b.length)[0]}`);
    earlier.push([names[0], facts]);
  }
}

/** @type {string[]} */
const available = await ask(availableLocales);
const inFull = (/** @type {string} */ tag) => new Intl.Locale(tag).maximize().baseName;
const groups = LOCALES.map((locale) => [
  ...new Set([locale, ...available.filter((it) => inFull(it) === inFull(locale))]),
]);
/** @type {string[]} */
const withOwnDigits = await ask(
  (/** @type {string[]} */ ...all) =>
    all.filter((it) => new Intl.NumberFormat(it).resolvedOptions().numberingSystem !== 'latn'),
  ...available,
);
const otherDigits = ['en', 'en-US', 'ar', 'fa', 'hi', 'hi-IN', 'th', 'th-TH', 'zh', 'zh-CN'].flatMap((locale) =>
  ['arab', 'arabext', 'deva', 'hanidec', 'thai'].map((system) => `${locale}/${system}`),
);
await addSection(
  digits,
  [...new Set(['en', 'en-US', ...available, ...withOwnDigits.map((it) => `${it}/latn`), ...otherDigits])].map((it) => [
    it,
  ]),
);
lines.push(`currencyDigits all\t${JSON.stringify(await ask(currencyDigits))}`);
await addSection(
  currencies,
  groups.flat().map((it) => [it]),
);
for (const probe of [dates, notations, relative, units]) await addSection(probe, groups);

const { zones, samples } = await ask(zoneHistories);
await addSection(zoneNames, groups, samples);
const spellings = [...readFileSync('/usr/share/zoneinfo/tzdata.zi', 'utf8').matchAll(/^(?:Z|L \S+) (\S+)/gm)]
  .map((it) => it[1])
  .filter((it) => it !== 'Factory');
/** Some spellings of UTC are named as Greenwich is. @type {{id: string, history: string}[]} */
const found = await ask(
  (/** @type {string[]} */ ...all) =>
    all.map((timeZone) => {
      const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'long' });
      const id = format.resolvedOptions().timeZone;
      return { id, history: id === 'UTC' && format.format().includes('Greenwich') ? '+00:00' : id };
    }),
  ...spellings,
);
/** @type {Map<string, Set<string>>} */
const zoneLines = new Map(Object.keys(zones).map((id) => [`${id} ${id}`, new Set([id])]));
found.forEach(({ id, history }, index) => {
  const key = `${id} ${history}`;
  zoneLines.set(key, (zoneLines.get(key) ?? new Set([id])).add(spellings[index]));
});
for (const [key, names] of zoneLines)
  lines.push(`zone ${[...names].join(' ')}\t${JSON.stringify(zones[key.split(' ')[1]] ?? [])}`);
await browser.close();
writeFileSync(path.join(ROOT, 'crates/engine/src/cures/intl/facts.txt'), `${lines.join('\n')}\n`);
