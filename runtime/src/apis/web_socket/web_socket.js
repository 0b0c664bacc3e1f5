// https://websockets.spec.whatwg.org/#the-websocket-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];
  const [NORMAL, ABNORMAL] = [1000, 1006];
  const LONGEST_REASON = 123;
  /** @param {string} message */
  const syntaxError = (message) => new api.DOMException(message, 'SyntaxError');
  /** @param {string} text */
  const sizeInUTF8 = (text) => new api.TextEncoder().encode(text).length;

  /** @param {string} address */
  function parseURL(address) {
    const url = api.resolveURL(address)?.replace(/^http(?=s?:)/, 'ws');
    if (!url) throw syntaxError(`The URL '${api.printableURL(address)}' is invalid.`);
    if (!/^wss?:/.test(url)) throw syntaxError("The URL's scheme must be either 'http', 'https', 'ws', or 'wss'.");
    if (url.includes('#')) throw syntaxError('Fragment identifiers are not allowed in WebSocket URLs.');
    return url;
  }

  /** @param {any} given */
  function parseProtocols(given) {
    const all = Object(given) === given && given[Symbol.iterator] ? Array.from(given, (it) => `${it}`) : [`${given}`];
    const invalid = all.find((it) => !/^[\w!#$%&'*+.^`|~-]+$/.test(it));
    if (invalid !== undefined) throw syntaxError(`The subprotocol '${invalid}' is invalid.`);
    if (new Set(all).size < all.length) throw syntaxError('A subprotocol is duplicated.');
    return all;
  }

  class WebSocket {
    readyState = CONNECTING;
    protocol = '';
    extensions = '';
    #binaryType = 'blob';
    /** @type {object} */
    #connection;
    /** For the handshake, or for the next message. @type {number | undefined} */
    #wait;
    /** The bytes that count as unsent until a later task, and those that never will be sent. */
    #fresh = 0;
    #lost = 0;

    /** @param {string} url @param {unknown} protocols */
    constructor(url, protocols = []) {
      this.url = parseURL(`${url}`);
      this.#wait = api.openSocket(this.url, parseProtocols(protocols).join(', '), (opening) => this.#open(opening));
    }

    get binaryType() {
      return this.#binaryType;
    }

    set binaryType(given) {
      const type = `${given}`;
      if (type === 'blob' || type === 'arraybuffer') this.#binaryType = type;
    }

    get bufferedAmount() {
      return this.#lost + Math.max(this.#fresh, this.#connection ? api.unsentOnSocket(this.#connection) : 0);
    }

    /** @param {any} given */
    send(given) {
      const isBinary = ArrayBuffer.isView(given) || api.kindOf(given) === 'ArrayBuffer';
      const data = api.is(given, 'Blob') ? api.bytesOfBlob(given) : isBinary ? given : `${given}`;
      if (this.readyState === CONNECTING) throw new api.DOMException('Still in CONNECTING state.', 'InvalidStateError');
      const size = typeof data === 'string' ? sizeInUTF8(data) : data.byteLength;
      if (this.readyState !== OPEN) return void (this.#lost += size);
      if (!api.sendOnSocket(this.#connection, data)) return this.#fail();
      if (size && !this.#fresh) {
        api.queueTask('WebSocket', 'fall of `bufferedAmount`', () => {
          api.noteInertTask();
          this.#fresh = 0;
        });
      }
      this.#fresh += size;
      return this.#listen();
    }

    /** @param {number} givenCode @param {string} givenReason */
    close(givenCode = undefined, givenReason = undefined) {
      const code = givenCode === undefined ? undefined : Math.round(Number(givenCode)) || 0;
      const reason = givenReason === undefined ? '' : `${givenReason}`;
      if (code !== undefined && code !== NORMAL && !(code >= 3000 && code <= 4999)) {
        const message = `The close code must be either 1000, or between 3000 and 4999. ${code} is neither.`;
        throw new api.DOMException(message, 'InvalidAccessError');
      }
      if (sizeInUTF8(reason) > LONGEST_REASON) {
        throw syntaxError(`The close reason must not be greater than ${LONGEST_REASON} UTF-8 bytes.`);
      }
      if (this.readyState === CONNECTING) this.#fail();
      if (this.readyState !== OPEN) return;
      this.readyState = CLOSING;
      api.closeSocket(this.#connection, code ?? (reason ? NORMAL : undefined), reason);
      this.#listen();
    }

    #fail() {
      if (this.#wait !== undefined) api.abandonFetch(this.#wait);
      this.readyState = CLOSING;
      api.queueTask('WebSocket', 'failure of a WebSocket', () => this.#end({ hasFailed: true }));
    }

    /** @param {{connection: object, protocol: string} | null} opening @returns {Steps} */
    *#open(opening) {
      this.#wait = undefined;
      if (!opening) return yield* this.#end({ hasFailed: true });
      [this.readyState, this.#connection, this.protocol] = [OPEN, opening.connection, opening.protocol];
      yield [api.wrap(this), api.event('open')];
      return this.#listen();
    }

    #listen() {
      if (this.readyState === CLOSED) return;
      this.#wait ??= api.awaitSocket(this.#connection, (news) => this.#hear(news));
    }

    /** @param {SocketNews | null} news @returns {Steps} */
    *#hear(news) {
      this.#wait = undefined;
      if (!news) return undefined;
      if (news.data === undefined) return yield* this.#end(news);
      if (this.readyState === OPEN) {
        const data =
          typeof news.data === 'string' || this.#binaryType !== 'blob' ? news.data : new api.Blob([news.data]);
        yield [api.wrap(this), api.event('message', 'MessageEvent', { data, origin: new api.URL(this.url).origin })];
      }
      return this.#listen();
    }

    /** https://websockets.spec.whatwg.org/#closeWebSocket @param {SocketNews} news @returns {Generator<Step, void>} */
    *#end({ code, reason, hasFailed }) {
      if (this.readyState === CLOSED) return;
      [this.readyState, this.#connection] = [CLOSED, undefined];
      if (hasFailed) yield [api.wrap(this), api.event('error')];
      const init = { code: code ?? ABNORMAL, reason, wasClean: code !== undefined };
      yield [api.wrap(this), api.event('close', 'CloseEvent', init)];
    }
  }
  api.define(WebSocket, {
    isConstructible: true,
    constants: { CONNECTING, OPEN, CLOSING, CLOSED },
    readonly: ['url', 'readyState', 'extensions', 'protocol'],
    handlers: ['open', 'error', 'close', 'message'],
  });

  return { WebSocket };
};
