// https://nodejs.org/docs/latest-v20.x/api/worker_threads.html#class-messageport
//
// Unlike the web's, a port is started by a listener and then keeps the process alive, and closing one end
// closes the other. With no threads under `--node`, both ends are always at hand.

/** @param {NodeApi} api */
(api) => {
  'use strict';
  /**
   * One end of a channel. It outlasts a transfer, which gives it another port.
   * @typedef {object} End
   * @property {End} [other]
   * @property {MessagePort} [port]
   * @property {(Serialized | null)[]} inbox Null is the news that the other end has closed.
   * @property {number} tasks How many deliveries are queued.
   * @property {Set<unknown>} [listeners] Of messages.
   * @property {boolean} [isStarted]
   * @property {number} [hold] The id of what keeps the process alive.
   */
  /** For the ports that are open. @type {WeakMap<object, End>} */
  const ends = new WeakMap();
  let isCreating = false;

  /** @param {End | undefined} end @param {boolean} isReferenced */
  function setReferenced(end, isReferenced) {
    if (!end) return;
    if (isReferenced) end.hold ??= api.keepAlive('wait of an open `MessagePort`');
    else if (end.hold !== undefined) end.hold = void api.cancelCallback(end.hold);
  }

  const canDeliver = (/** @type {End} */ end) => end.port && (end.isStarted || end.inbox[0] === null);

  /** @param {End} end */
  function queueDeliveries(end) {
    for (; canDeliver(end) && end.tasks < end.inbox.length; end.tasks++) {
      api.queueTask('posted message', 'port message', function* () {
        end.tasks--;
        if (!canDeliver(end) || !end.inbox.length) return;
        const message = end.inbox.shift();
        if (!message) return void close(end);
        yield [end.port, api.messageEvent(message)];
        queueDeliveries(end);
      });
    }
  }

  /** @param {End | undefined} end @param {Serialized | null} message */
  function send(end, message) {
    if (!end) return;
    end.inbox.push(message);
    queueDeliveries(end);
  }

  /** @param {End} end */
  function attach(end) {
    isCreating = true;
    const port = new MessagePort();
    ends.set(port, Object.assign(end, { port, listeners: new Set(), isStarted: false }));
    queueDeliveries(end);
    return port;
  }

  /** The port is done with, as it has been closed or transferred. @param {End} end */
  function detach(end) {
    const { port } = end;
    setReferenced(end, false);
    ends.delete(port);
    end.port = undefined;
    api.queueInPhase('close', "port's `close` event", () => port.dispatchEvent(new api.Event('close')));
    return end;
  }

  /** @param {End} end */
  function close(end) {
    const { other } = detach(end);
    if (other) other.other = undefined;
    send(other, null);
  }

  /** @param {MessagePort} port @param {unknown} listener @param {boolean} isAdded */
  function noteListener(port, listener, isAdded) {
    const end = ends.get(port);
    if (!end) return;
    const hadNone = !end.listeners.size;
    if (isAdded) end.listeners.add(listener);
    else end.listeners.delete(listener);
    if (hadNone === !end.listeners.size) return;
    end.isStarted = hadNone;
    setReferenced(end, hadNone);
    queueDeliveries(end);
  }

  class MessagePort extends api.EventTarget {
    constructor() {
      if (!isCreating) throw api.nodeErrors.coded(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Illegal constructor');
      isCreating = false;
      super();
    }

    /** @param {string} type @param {any} listener @param {any} [options] */
    addEventListener(type, listener, options) {
      const listens = type === 'message' && listener && !options?.signal?.aborted;
      const forget = () => noteListener(this, listener, false);
      if (listens && options?.once) super.addEventListener(type, forget, { once: true, signal: options.signal });
      super.addEventListener(type, listener, options);
      if (!listens) return;
      options?.signal?.addEventListener('abort', forget);
      noteListener(this, listener, true);
    }

    /** @param {string} type @param {any} listener @param {any} [options] */
    removeEventListener(type, listener, options) {
      super.removeEventListener(type, listener, options);
      if (type === 'message') noteListener(this, listener, false);
    }

    /** @param {unknown} message @param {any} [options] */
    postMessage(message, options) {
      if (!arguments.length) throw api.nodeErrors.coded(TypeError, 'ERR_MISSING_ARGS', 'The message is missing');
      const transfer = Array.isArray(options) ? options : options?.transfer;
      if (Array.isArray(transfer) && transfer.includes(this)) {
        throw new api.DOMException('Transfer list contains source port', 'DataCloneError');
      }
      const serialized = api.serialize(message, options);
      send(ends.get(this)?.other, serialized);
    }

    start() {
      if (ends.has(this)) queueDeliveries(Object.assign(ends.get(this), { isStarted: true }));
    }

    /** @param {unknown} [callback] */
    close(callback) {
      if (typeof callback === 'function') super.addEventListener('close', () => callback(), { once: true });
      if (ends.has(this)) close(ends.get(this));
    }

    ref() {
      setReferenced(ends.get(this), true);
    }
    unref() {
      setReferenced(ends.get(this), false);
    }
    hasRef() {
      return ends.get(this)?.hold !== undefined;
    }
  }

  api.addHandlers(MessagePort, 'message messageerror');
  const onmessage = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
  Object.defineProperty(MessagePort.prototype, 'onmessage', {
    get: onmessage.get,
    set(handler) {
      onmessage.set.call(this, handler);
      noteListener(this, onmessage, typeof handler === 'function');
    },
  });

  class MessageChannel {
    constructor() {
      /** @type {End} */
      const one = { inbox: [], tasks: 0 };
      one.other = { inbox: [], tasks: 0, other: one };
      this.port1 = attach(one);
      this.port2 = attach(one.other);
    }
  }

  // A message carries the end itself, where the web's carries a link between threads.
  Object.assign(api.portTransfer, {
    canShip: (/** @type {object} */ port) => ends.has(port),
    ship: (/** @type {object} */ port) => detach(ends.get(port)),
    receive: attach,
  });

  return { nodePorts: { MessageChannel, MessagePort } };
};
