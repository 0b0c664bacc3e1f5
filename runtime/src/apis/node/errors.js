// Errors with Node's codes, and the checks of arguments that throw them.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  const LONGEST_TEXT_SHOWN = 28;
  const CHUNK = 'string or an instance of Buffer, TypedArray, or DataView';
  const roleOf = (/** @type {string} */ name) => (name.includes('.') ? 'property' : 'argument');

  /** @param {any} value */
  function describe(value) {
    if (value === null || value === undefined) return `${value}`;
    if (typeof value === 'function') return `function ${value.name}`;
    if (typeof value === 'object') {
      return value.constructor ? `an instance of ${value.constructor.name}` : api.inspectForNode(value, { depth: -1 });
    }
    const isLong = typeof value === 'string' && value.length > LONGEST_TEXT_SHOWN;
    const shown = isLong ? `${value.slice(0, LONGEST_TEXT_SHOWN - 3)}...` : value;
    return `type ${typeof value} (${api.inspectForNode(shown)})`;
  }

  /** @type {NodeErrors['coded']} */
  function coded(Kind, code, message) {
    const error = Object.assign(new Kind(message), { code });
    if (!code.startsWith('ERR_')) return error;
    const value = () => `${error.name} [${code}]: ${error.message}`;
    return Object.defineProperty(error, 'toString', { value, writable: true, configurable: true });
  }

  /** @type {NodeErrors['wrongType']} */
  function wrongType(name, type, value) {
    const wanted = type.startsWith('an instance') ? type : `of type ${type}`;
    const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
    return coded(TypeError, 'ERR_INVALID_ARG_TYPE', `The ${subject} must be ${wanted}. Received ${describe(value)}`);
  }

  /** @type {NodeErrors['wrongValue']} */
  function wrongValue(name, value, reason = 'is invalid') {
    const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${api.inspectForNode(value)}`;
    return coded(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }

  /** @type {NodeErrors['outOfRange']} */
  function outOfRange(name, range, value) {
    const message = `The value of "${name}" is out of range. It must be ${range}.`;
    return coded(RangeError, 'ERR_OUT_OF_RANGE', `${message} Received ${api.inspectForNode(value)}`);
  }

  /** @type {NodeErrors['requireType']} */
  function requireType(name, type, value) {
    const isRight = typeof value === type && value !== null && !Array.isArray(value);
    if (!isRight) throw wrongType(name, type, value);
  }

  /** @type {NodeErrors} */
  const nodeErrors = {
    CHUNK,
    coded,
    outOfRange,
    requireType,
    wrongType,
    wrongValue,
    requireFunction: (name, value) => requireType(name, 'function', value),

    requireInteger(name, value, least, most = Number.MAX_SAFE_INTEGER) {
      requireType(name, 'number', value);
      if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
      if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
      return value;
    },

    requireChunk(chunk) {
      if (chunk === null) throw coded(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
      if (typeof chunk === 'string' || ArrayBuffer.isView(chunk)) return;
      throw wrongType('chunk', CHUNK, chunk);
    },

    requireSignal(name, signal) {
      const isRight = signal === undefined || (typeof signal === 'object' && signal !== null && 'aborted' in signal);
      if (!isRight) throw wrongType(name, 'an instance of AbortSignal', signal);
    },

    aborted(signal) {
      const error = new Error('The operation was aborted', signal && { cause: signal.reason });
      return Object.assign(error, { code: 'ABORT_ERR', name: 'AbortError' });
    },

    unsupported: (what) => coded(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `jsloop lacks ${what}`),

    refuseOptions(options, names, owner) {
      const name = names.split(' ').find((it) => (options?.[it] ?? false) !== false);
      if (name) throw nodeErrors.unsupported(`the option \`${name}\` of ${owner}`);
    },
    ofFile({ code, description, errno, ...step }, syscall, ...paths) {
      const [path, dest] = step.path ? [step.path] : paths;
      const named = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
      const error = new Error(`${code}: ${description}, ${step.syscall ?? syscall}${named}`);
      Object.assign(error, { errno, code, syscall: step.syscall ?? syscall });
      return Object.assign(error, path !== undefined && { path }, dest !== undefined && { dest });
    },
  };
  return { nodeErrors };
};
