// https://xhr.spec.whatwg.org/#interface-xmlhttprequest

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
  const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;

  /** Of a download's progress events, in milliseconds. */
  const LEAST_INTERVAL = 50;

  /**
   * @typedef {object} Transfer
   * @property {number} [fetch]
   * @property {number} [timer]
   * @property {number} start
   * @property {number[]} tasks
   * @property {boolean} isUploading
   * @property {Supplier} [supplier]
   * @property {number} [throttle] The task before which no progress is told.
   * @property {boolean} [owesProgress]
   */

  /** @param {XMLHttpRequestEventTarget} target @param {string} type @returns {Step} */
  const progress = (target, type, loaded = 0, total = loaded) => [
    api.wrap(target),
    api.event(type, 'ProgressEvent', { lengthComputable: total > 0, loaded, total }),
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
    /** @type {{method: string, url: string, blobEntry?: object, headers: HeadersState, isAsync: boolean}} */
    #request;
    /** What is under way, while something is. @type {Transfer} */
    #transfer;
    /** @type {HostResponse} */
    #response;
    /** What has come of the response's body. @type {Bytes[]} */
    #chunks = [];
    #loaded = 0;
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
      if (this.#state !== DONE || !this.#response || !isDocument) return null;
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
      if (this.responseType === 'arraybuffer') return this.#body.buffer;
      if (this.responseType === 'blob') {
        return (this.#converted ??= new api.Blob([this.#body], { type: this.#essence }));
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
      return decoderFor(this.responseType === 'json' ? undefined : label).decode(this.#body, {
        stream: this.#state < DONE,
      });
    }

    get #body() {
      const [first] = this.#chunks;
      const isWhole = this.#chunks.length === 1 && first.length === first.buffer.byteLength;
      if (!isWhole) this.#chunks = [api.feeds.join(this.#chunks)];
      return this.#chunks[0];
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
        blobEntry: api.resolveBlob(url),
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
      const { method, url, blobEntry, headers, isAsync } = this.#request;
      const body = content === null || method === 'GET' || method === 'HEAD' ? undefined : api.extractBody(content);
      if (body?.type && !headers.has('content-type')) headers.set('content-type', body.type);
      const credentials = this.#withCredentials ? 'include' : 'same-origin';
      const request = {
        method,
        url,
        blobEntry,
        headers: headers._pairs(),
        body: body?.bytes,
        credentials,
        initiator: 'xmlhttprequest',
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
      this.#endTransfer();
      this.#response = this.#converted = undefined;
      [this.#chunks, this.#loaded] = [[], 0];
    }

    #endTransfer() {
      this.#transfer?.tasks.forEach((it) => api.cancelTask(it));
      this.#transfer?.supplier?.stop();
      if (this.#transfer?.throttle !== undefined) api.cancelTask(this.#transfer.throttle);
      this.#transfer = undefined;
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
      if (typeof fetched === 'string') {
        throw new DOMException(`Failed to load '${api.printableURL(request.url)}'.`, 'NetworkError');
      }
      [this.#response, this.#chunks, this.#loaded] = [fetched, [fetched.body], fetched.body.length];
      api.run(() => this.#finish());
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

    /** @param {Transfer} transfer @param {Fetched} fetched @param {number} [sent] @returns {Steps} */
    *#receive(transfer, fetched, sent) {
      if (typeof fetched !== 'string') transfer.supplier = api.feeds.supplierOf(fetched);
      yield* this.#during(transfer, this.#receiveHead(fetched, sent));
      if (typeof fetched === 'string' || this.#transfer !== transfer) return;
      if (fetched.url.startsWith('data:')) yield* this.#receivePiece(transfer, { bytes: fetched.body, isLast: true });
      else transfer.supplier.ask((piece) => this.#receivePiece(transfer, piece));
    }

    /** @param {Transfer} transfer @param {Piece | null} piece @returns {Generator<Step, void>} */
    *#receivePiece(transfer, piece) {
      if (!piece) return yield* this.#fail('error');
      if (piece.bytes.length) {
        this.#chunks.push(piece.bytes);
        this.#loaded += piece.bytes.length;
        transfer.owesProgress = true;
        if (transfer.throttle === undefined) yield* this.#during(transfer, this.#tellProgress(transfer));
      }
      if (this.#transfer !== transfer) return;
      if (piece.isLast) yield* this.#finish();
      else transfer.supplier.ask((next) => this.#receivePiece(transfer, next));
    }

    /** @param {Transfer} transfer @returns {Generator<Step, void>} */
    *#tellProgress(transfer) {
      transfer.throttle = undefined;
      if (!transfer.owesProgress) return;
      transfer.owesProgress = false;
      yield* this.#enter(LOADING);
      yield this.#downloadEvent('progress');
      const again = () => this.#during(transfer, this.#tellProgress(transfer));
      if (this.#loaded === this.#response.length) return;
      transfer.throttle = api.queueTask('networking', 'request progress', again, LEAST_INTERVAL);
    }

    /** @param {string} type */
    #downloadEvent(type) {
      const { length } = this.#response;
      return progress(this, type, this.#loaded, this.#loaded <= length ? length : 0);
    }

    /** @returns {Generator<Step, void>} */
    *#finish() {
      const owed = this.#transfer?.owesProgress ? this.#downloadEvent('progress') : null;
      const ends = ['load', 'loadend'].map((type) => this.#downloadEvent(type));
      this.#endTransfer();
      // Deviation: Chromium is done already when it tells the last progress.
      this.#state = DONE;
      if (owed) yield owed;
      if (this.#state !== DONE) return;
      yield* this.#enter(DONE);
      yield* ends;
    }

    /** @param {string} type @returns {Generator<Step, void>} */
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
