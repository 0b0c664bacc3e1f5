// https://html.spec.whatwg.org/multipage/web-messaging.html

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {Transferable[] | {transfer?: Transferable[], targetOrigin?: string}} Options */
  /** @typedef {{other?: EventTarget, inbox: object[], tasks: number, isStarted?: boolean}} PortState */
  /** @type {WeakMap<object, PortState>} */
  const ports = new WeakMap();
  let isCreating = false;

  /** @param {unknown} message @param {Options} [options] @returns {{data: unknown, ports: readonly unknown[]}} */
  function pack(message, options) {
    const transfer = Array.isArray(options) ? options : [...(options?.transfer ?? [])];
    const isPrimitive = Object(message) !== message && typeof message !== 'symbol';
    const data = isPrimitive && !transfer.length ? message : api.structuredClone(message, { transfer });
    return { data, ports: Object.freeze(transfer.filter((it) => ports.has(it))) };
  }

  /**
   * Deviation: as in Chromium, a port is woken by one task, and queues tasks for any further
   * messages only when that has run. So other tasks come between its first message and its second.
   * @param {EventTarget} port @param {number} count
   */
  function queueDeliveries(port, count) {
    const state = ports.get(port);
    for (; state.isStarted && state.tasks < Math.min(count, state.inbox.length); state.tasks++) {
      api.queueTask('message', 'port message', function* () {
        if (state.inbox.length) yield [port, api.event('message', 'MessageEvent', state.inbox.shift())];
        state.tasks--;
        queueDeliveries(port, Infinity);
      });
    }
  }

  class MessagePort extends api.EventTarget {
    constructor() {
      if (!isCreating) throw new TypeError('Illegal constructor');
      super();
    }

    /** @param {unknown} message @param {Options} [options] */
    postMessage(message, options) {
      const [init, { other }] = [pack(message, options), ports.get(this)];
      if (init.ports.includes(this)) throw new api.DOMException('A port cannot be sent through itself.', 'DataCloneError');
      if (!other) return;
      ports.get(other).inbox.push(init);
      queueDeliveries(other, 1);
    }

    start() {
      ports.get(this).isStarted = true;
      queueDeliveries(this, 1);
    }

    close() {
      const state = ports.get(this);
      if (state.other) ports.get(state.other).other = undefined;
      Object.assign(state, { other: undefined, inbox: [] });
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
      ports.set(one, { other: two, inbox: [], tasks: 0 }).set(two, { other: one, inbox: [], tasks: 0 });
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
    api.queueTask('message', 'window message', function* () {
      if (isAnyone || new api.URL(wanted).origin === origin) yield [globalThis, api.event('message', 'MessageEvent', init)];
    });
  }

  return { MessageChannel, MessagePort, postMessage };
};
