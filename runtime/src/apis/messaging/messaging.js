// https://html.spec.whatwg.org/multipage/web-messaging.html

/** @param {Api} api */
(api) => {
  'use strict';
  /**
   * Two ports that were made together reach each other directly. Once either has been transferred,
   * both have links.
   * @typedef {{other?: EventTarget, link?: Link, inbox: Serialized[], tasks: number, isStarted?: boolean, isDetached?: boolean}} PortState
   */
  /** @type {WeakMap<object, PortState>} */
  const ports = new WeakMap();
  const NO_PORTS = Object.freeze([]);
  let isCreating = false;

  /** A scheduler posts primitives all the time, and need not load the serializer. @type {Internal['serialize']} */
  const pack = (message, options) =>
    !options && (message == null || ['boolean', 'number', 'string'].includes(typeof message))
      ? [message, [], []]
      : api.serialize(message, options);

  /** @param {Serialized} message @param {object} [more] */
  function messageEvent(message, more) {
    const init =
      (typeof message[0] === 'object' && message[0] !== null) || message[2].length
        ? api.deserialize(message)
        : { data: message[0], ports: NO_PORTS };
    return api.event('message', 'MessageEvent', { ...init, ...more });
  }

  /**
   * Deviation: as in Chromium, a port is woken by one task, and queues tasks for any further
   * messages only when that has run. So other tasks come between its first message and its second.
   * @param {EventTarget} port @param {number} count
   */
  function queueDeliveries(port, count) {
    const state = ports.get(port);
    for (; state.isStarted && state.tasks < Math.min(count, state.inbox.length); state.tasks++) {
      api.queueTask('posted message', 'port message', function* () {
        if (state.inbox.length) yield [port, messageEvent(state.inbox.shift())];
        state.tasks--;
        queueDeliveries(port, Infinity);
      });
    }
  }

  /** @param {EventTarget} target @param {Link} link */
  function listenOnLink(target, link) {
    api.listen(link, target, function* (message) {
      yield [target, messageEvent(message)];
    });
  }

  /** Messages that came before the port had a link stay ahead of those that come by it. @param {EventTarget} port */
  function useLink(port) {
    const state = ports.get(port);
    api.putBack(state.link, state.inbox.splice(0));
    listenOnLink(port, state.link);
  }

  /** @param {Partial<PortState>} state */
  function createPort(state) {
    isCreating = true;
    const port = new MessagePort();
    ports.set(port, { inbox: [], tasks: 0, ...state });
    return port;
  }

  /** @type {Internal['portTransfer']} */
  const portTransfer = {
    canShip: (value) => ports.has(value) && !ports.get(value).isDetached,
    ship(port) {
      const state = ports.get(port);
      if (!state.link) {
        const [link, far] = api.createLinks();
        state.link = link;
        const other = state.other && Object.assign(ports.get(state.other), { other: undefined, link: far });
        if (other?.isStarted) useLink(state.other);
      }
      const { link } = state;
      api.putBack(link, state.inbox);
      api.stopListening(link, false);
      Object.assign(state, { other: undefined, link: undefined, inbox: [], isDetached: true });
      return link;
    },
    receive: (link) => createPort({ link }),
  };

  class MessagePort extends api.EventTarget {
    constructor() {
      if (!isCreating) throw new TypeError('Illegal constructor');
      isCreating = false;
      super();
    }

    /** @param {unknown} message @param {any} [options] */
    postMessage(message, options) {
      if (!arguments.length)
        throw new TypeError(
          "Failed to execute 'postMessage' on 'MessagePort': 1 argument required, but only 0 present.",
        );
      if (Array.isArray(options) && options.includes(this))
        throw new api.DOMException('A port cannot be sent through itself.', 'DataCloneError');
      const [packed, { other, link }] = [pack(message, options), ports.get(this)];
      if (link) api.post(link, 'port message', packed);
      if (!other) return;
      ports.get(other).inbox.push(packed);
      queueDeliveries(other, 1);
    }

    start() {
      const state = ports.get(this);
      const isFirst = !state.isStarted;
      state.isStarted = true;
      if (state.link && isFirst) useLink(this);
      queueDeliveries(this, 1);
    }

    close() {
      const state = ports.get(this);
      if (state.other) ports.get(state.other).other = undefined;
      if (state.link) api.stopListening(state.link, true);
      Object.assign(state, { other: undefined, link: undefined, inbox: [], isDetached: true });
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
      const one = createPort({});
      this.#ports = [one, (ports.get(one).other = createPort({ other: one }))];
    }

    get port1() {
      return this.#ports[0];
    }

    get port2() {
      return this.#ports[1];
    }
  }

  /** @param {unknown} message @param {string | TransferOptions} [target] @param {Transferable[]} [transfer] */
  function postMessage(message, target = '/', transfer) {
    const { origin } = api.document.location;
    const wanted =
      typeof target === 'string' ? target : (/** @type {{targetOrigin?: string}} */ (target).targetOrigin ?? '/');
    const isAnyone = wanted === '*' || wanted === '/' || wanted === origin;
    if (!isAnyone && !api.URL.canParse(wanted))
      throw new api.DOMException(`Invalid target origin '${wanted}'.`, 'SyntaxError');
    if (typeof target === 'string' && transfer !== undefined && !(Symbol.iterator in Object(transfer)))
      throw new TypeError('The transfer list is not a sequence.');
    const packed = pack(message, typeof target === 'string' ? transfer : target);
    api.queueTask('posted message', 'window message', function* () {
      if (isAnyone || new api.URL(wanted).origin === origin)
        yield [globalThis, messageEvent(packed, { origin, source: globalThis })];
    });
  }

  return { MessageChannel, MessagePort, listenOnLink, messageEvent, portTransfer, postMessage };
};
