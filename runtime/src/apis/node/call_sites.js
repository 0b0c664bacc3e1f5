// What `Error.prepareStackTrace` is given. Boa keeps no receiver or function for a frame.
// https://v8.dev/docs/stack-trace-api#customizing-stack-traces
/** @param {NodeApi} api */
(api) => {
  'use strict';
  /** @typedef {[name: string, url: string, line: number, column: number]} Frame */

  class CallSite {
    #frame;

    /** @param {Frame} frame */
    constructor(frame) {
      this.#frame = frame;
    }

    /** A CommonJS module goes by its path, and an ES module by its URL. */
    getFileName() {
      const path = api.urlToPath(this.#frame[1]);
      return path && path in api.nodeModules.cache ? path : this.#frame[1];
    }

    getScriptNameOrSourceURL() {
      return this.getFileName();
    }

    getFunctionName() {
      return this.#frame[0].replace(/^anonymous$/, '') || null;
    }

    getLineNumber() {
      return this.#frame[2];
    }

    getColumnNumber() {
      return this.#frame[3];
    }

    toString() {
      const place = `${this.getFileName()}:${this.getLineNumber()}:${this.getColumnNumber()}`;
      return this.getFunctionName() ? `${this.getFunctionName()} (${place})` : place;
    }
  }

  /** What V8 says of a plain call in strict code. @type {Loose} */
  const PLAIN = {
    getEvalOrigin: undefined,
    getFunction: undefined,
    getMethodName: null,
    getPromiseIndex: null,
    getThis: undefined,
    getTypeName: null,
    isAsync: false,
    isConstructor: false,
    isEval: false,
    isNative: false,
    isPromiseAll: false,
    isToplevel: true,
  };
  for (const [name, answer] of Object.entries(PLAIN)) {
    Object.defineProperty(CallSite.prototype, name, { value: () => answer, writable: true, configurable: true });
  }

  return { callSitesOf: (/** @type {Frame[]} */ frames) => frames.map((frame) => new CallSite(frame)) };
};
