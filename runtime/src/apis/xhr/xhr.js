// https://xhr.spec.whatwg.org/#interface-xmlhttprequest

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
  const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;

  /** @typedef {{fetch?: number, timer?: number, start: number, tasks: number[], isUploading: boolean}} Transfer */

  /** @param {XMLHttpRequestEventTarget} target @param {string} type @returns {Step} */
  const progress = (target, type, loaded = 0) => [
    api.wrap(target),
    api.event(type, 'ProgressEvent', { lengthComputable: loaded > 0, loaded, total: loaded }),
  ];

  /** @param {string} [label] */
  function decoderFor(label) {
    try {
      return new api.TextDecoder(label);
    } catch {
      return new api.TextDecoder();
    }
  }

  /** @param {string} address @param {unknown} [user] @param {unknown} [password] */
  function withLogin(address, user = null, password = null) {
    if (user === null && password === null) return address;
    const url = new api.URL(address);
    if (user !== null) url.username = `${user}`;
    if (password !== null) url.password = `${password}`;
    return url.href;
  }

  class XMLHttpRequestEventTarget {}
  api.define(XMLHttpRequestEventTarget, {
    handlers: ['abort', 'error', 'load', 'loadend', 'loadstart', 'progress', 'timeout'],
  });

  class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}
  api.define(XMLHttpRequestUpload);

  class XMLHttpRequest extends XMLHttpRequestEventTarget {
    #responseType = '';
    #timeout = 0;
    #withCredentials = false;
    #upload = new XMLHttpRequestUpload();
    #state = UNSENT;
    /** @type {{method: string, url: string, headers: HeadersState, isAsync: boolean}} */
    #request;
    /** What is under way, while something is. @type {Transfer} */
    #transfer;
    /** @type {HostResponse} */
    #response;
    /** @type {unknown} */
    #converted;
    /** @type {string} */
    #forcedType;

    get responseType() {
      return this.#responseType;
    }

    set responseType(type) {
      this.#responseType = `${type}`;
    }

    get timeout() {
      return this.#timeout;
    }

    set timeout(value) {
      this.#refuseToTime(this.#request?.isAsync ?? true, true);
      this.#timeout = value >>> 0;
      if (this.#transfer?.fetch) this.#startTimer();
    }

    get withCredentials() {
      return this.#withCredentials;
    }

    set withCredentials(value) {
      if (this.#state > OPENED || this.#transfer) {
        throw new DOMException('withCredentials must be set before the request is sent.', 'InvalidStateError');
      }
      this.#withCredentials = Boolean(value);
    }

    get upload() {
      return this.#upload;
    }

    get readyState() {
      return this.#state;
    }

    get status() {
      return this.#response?.status ?? 0;
    }

    get statusText() {
      return this.#response?.statusText ?? '';
    }

    get responseURL() {
      return this.#response?.url ?? '';
    }

    get responseText() {
      if (!['', 'text'].includes(this.responseType))
        throw new DOMException(`The responseType is '${this.responseType}'.`, 'InvalidStateError');
      return this.#response && this.#state >= LOADING ? this.#text : '';
    }

    get responseXML() {
      const type = this.#essence;
      const isDocument = type.endsWith('xml') || (type === 'text/html' && this.responseType === 'document');
      if (this.#state !== DONE || !isDocument) return null;
      return (this.#converted ??= new api.DOMParser().parseFromString(
        this.#text,
        /^(text\/html|application\/xhtml\+xml|image\/svg\+xml)$/.test(type)
          ? /** @type {DOMParserSupportedType} */ (type)
          : 'application/xml',
      ));
    }

    get response() {
      if (['', 'text'].includes(this.responseType)) return this.responseText;
      if (this.#state !== DONE || !this.#response) return null;
      if (this.responseType === 'document') return this.responseXML;
      if (this.responseType === 'arraybuffer') return this.#response.body.buffer;
      if (this.responseType === 'blob') {
        return (this.#converted ??= new api.Blob([this.#response.body], { type: this.#essence }));
      }
      try {
        return (this.#converted ??= JSON.parse(this.#text));
      } catch {
        return null;
      }
    }

    get #type() {
      return this.#forcedType ?? this.getResponseHeader('content-type') ?? '';
    }

    get #essence() {
      return this.#type.split(';')[0].trim().toLowerCase();
    }

    get #text() {
      const charsetOf = (/** @type {string} */ type) => /;\s*charset="?([\w-]+)/i.exec(type ?? '')?.[1];
      const label = charsetOf(this.#forcedType) ?? charsetOf(this.getResponseHeader('content-type'));
      return decoderFor(this.responseType === 'json' ? undefined : label).decode(this.#response.body);
    }

    get #headers() {
      return api.guardHeaders(this.#response?.headers, 'immutable');
    }

    /** @param {string} name */
    getResponseHeader(name) {
      return this.#headers.get(name);
    }

    getAllResponseHeaders() {
      return this.#headers
        ._pairs()
        .map(([name, value]) => `${name}: ${value}\r\n`)
        .join('');
    }

    /** @param {string} type */
    overrideMimeType(type) {
      this.#forcedType = `${type}`;
    }

    /** @param {string} method @param {string} address @param {unknown[]} rest */
    open(method, address, ...rest) {
      const url = api.resolveURL(address);
      if (!url || !/^[\w-]+$/.test(method))
        throw new DOMException('The URL or the method is not valid.', 'SyntaxError');
      if (/^(connect|trac[ek])$/i.test(method))
        throw new DOMException(`'${method}' is not a method that a page may use.`, 'SecurityError');
      const isAsync = !rest.length || Boolean(rest[0]);
      this.#refuseToTime(isAsync, this.#timeout > 0);
      this.#stop();
      this.#request = {
        method: /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : `${method}`,
        url: withLogin(url, rest[1], rest[2]),
        headers: api.guardHeaders([], 'request'),
        isAsync,
      };
      if (this.#state !== OPENED) api.run(() => this.#enter(OPENED));
    }

    /** @param {string} name @param {string} value */
    setRequestHeader(name, value) {
      this.#requireOpened();
      this.#request.headers.append(name, value);
    }

    /** @param {unknown} [content] */
    send(content = null) {
      this.#requireOpened();
      const { method, url, headers, isAsync } = this.#request;
      const body = content === null || method === 'GET' || method === 'HEAD' ? undefined : api.extractBody(content);
      if (body?.type && !headers.has('content-type')) headers.set('content-type', body.type);
      const credentials = this.#withCredentials ? 'include' : 'same-origin';
      const request = {
        method,
        url,
        headers: headers._pairs(),
        body: body?.bytes,
        credentials,
        referrer: 'about:client',
      };
      if (!isAsync) return this.#sendAndWait(request);

      this.#transfer = { start: api.now(), tasks: [], isUploading: Boolean(body) };
      const transfer = this.#transfer;
      const starts = [this, ...(body ? [this.#upload] : [])].map((it) => progress(it, 'loadstart'));
      api.run(() => this.#during(transfer, starts));
      if (this.#transfer !== transfer) return;
      this.#transfer.fetch = api.startFetch(request, (fetched) => this.#receive(transfer, fetched, body?.bytes.length));
      this.#startTimer(0);
    }

    abort() {
      if (this.#transfer) api.run(() => this.#fail('abort'));
      if (this.#state === DONE) [this.#state, this.#response] = [UNSENT, undefined];
    }

    /** @param {boolean} isAsync @param {boolean} isTimed */
    #refuseToTime(isAsync, isTimed) {
      if (isAsync || !isTimed || !api.document) return;
      throw new DOMException('Only in a worker can a synchronous request have a timeout.', 'InvalidAccessError');
    }

    #startTimer(elapsed = api.now() - this.#transfer.start) {
      const [transfer, delay] = [this.#transfer, Math.max(0, this.#timeout - elapsed)];
      if (transfer.timer !== undefined) api.cancelTask(transfer.timer);
      if (!this.#timeout) return;
      transfer.timer = api.queueTask('timer', 'request timeout', () => this.#fail('timeout'), delay);
      transfer.tasks.push(transfer.timer);
    }

    #requireOpened() {
      if (this.#state !== OPENED || this.#transfer)
        throw new DOMException("The object's state must be OPENED.", 'InvalidStateError');
    }

    #stop() {
      if (this.#transfer?.fetch) api.abandonFetch(this.#transfer.fetch);
      this.#transfer?.tasks.forEach((it) => api.cancelTask(it));
      this.#transfer = this.#response = this.#converted = undefined;
    }

    /**
     * Goes through steps until a listener ends the transfer.
     * @param {object} transfer @param {Iterable<Step>} steps @returns {Generator<Step, void>}
     */
    *#during(transfer, steps) {
      if (this.#transfer !== transfer) return;
      for (const step of steps) {
        yield step;
        if (this.#transfer !== transfer) return;
      }
    }

    /** @param {number} state @returns {Generator<Step, void>} */
    *#enter(state) {
      this.#state = state;
      yield [api.wrap(this), api.event('readystatechange')];
    }

    /** @param {HostRequest} request */
    #sendAndWait(request) {
      this.#state = DONE;
      const fetched = api.fetchNow(request, this.#timeout);
      if (typeof fetched !== 'string') return api.run(() => this.#finish(fetched));
      throw new DOMException(`Failed to load '${api.printableURL(request.url)}'.`, 'NetworkError');
    }

    /** @param {Fetched} fetched @param {number} [sent] @returns {Generator<Step, void>} */
    *#receiveHead(fetched, sent) {
      const transfer = this.#transfer;
      if (typeof fetched === 'string')
        return void api.queueTask('networking', 'request failure', () =>
          this.#transfer === transfer ? this.#fail('error') : undefined,
        );
      if (transfer.isUploading) {
        transfer.isUploading = false;
        yield* ['progress', 'load', 'loadend'].map((type) => progress(this.#upload, type, sent));
      }
      this.#response = fetched;
      yield* this.#enter(HEADERS_RECEIVED);
    }

    /** @param {{tasks: number[]}} transfer @param {Fetched} fetched @param {number} [sent] @returns {Steps} */
    *#receive(transfer, fetched, sent) {
      yield* this.#during(transfer, this.#receiveHead(fetched, sent));
      if (typeof fetched === 'string' || this.#transfer !== transfer) return;
      if (fetched.url.startsWith('data:')) yield* this.#receiveBody(transfer, fetched);
      else
        transfer.tasks.push(api.queueTask('networking', 'response body', () => this.#receiveBody(transfer, fetched)));
    }

    /** @param {object} transfer @param {HostResponse} response @returns {Generator<Step, void>} */
    *#receiveBody(transfer, response) {
      if (response.body.length) yield* this.#enter(LOADING);
      if (response.body.length && this.#transfer === transfer) yield progress(this, 'progress', response.body.length);
      if (this.#transfer === transfer) yield* this.#finish(response);
    }

    /** @param {HostResponse} response @returns {Generator<Step, void>} */
    *#finish(response) {
      this.#stop();
      this.#response = response;
      yield* this.#enter(DONE);
      yield* ['load', 'loadend'].map((type) => progress(this, type, response.body.length));
    }

    /** @param {string} type @returns {Steps} */
    *#fail(type) {
      const targets = this.#transfer.isUploading ? [this.#upload, this] : [this];
      this.#stop();
      yield* this.#enter(DONE);
      yield* targets.flatMap((it) => [progress(it, type), progress(it, 'loadend')]);
    }
  }
  api.define(XMLHttpRequest, { isConstructible: true, constants: STATES, handlers: ['readystatechange'] });

  return { XMLHttpRequest, XMLHttpRequestEventTarget, XMLHttpRequestUpload };
};
