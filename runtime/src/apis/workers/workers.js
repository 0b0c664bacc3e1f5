// https://html.spec.whatwg.org/multipage/workers.html#dedicated-workers-and-the-worker-interface

/** @param {Api} api */
(api) => {
  'use strict';

  class Worker extends api.EventTarget {
    /** @type {Link} */
    #link;
    /** @type {number} */
    #lane;

    /** @param {string | URL} url @param {WorkerOptions} [options] */
    constructor(url, options) {
      if (!arguments.length)
        throw new TypeError("Failed to construct 'Worker': 1 argument required, but only 0 present.");
      const { name = '', type = 'classic' } = options ?? {};
      if (!['classic', 'module'].includes(type))
        throw new TypeError(`Failed to construct 'Worker': '${type}' is not a type of worker.`);
      super();
      const { link, lane } = api.startWorker(`${url}`, type === 'module', `${name}`);
      [this.#link, this.#lane] = [link, lane];
      api.listenOnLink(this, link);
    }

    /** @param {unknown} message @param {TransferOptions} [options] */
    postMessage(message, options) {
      if (!arguments.length)
        throw new TypeError("Failed to execute 'postMessage' on 'Worker': 1 argument required, but only 0 present.");
      api.post(this.#link, 'message to a worker', api.serialize(message, options));
    }

    terminate() {
      api.terminateWorker(this.#lane);
      api.stopListening(this.#link, true);
    }
  }
  api.addHandlers(Worker, 'error message messageerror');

  class WorkerLocation {
    constructor() {
      throw new TypeError('Illegal constructor');
    }

    toString() {
      return api.ownURL();
    }
  }
  for (const part of /** @type {const} */ ([
    'href',
    'origin',
    'protocol',
    'host',
    'hostname',
    'port',
    'pathname',
    'search',
    'hash',
  ])) {
    Object.defineProperty(WorkerLocation.prototype, part, {
      get: () => new api.URL(api.ownURL())[part],
      enumerable: true,
      configurable: true,
    });
  }

  return {
    Worker,
    WorkerLocation,
    workerLocation: Object.create(WorkerLocation.prototype),
    listenToOwner: () => api.listenOnLink(globalThis, api.linkToOwner()),
    postToOwner: (/** @type {unknown} */ message, /** @type {TransferOptions} */ options) =>
      api.post(api.linkToOwner(), 'message from a worker', api.serialize(message, options)),
  };
};
