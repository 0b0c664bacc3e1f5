// Errors with Node's codes.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** @type {NodeInternal['nodeErrors']} */
  const nodeErrors = {
    coded: (Kind, code, message) => Object.assign(new Kind(message), { code }),
    wrongType: (name, type, value) => nodeErrors.coded(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be of type ${type}. Received ${api.inspectForNode(value)}`),
    requireFunction(name, value) {
      if (typeof value !== 'function') throw nodeErrors.wrongType(name, 'function', value);
    },
    aborted: (signal) => Object.assign(new Error('The operation was aborted', { cause: signal.reason }), { code: 'ABORT_ERR', name: 'AbortError' }),
  };
  return { nodeErrors };
};
