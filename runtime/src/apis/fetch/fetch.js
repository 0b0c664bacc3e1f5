// https://fetch.spec.whatwg.org/#fetch-api

/** @param {Api} api */
(api) => {
  'use strict';
  const { guardHeaders } = api;
  const { Body, contentOf, contentOfResponse } = api.bodies;
  const REDIRECTS = [301, 302, 303, 307, 308];
  const LARGEST_KEEPALIVE_BODY = 65536;
  /** The options of a request that are one of a few words.  */
  const CHOICES = {
    cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
    credentials: ['same-origin', 'omit', 'include'],
    duplex: ['half'],
    mode: ['cors', 'no-cors', 'same-origin'],
    priority: ['auto', 'high', 'low'],
    redirect: ['follow', 'error', 'manual'],
    referrerPolicy: [
      '',
      'no-referrer',
      'no-referrer-when-downgrade',
      'same-origin',
      'origin',
      'strict-origin',
      'origin-when-cross-origin',
      'strict-origin-when-cross-origin',
      'unsafe-url',
    ],
  };
  /** In place of a request's input, it says that the caller will fill in the request. */
  const CLONING = {};
  const OPTIONS = 'body headers integrity keepalive method referrer signal'.split(' ').concat(Object.keys(CHOICES));

  /** @type {(keyof BodyState)[]} */
  const READERS = ['text', 'json', 'bytes', 'arrayBuffer', 'blob', 'formData'];

  /** @param {unknown} address */
  function isAbsolute(address) {
    try {
      return Boolean(new api.URL(`${address}`));
    } catch {
      return false;
    }
  }

  /** Node has no page for a URL to be relative to. @param {unknown} address */
  function parseURL(address) {
    const url = api.isNode() && !isAbsolute(address) ? null : api.resolveURL(address);
    if (!url) throw new TypeError(`Failed to parse URL from ${api.printableURL(address)}`);
    return url;
  }

  /** @param {unknown} address */
  function parseRequestURL(address) {
    const url = parseURL(address);
    const name = api.printableURL(url);
    if (name !== url) throw new TypeError(`A request cannot be made from a URL that includes credentials: ${name}`);
    return url;
  }

  /** @param {string} method */
  function parseMethod(method) {
    if (/^(connect|trac[ek])$|[^\w!#$%&'*+.^`|~-]|^$/i.test(method)) {
      throw new TypeError(`'${method}' is not a method that a page may use.`);
    }
    return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
  }

  /** @param {string} name @param {unknown} value */
  function parseOption(name, value) {
    if (name === 'keepalive') return Boolean(value);
    if (name === 'signal' && value !== null && !api.is(value, 'AbortSignal')) {
      throw new TypeError("The signal is not of type 'AbortSignal'.");
    }
    if (['body', 'headers', 'signal'].includes(name)) return value;
    const [text, words] = [`${value}`, /** @type {Record<string, string[]>} */ (CHOICES)[name]];
    if (words && !words.includes(text)) throw new TypeError(`'${text}' is not a valid value for ${name}.`);
    if (name === 'referrer') return text && parseURL(text);
    return name === 'method' ? parseMethod(text) : text;
  }

  /** The options that are given, which may be inherited ones. @param {any} init */
  function parseOptions(init) {
    /** @type {Record<string, any>} */
    const given = {};
    if (init === undefined || init === null) return given;
    if (Object(init) !== init) throw new TypeError("A request's options must be an object.");
    for (const name of OPTIONS) {
      const value = init[name];
      if (value !== undefined) given[name] = parseOption(name, value);
    }
    return given;
  }

  /** Node's signal follows by a listener, and so aborts among the source's listeners. @param {AbortSignal} source */
  function follow(source) {
    if (!api.isNode() || api.abortReason(source) !== undefined) return api.newSignal(source);
    const signal = api.newSignal();
    api.addEventListener.call(source, 'abort', () => api.signalAbort(signal, api.abortReason(source)), { once: true });
    return signal;
  }

  class Request extends Body {
    url = '';
    method = 'GET';
    destination = '';
    mode = 'cors';
    credentials = 'same-origin';
    cache = 'default';
    redirect = 'follow';
    referrer = 'about:client';
    referrerPolicy = '';
    integrity = '';
    keepalive = false;
    duplex = 'half';
    /** @type {object | undefined} */
    blobEntry;
    /** Its own signal, if that follows another. @type {AbortSignal | undefined} */
    follower;
    /** Otherwise it has one that never aborts, which is made when the page asks. @type {AbortSignal | undefined} */
    #idleSignal;

    /** https://fetch.spec.whatwg.org/#dom-request @param {unknown} input @param {RequestInit} [init] */
    constructor(input, init = undefined) {
      super();
      if (input === CLONING) return;
      /** @type {Request} */
      const original = api.unwrap(input, 'Request');
      Object.assign(this, original ?? { url: parseRequestURL(input) });
      if (!original) this.blobEntry = api.resolveBlob(this.url);
      const { body = null, signal = original?.follower, ...given } = parseOptions(init);
      if (Object.keys(given).length) Object.assign(this, { referrer: 'about:client', referrerPolicy: '' }, given);
      if (this.mode === 'no-cors' && !/^(GET|HEAD|POST)$/.test(this.method)) {
        throw new TypeError(`'${this.method}' is unsupported in no-cors mode.`);
      }
      if (this.cache === 'only-if-cached' && this.mode !== 'same-origin') {
        throw new TypeError("'only-if-cached' needs the mode 'same-origin'.");
      }
      const headers = 'headers' in given ? given.headers : original?.headers._pairs();
      this.headers = guardHeaders(headers, this.mode === 'no-cors' ? 'request-no-cors' : 'request');
      this.follower = signal ? follow(signal) : undefined;
      this.#takeBody(body, original, 'duplex' in given);
    }

    get signal() {
      return this.follower ?? (this.#idleSignal ??= api.newSignal());
    }

    clone() {
      const content = this._cloneContent();
      const copy = Object.assign(new Request(CLONING), this, { content });
      copy.headers = guardHeaders(this.headers._pairs(), this.headers.guard);
      copy.follower = this.follower && follow(this.follower);
      return copy;
    }

    /** @param {unknown} body @param {Request | undefined} original @param {boolean} isDuplex */
    #takeBody(body, original, isDuplex) {
      const refusal = (/** @type {string} */ problem) => new TypeError(`Failed to construct 'Request': ${problem}`);
      const inherited = original?.content ?? null;
      if (/^(GET|HEAD)$/.test(this.method) && (body ?? inherited) !== null) {
        throw new TypeError('Request with GET/HEAD method cannot have body.');
      }
      const given = contentOf(body, this.headers, 'Request');
      if (given?.isFromStream && this.keepalive) throw refusal('Keepalive request cannot have a ReadableStream body.');
      if (given?.isFromStream && !isDuplex) {
        throw refusal('The `duplex` member must be specified for a request with a streaming body');
      }
      if ((given ?? inherited)?.isFromStream && this.mode === 'no-cors') {
        throw refusal('If request is made from ReadableStream, mode should be "same-origin" or "cors"');
      }
      if (!given && inherited?.isUnusable) {
        throw refusal('Cannot construct a Request with a Request object that has already been used.');
      }
      this.content = given ?? inherited?.move() ?? null;
    }
  }
  api.define(Request, {
    isConstructible: true,
    readonly: [
      'url',
      'method',
      'headers',
      'destination',
      'mode',
      'credentials',
      'cache',
      'redirect',
      'referrer',
      'referrerPolicy',
      'integrity',
      'keepalive',
      'duplex',
    ],
    promises: READERS,
  });

  /** @param {Partial<Omit<HostResponse, 'body'>>} head @param {HeadersGuard} [guard] */
  function responseOf({ type = 'default', url = '', redirected = false, status, statusText = '', headers }, guard) {
    const head = { type, url, redirected, status, statusText, headers: guardHeaders(headers, guard ?? 'immutable') };
    return Object.assign(new Response(), head);
  }

  class Response extends Body {
    type = 'default';
    url = '';
    redirected = false;

    /** @param {unknown} [body] @param {ResponseInit} [init] */
    constructor(body = null, { status = 200, statusText = '', headers } = {}) {
      super();
      if (!(status >= 200 && status <= 599)) {
        throw new RangeError(`The status ${status} is outside the range [200, 599].`);
      }
      if (body !== null && [204, 205, 304].includes(status)) {
        throw new TypeError('Response with null body status cannot have body');
      }
      this.status = status;
      this.statusText = statusText;
      this.headers = guardHeaders(headers, 'response');
      this.content = contentOf(body, this.headers, 'Response');
    }

    get ok() {
      return Math.floor(this.status / 100) === 2;
    }

    clone() {
      const copy = responseOf({ ...this, headers: this.headers._pairs() }, this.headers.guard);
      copy.content = this._cloneContent();
      return copy;
    }

    static error() {
      return responseOf({ type: 'error', status: 0 });
    }

    /** @param {string} url */
    static redirect(url, status = 302) {
      if (!REDIRECTS.includes(status)) throw new RangeError(`${status} is not the status of a redirect.`);
      return responseOf({ status, headers: [['location', parseURL(url)]] });
    }

    /** @param {unknown} data @param {ResponseInit} [init] */
    static json(data, init = undefined) {
      const text = JSON.stringify(data);
      if (text === undefined) throw new TypeError('The data is not JSON serializable');
      const hasType = guardHeaders(init?.headers, 'response').has('content-type');
      const response = new Response(text, init);
      if (!hasType) response.headers.set('content-type', 'application/json');
      return response;
    }
  }
  api.define(Response, {
    isConstructible: true,
    readonly: ['type', 'url', 'redirected', 'status', 'statusText', 'headers'],
    promises: READERS,
  });

  /** @param {string} reason */
  function failure(reason) {
    if (!api.isNode()) return new TypeError('Failed to fetch');
    const code = reason.startsWith('the connection was refused') ? { code: 'ECONNREFUSED' } : {};
    return new TypeError('fetch failed', { cause: Object.assign(new Error(reason), code) });
  }

  /** @param {Fetched | Error} fetched @param {Request} request */
  function answer(fetched, { redirect, follower }) {
    if (fetched instanceof Error) return new TypeError('fetch failed', { cause: fetched });
    if (fetched === null) return responseOf({ type: 'opaque', status: 0 });
    if (typeof fetched === 'string') return failure(fetched);
    if (redirect === 'manual' && REDIRECTS.includes(fetched.status) && !api.isNode()) {
      return responseOf({ type: 'opaqueredirect', status: 0, url: fetched.url });
    }
    const response = responseOf(fetched);
    response.content = contentOfResponse(fetched, follower);
    return response;
  }

  /** @param {Request} request @param {(response: unknown) => void} resolve @param {(error: unknown) => void} reject */
  function send(request, resolve, reject) {
    const { content, follower } = request;
    /** @type {(() => void) | undefined} */
    let abandon;
    let isAborted = false;
    const abort = () => {
      isAborted = true;
      abandon?.();
      reject(api.abortReason(follower));
    };
    const forget = follower && api.whenAborted(follower, abort);
    if (follower && !forget) return abort();

    /** @param {Response | Error} outcome */
    function settle(outcome) {
      forget?.();
      if (outcome instanceof Response) resolve(api.wrap(outcome));
      else reject(outcome);
    }
    /** @param {Bytes | undefined} body */
    function start(body) {
      if (isAborted) return;
      const given = { ...request, headers: request.headers._pairs(!api.isNode()), body };
      const steps = (/** @type {Fetched | Error} */ fetched) => settle(answer(fetched, request));
      if (api.isNode() && api.isOwnServer(request.url)) abandon = api.fetchFromOwnServer(given, steps);
      else abandon = api.abandonFetch.bind(null, api.startFetch(given, steps));
    }

    if (!content?.isFromStream) return start(content?.bytes);
    if (!api.isNode() && request.url.startsWith('http:')) {
      // Chromium streams a request's body only over HTTP/2 and later, which need TLS.
      return api.afterRoundTrip('request failure', () => settle(failure('')));
    }
    content.readAll(start, (error) => settle(failure(error instanceof Error ? error.message : 'its body failed')));
  }

  /** @param {Request | string} input @param {RequestInit} [init] */
  function fetch(input, init) {
    return new Promise((resolve, reject) => {
      const request = new Request(input, init);
      if (request.keepalive && request.content?.bytes?.length > LARGEST_KEEPALIVE_BODY && !api.isNode()) {
        throw new TypeError(`A keepalive request cannot send more than ${LARGEST_KEEPALIVE_BODY} bytes.`);
      }
      send(request, resolve, reject);
    });
  }

  return { Request, Response, fetch };
};
