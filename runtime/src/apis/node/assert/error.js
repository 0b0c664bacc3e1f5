// An assertion's error, with Node's words for how two values differ.
// https://nodejs.org/docs/latest-v20.x/api/assert.html#class-assertassertionerror
/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** @type {Record<string, string>} */
  const HEADINGS = {
    deepEqual: 'Expected values to be loosely deep-equal:',
    deepStrictEqual: 'Expected values to be strictly deep-equal:',
    notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
    notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
    notStrictEqual: 'Expected "actual" to be strictly unequal to:',
    notStrictEqualObject: 'Expected "actual" not to be reference-equal to "expected":',
    strictEqual: 'Expected values to be strictly equal:',
    strictEqualObject: 'Expected "actual" to be reference-equal to "expected":',
  };
  const [LONGEST_INLINE, TERMINAL_WIDTH, MOST_LINES] = [12, 80, 50];
  const SHOWN = { compact: false, customInspect: false, depth: 1000, maxArrayLength: Infinity, sorted: true };

  const show = (/** @type {unknown} */ value) => api.inspectForNode(value, SHOWN);
  const isObject = (/** @type {unknown} */ value) => Object(value) === value;
  const shortened = (/** @type {string[]} */ lines) =>
    lines.length > MOST_LINES ? [...lines.slice(0, 46), '...'] : lines;
  const unchanged = (/** @type {string} */ line) => `  ${line}`;

  /**
   * Lines are compared by their places, once the common end is off.
   * @param {string[]} actual @param {string[]} expected
   */
  function differences(actual, expected) {
    const [rows, same, removed] = /** @type {string[][]} */ ([[], [], []]);
    for (let at = 0; at < Math.max(actual.length, expected.length); at++) {
      const [ours, theirs] = [actual[at], expected[at]];
      if (ours === theirs || ours === `${theirs},` || `${ours},` === theirs) {
        rows.push(...removed.splice(0));
        same.push(unchanged(ours.length > theirs.length ? ours : theirs));
        continue;
      }
      rows.push(...(same.length > 5 ? [...same.slice(0, 2), '...', ...same.slice(-2)] : same));
      same.length = 0;
      if (ours !== undefined) rows.push(`+ ${ours}`);
      if (theirs !== undefined) removed.push(`- ${theirs}`);
    }
    return [...rows, ...removed, ...same];
  }

  /** @param {unknown} actual @param {unknown} expected @param {string} operator @param {string} [own] */
  function describeDifference(actual, expected, operator, own) {
    const areObjects =
      operator === 'strictEqual' && isObject(actual) && isObject(expected) && typeof actual === typeof expected;
    const heading = own ?? HEADINGS[areObjects ? 'strictEqualObject' : operator];
    const [ours, theirs] = [show(actual), show(expected)];
    if (ours === theirs)
      return `Values have same structure but are not reference-equal:\n\n${shortened(ours.split('\n')).join('\n')}\n`;
    const [width, isOneLine] = [ours.length + theirs.length, !`${ours}${theirs}`.includes('\n')];
    const areZeros = actual === 0 && expected === 0;
    if (
      isOneLine &&
      width <= LONGEST_INLINE &&
      typeof (actual ?? 0) !== 'object' &&
      typeof (expected ?? 0) !== 'object' &&
      !areZeros
    ) {
      return `${heading}\n\n${ours} !== ${theirs}\n`;
    }
    const [left, right, end] = [ours.split('\n'), theirs.split('\n'), /** @type {string[]} */ ([])];
    for (; left.length && left.at(-1) === right.at(-1); right.pop()) end.unshift(unchanged(left.pop()));
    const rows = [...differences(left, right), ...(end.length > 4 ? [end[0], '...', ...end.slice(-3)] : end)];
    const column = `${ours}\n`.split('').findIndex((unit, at) => unit !== theirs[at]);
    if (isOneLine && !areObjects && width > LONGEST_INLINE && width < TERMINAL_WIDTH && column > 2)
      rows.push(unchanged(`${' '.repeat(column)}^`));
    const shown = rows.length > 2 * MOST_LINES ? [...rows.slice(0, 2 * MOST_LINES), '...'] : rows;
    return `${heading}\n+ actual - expected${shown.includes('...') ? ' ... Lines skipped' : ''}\n\n${shown.join('\n')}`;
  }

  /** @param {Loose} options */
  function describe({ actual, expected, message, operator }) {
    const own = message === null || message === undefined ? undefined : `${message}`;
    if (operator === 'strictEqual' || operator === 'deepStrictEqual')
      return describeDifference(actual, expected, operator, own);
    if (own !== undefined) return own;
    const [ours, theirs] = [show(actual), show(expected)];
    if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') {
      const heading = HEADINGS[operator === 'notStrictEqual' && isObject(actual) ? 'notStrictEqualObject' : operator];
      if (ours.includes('\n')) return `${heading}\n\n${shortened(ours.split('\n')).join('\n')}\n`;
      return `${heading}${ours.length > 5 ? '\n\n' : ' '}${ours}`;
    }
    if (operator === 'deepEqual') return `${HEADINGS[operator]}\n\n${ours}\n\nshould loosely deep-equal\n\n${theirs}`;
    if (operator !== 'notDeepEqual') return `${ours} ${operator} ${theirs}`;
    if (ours === theirs) return `${HEADINGS[operator]}\n\n${ours}`;
    return `Expected values not to be loosely deep-equal:\n\n${ours}\n\nshould not loosely deep-equal\n\n${theirs}`;
  }

  class AssertionError extends Error {
    /** @param {Loose} options */
    constructor(options) {
      api.nodeErrors.requireType('options', 'object', options);
      super(describe(options));
      const { actual, expected, message, operator } = options;
      Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
      Object.assign(this, { generatedMessage: !message, code: 'ERR_ASSERTION', actual, expected, operator });
    }

    toString() {
      return `${this.name} [ERR_ASSERTION]: ${this.message}`;
    }
  }

  return { NodeAssertionError: AssertionError };
};
