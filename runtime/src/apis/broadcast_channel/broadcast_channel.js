// https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts

/** @param {Api} api */
(api) => {
  'use strict';
  /** In Chromium a message goes by way of another process. @type {[BroadcastChannel, Serialized][]} */
  const underWay = [];

  class BroadcastChannel extends api.EventTarget {
    #name;
    /** Undefined once it is closed. @type {Link | undefined} */
    #link;

    /** @param {string} name */
    constructor(name) {
      if (!arguments.length)
        throw new TypeError("Failed to construct 'BroadcastChannel': 1 argument required, but only 0 present.");
      super();
      this.#name = `${name}`;
      this.#link = api.joinBroadcast(this.#name);
      api.listen(this.#link, this, (message) => {
        underWay.push([this, message]);
        api.afterRoundTrip('broadcast message', BroadcastChannel.#deliverOldest);
      });
    }

    /** @returns {Steps} */
    static *#deliverOldest() {
      const [channel, message] = underWay.shift();
      if (channel.#link) yield [channel, api.messageEvent(message, { origin: globalThis.origin })];
    }

    get name() {
      return this.#name;
    }

    /** @param {unknown} message */
    postMessage(message) {
      if (!arguments.length)
        throw new TypeError(
          "Failed to execute 'postMessage' on 'BroadcastChannel': 1 argument required, but only 0 present.",
        );
      if (!this.#link) throw new api.DOMException('The channel is closed.', 'InvalidStateError');
      const packed = api.serialize(message);
      for (const peer of api.broadcastPeers(this.#name, this.#link)) api.post(peer, 'broadcast message', packed);
    }

    close() {
      if (this.#link) api.stopListening(this.#link, true);
      this.#link = undefined;
    }
  }
  api.addHandlers(BroadcastChannel, 'message messageerror');

  return { BroadcastChannel };
};
