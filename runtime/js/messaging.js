// https://html.spec.whatwg.org/multipage/web-messaging.html

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {Transferable[] | {transfer?: Transferable[], targetOrigin?: string}} Options */
  /** @type {WeakMap<object, {other?: EventTarget, held?: (() => Steps)[], isClosed?: boolean}>} */
  const ports = new WeakMap();
  let isCreating = false;

  /** @param {unknown} message @param {Options} [options] */
  function pack(message, options) {
    const transfer = Array.isArray(options) ? options : [...(options?.transfer ?? [])];
    const isPrimitive = Object(message) !== message && typeof message !== 'symbol';
    const data = isPrimitive && !transfer.length ? message : api.structuredClone(message, { transfer });
    return { data, ports: Object.freeze(transfer.filter((it) => ports.has(it))) };
  }

  class MessagePort extends api.EventTarget {
    constructor() {
      if (!isCreating) throw new TypeError('Illegal constructor');
      super();
    }

    /** @param {unknown} message @param {Options} [options] */
    postMessage(message, options) {
      const [init, { other }] = [pack(message, options), ports.get(this)];
      if (!other) return;
      const state = ports.get(other);
      /** @returns {Steps} */
      function* deliver() {
        if (!state.isClosed) yield [other, api.event('message', 'MessageEvent', init)];
      }
      if (state.held) state.held.push(deliver);
      else api.queueTask('message', deliver);
    }

    start() {
      const state = ports.get(this);
      for (const deliver of state.held ?? []) api.queueTask('message', deliver);
      state.held = undefined;
    }

    close() {
      const state = ports.get(this);
      if (state.other) ports.get(state.other).other = undefined;
      Object.assign(state, { other: undefined, isClosed: true });
    }
  }
  api.addHandlers(MessagePort, 'message messageerror');
  const { get, set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
  Object.defineProperty(MessagePort.prototype, 'onmessage', {
    get,
    set(handler) {
      set.call(this, handler);
      MessagePort.prototype.start.call(this);
    },
  });

  class MessageChannel {
    #ports;

    constructor() {
      isCreating = true;
      const [one, two] = (this.#ports = [new MessagePort(), new MessagePort()]);
      isCreating = false;
      ports.set(one, { other: two, held: [] }).set(two, { other: one, held: [] });
    }

    get port1() {
      return this.#ports[0];
    }

    get port2() {
      return this.#ports[1];
    }
  }

  /** @param {unknown} message @param {string | Options} [target] @param {Transferable[]} [transfer] */
  function postMessage(message, target = '/', transfer) {
    const { origin } = api.document.location;
    const wanted = typeof target === 'string' ? target : (/** @type {{targetOrigin?: string}} */ (target).targetOrigin ?? '/');
    const isAnyone = wanted === '*' || wanted === '/' || wanted === origin;
    if (!isAnyone && !api.URL.canParse(wanted)) throw new api.DOMException(`Invalid target origin '${wanted}'.`, 'SyntaxError');
    const init = { ...pack(message, typeof target === 'string' ? transfer : target), origin, source: globalThis };
    api.queueTask('message', function* () {
      if (isAnyone || new api.URL(wanted).origin === origin) yield [globalThis, api.event('message', 'MessageEvent', init)];
    });
  }

  return { MessageChannel, MessagePort, postMessage };
};
