// https://nodejs.org/docs/latest-v20.x/api/assert.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { NodeAssertionError: AssertionError, inspectForNode: inspect, isDeepEqual } = api;
  const { coded, wrongType } = api.nodeErrors;

  /** An error that is given as the message is thrown as it is. @param {Loose} options @param {string} [usual] */
  function failure(options, usual) {
    if (options.message instanceof Error) return options.message;
    const error = new AssertionError({ ...options, message: options.message ?? usual });
    return Object.assign(error, { generatedMessage: !options.message });
  }

  /** The call that is running, as the script has it, if that can be found. */
  function textOfCall() {
    const [, url, line, column] = /(file:\S+):(\d+):(\d+)/.exec(`${new Error().stack}`) ?? [];
    const { value } = url && /\.[cm]?js$/.test(url) ? api.callSystem('readSource', [api.urlToPath(url)]) : {};
    const lines = value
      ? api
          .decodeSource(value)
          .split('\n')
          .slice(Number(line) - 1)
      : [''];
    const [text, start] = [lines.join('\n'), Number(column) - 1];
    const callee = text[start] === '(' && /[\w$.]+$/.exec(text.slice(0, start));
    let depth = 0;
    for (const { 0: token, index } of callee ? text.slice(start).matchAll(/(["'`])(\\.|.)*?\1|[()]/g) : []) {
      depth += Number(token === '(') - Number(token === ')');
      if (!depth) return text.slice(callee.index, start + index + 1).replaceAll(`\n${/^\s*/.exec(text)[0]}`, '\n  ');
    }
    return undefined;
  }

  /** @param {unknown[]} args */
  function ok(...args) {
    const [actual, message] = args;
    if (actual) return;
    const call = args.length && (message ?? null) === null && textOfCall();
    const usual = call ? `The expression evaluated to a falsy value:\n\n  ${call}\n` : undefined;
    throw failure(
      { actual, expected: true, message, operator: '==' },
      args.length ? usual : 'No value argument passed to `assert.ok()`',
    );
  }

  /** Each test with its name and its operator, and those of its opposite. */
  const COMPARISONS = /** @type {[(a: any, b: any) => boolean, ...string[]][]} */ ([
    // oxlint-disable-next-line eqeqeq -- `equal` is that operator.
    [(a, b) => a == b || Object.is(a, b), 'equal ==', 'notEqual !='],
    [Object.is, 'strictEqual', 'notStrictEqual'],
    [(a, b) => isDeepEqual(a, b, false), 'deepEqual', 'notDeepEqual'],
    [(a, b) => isDeepEqual(a, b, true), 'deepStrictEqual', 'notDeepStrictEqual'],
  ]);

  /** @param {boolean} isWanted @param {string} operator */
  const matcher =
    (isWanted, operator) =>
    (/** @type {unknown} */ actual, /** @type {RegExp} */ expected, /** @type {unknown} */ message) => {
      if (!(expected instanceof RegExp)) throw wrongType('regexp', 'an instance of RegExp', expected);
      if (typeof actual === 'string' && actual.search(expected) >= 0 === isWanted) return;
      const verdict = `The input ${isWanted ? 'did not match' : 'was expected to not match'} the regular expression`;
      const usual =
        typeof actual === 'string'
          ? `${verdict} ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
          : wrongType('string', 'string', actual).message;
      throw failure({ actual, expected, message, operator }, usual);
    };

  /** @type {Loose} */
  const members = {
    ...api.nodeExceptionAssertions,
    AssertionError,
    doesNotMatch: matcher(false, 'doesNotMatch'),
    /** @param {unknown[]} args */
    fail(...args) {
      if (args.length > 1) throw api.nodeErrors.unsupported('`assert.fail` with more than a message');
      throw failure({ message: args[0], operator: 'fail' }, 'Failed');
    },
    match: matcher(true, 'match'),
    ok,
  };
  for (const [test, ...pair] of COMPARISONS) {
    pair.forEach((words, isOpposite) => {
      const [name, operator = name] = words.split(' ');
      members[name] = (/** @type {unknown[]} */ ...args) => {
        if (args.length < 2)
          throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "actual" and "expected" arguments must be specified');
        const [actual, expected, message] = args;
        if (test(actual, expected) === Boolean(isOpposite)) throw failure({ actual, expected, message, operator });
      };
    });
  }

  const strict = (/** @type {unknown[]} */ ...args) => ok(...args);
  const {
    deepStrictEqual: deepEqual,
    notDeepStrictEqual: notDeepEqual,
    notStrictEqual: notEqual,
    strictEqual: equal,
  } = members;
  Object.assign(strict, members, { deepEqual, equal, notDeepEqual, notEqual, strict });
  return { nodeAssert: Object.assign(ok, members, { strict }) };
};
