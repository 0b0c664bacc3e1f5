// https://html.spec.whatwg.org/multipage/server-sent-events.html#the-eventsource-interface

/** @param {Api} api */
(api) => {
  'use strict';
  const [CONNECTING, OPEN, CLOSED] = [0, 1, 2];
  /** Chromium's, in milliseconds. */
  const RECONNECTION_TIME = 3000;

  /** https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation */
  class Parser {
    #decoder = new api.TextDecoder();
    #unfinished = '';
    #endedInReturn = false;
    #type = '';
    /** @type {string[]} */
    #data = [];
    #id;

    /** @param {{lastEventId: string, reconnectionTime: number}} source */
    constructor(source) {
      this.source = source;
      this.#id = source.lastEventId;
    }

    /** Gives the type and the data of each event that these bytes complete. @param {Bytes} bytes */
    *read(bytes) {
      const text = this.#decoder.decode(bytes, { stream: true });
      const lines = (this.#endedInReturn ? text.replace(/^\n/, '') : text).split(/\r\n|\r|\n/);
      if (text) this.#endedInReturn = text.endsWith('\r');
      lines[0] = this.#unfinished + lines[0];
      this.#unfinished = lines.pop();
      for (const line of lines) {
        if (line) {
          this.#takeField(line);
          continue;
        }
        this.source.lastEventId = this.#id;
        if (this.#data.length) yield [this.#type || 'message', this.#data.join('\n')];
        [this.#type, this.#data] = ['', []];
      }
    }

    /** @param {string} line */
    #takeField(line) {
      const [, name, value] = /^([^:]*):? ?(.*)$/s.exec(line);
      if (name === 'event') this.#type = value;
      else if (name === 'data') this.#data.push(value);
      else if (name === 'id' && !value.includes('\0')) this.#id = value;
      else if (name === 'retry' && /^\d+$/.test(value)) this.source.reconnectionTime = Number(value);
    }
  }

  /** @param {HostResponse} response */
  function objectionTo({ status, headers }) {
    const type = headers.findLast(([name]) => name === 'content-type')?.[1] ?? 'missing';
    if (status !== 200) return `the server answered ${status}`;
    return /^text\/event-stream\s*(;|$)/i.test(type)
      ? undefined
      : `its Content-Type is ${type}, and not text/event-stream`;
  }

  class EventSource {
    readyState = CONNECTING;
    lastEventId = '';
    reconnectionTime = RECONNECTION_TIME;
    /** Ends whatever it is waiting for. */
    #stop = () => {};

    /** @param {string} url @param {unknown} init */
    constructor(url, init = undefined) {
      this.url = api.resolveURL(`${url}`);
      this.withCredentials = Boolean(api.dictionary(init).withCredentials);
      if (!this.url) {
        throw new api.DOMException(
          `Cannot open an EventSource to '${api.printableURL(url)}'. The URL is invalid.`,
          'SyntaxError',
        );
      }
      this.#connect();
    }

    close() {
      this.readyState = CLOSED;
      this.#stop();
    }

    #connect() {
      const id = String.fromCharCode(...new api.TextEncoder().encode(this.lastEventId));
      const headers = [['accept', 'text/event-stream'], ...(id ? [['last-event-id', id]] : [])];
      const credentials = this.withCredentials ? 'include' : 'same-origin';
      const request = {
        url: this.url,
        method: 'GET',
        headers,
        credentials,
        cache: 'no-store',
        referrer: 'about:client',
      };
      const wait = api.startFetch({ ...request, initiator: 'other' }, (fetched) => this.#begin(fetched));
      this.#stop = () => api.abandonFetch(wait);
    }

    /** @param {Fetched} fetched @returns {Steps} */
    *#begin(fetched) {
      // To ask again can help only where a server did not answer.
      if (typeof fetched === 'string' && /^the (connection|server was)/.test(fetched)) return yield* this.#reconnect();
      if (!fetched || typeof fetched === 'string') return yield* this.#fail();
      const [supplier, objection] = [api.feeds.supplierOf(fetched), objectionTo(fetched)];
      this.#stop = () => supplier.stop();
      if (objection) {
        // This is how a server says that it has no more.
        if (fetched.status !== 204) api.noteFailure(this.url, objection);
        return yield* this.#fail();
      }
      this.readyState = OPEN;
      yield [api.wrap(this), api.event('open')];
      return this.#ask(supplier, new Parser(this), new api.URL(fetched.url).origin);
    }

    /** @param {Supplier} supplier @param {Parser} parser @param {string} origin */
    #ask(supplier, parser, origin) {
      if (this.readyState === OPEN) supplier.ask((piece) => this.#take(piece, supplier, parser, origin));
    }

    /**
     * @param {Piece | null} piece @param {Supplier} supplier @param {Parser} parser @param {string} origin
     * @returns {Steps}
     */
    *#take(piece, supplier, parser, origin) {
      for (const [type, data] of piece ? parser.read(piece.bytes) : []) {
        if (this.readyState !== OPEN) break;
        yield [api.wrap(this), api.event(type, 'MessageEvent', { data, origin, lastEventId: this.lastEventId })];
      }
      if (piece && !piece.isLast) this.#ask(supplier, parser, origin);
      else if (this.readyState === OPEN) this.#after(0, 'end of an event stream', () => this.#reconnect());
    }

    /** @param {number} delay @param {string} name @param {() => Steps} steps */
    #after(delay, name, steps) {
      const task = api.queueTask('remote event', name, steps, delay);
      this.#stop = () => api.cancelTask(task);
    }

    /**
     * https://html.spec.whatwg.org/multipage/server-sent-events.html#reestablish-the-connection
     * @returns {Generator<Step, void>}
     */
    *#reconnect() {
      this.readyState = CONNECTING;
      this.#after(this.reconnectionTime, 'reconnection of an EventSource', () => this.#connect());
      yield [api.wrap(this), api.event('error')];
    }

    /** @returns {Generator<Step, void>} */
    *#fail() {
      this.close();
      yield [api.wrap(this), api.event('error')];
    }
  }
  api.define(EventSource, {
    isConstructible: true,
    constants: { CONNECTING, OPEN, CLOSED },
    readonly: ['url', 'withCredentials', 'readyState'],
    handlers: ['open', 'message', 'error'],
  });

  return { EventSource };
};
