// The assertions about what is thrown or rejected.
// https://nodejs.org/docs/latest-v20.x/api/assert.html#assertthrowsfn-error-message
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { NodeAssertionError: AssertionError, inspectForNode: inspect } = api;
  const { coded, requireFunction, wrongType } = api.nodeErrors;
  const NOTHING = Symbol('nothing');

  /** Shows the properties that were looked at. */
  class Comparison {}

  /** @param {any} actual @param {Loose} expected @returns {string | undefined} */
  function mismatchOfProperties(actual, expected) {
    const compare = (/** @type {unknown} */ ours, /** @type {unknown} */ theirs) =>
      new AssertionError({ actual: ours, expected: theirs, operator: 'deepStrictEqual' }).message;
    if (typeof actual !== 'object' || actual === null) return compare(actual, expected);
    const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
    if (!keys.length) throw api.nodeErrors.wrongValue('error', expected, 'may not be an empty object');
    const isMatched = (/** @type {string} */ key) =>
      typeof actual[key] === 'string' && expected[key] instanceof RegExp && actual[key].search(expected[key]) >= 0;
    if (keys.every((key) => isMatched(key) || (key in actual && api.isDeepEqual(actual[key], expected[key], true))))
      return undefined;
    /** @param {Loose} object */
    const shown = (object) =>
      Object.assign(
        new Comparison(),
        ...keys.filter((key) => key in object).map((key) => ({ [key]: (isMatched(key) ? actual : object)[key] })),
      );
    return compare(shown(actual), shown(expected));
  }

  /** Undefined if it is as expected. @param {any} actual @param {any} expected @returns {string | undefined} */
  function mismatch(actual, expected) {
    if (expected instanceof RegExp) {
      if (`${actual}`.search(expected) >= 0) return undefined;
      return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(`${actual}`)}\n`;
    }
    if (typeof expected !== 'function') return mismatchOfProperties(actual, expected);
    if (expected.prototype !== undefined && actual instanceof expected) return undefined;
    if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected)) {
      const start = `The error is expected to be an instance of "${expected.name}". Received `;
      if (!Error.isError(actual)) return `${start}"${inspect(actual, { depth: -1 })}"`;
      return `${start}"${actual.constructor.name}"${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
    }
    const verdict = expected.call({}, actual);
    if (verdict === true) return undefined;
    const [name, caught] = [
      expected.name ? `"${expected.name}" ` : '',
      Error.isError(actual) ? `\n\nCaught error:\n\n${actual}` : '',
    ];
    return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
  }

  /** @param {any[]} args What is expected may be left out before a message. */
  function sort(args) {
    const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
    if (!['function', 'object', 'undefined'].includes(typeof expected)) {
      throw wrongType('error', 'function or an instance of Error, RegExp, or Object', expected);
    }
    return { expected, message, ending: message ? `: ${message}` : '.' };
  }

  /** @param {'throws' | 'rejects'} operator @param {unknown} actual @param {any[]} args */
  function requireThrown(operator, actual, args) {
    const { expected, message, ending } = sort(args);
    if (actual === NOTHING) {
      const [what, name] = [
        operator === 'throws' ? 'exception' : 'rejection',
        expected?.name ? ` (${expected.name})` : '',
      ];
      throw new AssertionError({ expected, operator, message: `Missing expected ${what}${name}${ending}` });
    }
    const problem = expected ? mismatch(actual, expected) : undefined;
    if (problem === undefined) return;
    throw Object.assign(new AssertionError({ actual, expected, operator, message: message ?? problem }), {
      generatedMessage: !message,
    });
  }

  /** @param {'doesNotThrow' | 'doesNotReject'} operator @param {any} actual @param {any[]} args */
  function requireNothingThrown(operator, actual, args) {
    const { expected, ending } = sort(args);
    if (actual === NOTHING) return;
    if (expected && mismatch(actual, expected) !== undefined) throw actual;
    const what = operator === 'doesNotThrow' ? 'exception' : 'rejection';
    const message = `Got unwanted ${what}${ending}\nActual message: "${actual?.message}"`;
    throw new AssertionError({ actual, expected, operator, message });
  }

  /** @param {() => unknown} call */
  function thrownBy(call) {
    requireFunction('fn', call);
    try {
      call();
    } catch (error) {
      return error;
    }
    return NOTHING;
  }

  // Observable: Node awaits the script's promise.
  /** @param {any} given */
  async function reasonOf(given) {
    const promise = typeof given === 'function' ? given() : given;
    if (typeof promise?.then !== 'function') {
      if (promise === given) throw wrongType('promiseFn', 'function or an instance of Promise', given);
      throw coded(
        TypeError,
        'ERR_INVALID_RETURN_VALUE',
        'Expected instance of Promise to be returned from the "promiseFn" function.',
      );
    }
    try {
      await promise;
    } catch (error) {
      return error;
    }
    return NOTHING;
  }

  // Observable: as above.
  /** @type {Record<string, (subject: any, ...args: any[]) => unknown>} */
  const nodeExceptionAssertions = {
    throws: (call, ...args) => requireThrown('throws', thrownBy(call), args),
    doesNotThrow: (call, ...args) => requireNothingThrown('doesNotThrow', thrownBy(call), args),
    rejects: async (given, ...args) => requireThrown('rejects', await reasonOf(given), args),
    doesNotReject: async (given, ...args) => requireNothingThrown('doesNotReject', await reasonOf(given), args),
    ifError(actual) {
      if (actual === null || actual === undefined) return;
      const text = typeof actual.message === 'string' ? actual.message || actual.constructor?.name : inspect(actual);
      throw new AssertionError({
        actual,
        expected: null,
        operator: 'ifError',
        message: `ifError got unwanted exception: ${text}`,
      });
    },
  };
  return { nodeExceptionAssertions };
};
