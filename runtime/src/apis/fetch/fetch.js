// https://fetch.spec.whatwg.org/#fetch-api

/** @param {Api} api */
(api) => {
  'use strict';
  const { TextDecoder, TextEncoder, guardHeaders } = api;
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
  const OPTIONS = 'body headers integrity keepalive method referrer signal'.split(' ').concat(Object.keys(CHOICES));

  /**
   * @typedef {object} Content
   * @property {Bytes} [bytes]
   * @property {StreamState} [stream]
   * @property {boolean} [isUsed]
   * @property {boolean} [isBlob]
   * @property {boolean} [isFetched]
   * @property {AbortSignal} [signal]
   */

  /** @param {unknown[]} parts */
  const join = (parts) => api.bytesOfBlob(new api.Blob(/** @type {BlobPart[]} */ (parts)));

  /** https://fetch.spec.whatwg.org/#concept-bodyinit-extract @type {Api['extractBody']} */
  function extractBody(body) {
    const kind = api.kindOf(body);
    if (kind === 'FormData') return api.encodeMultipart(api.unwrap(body, kind));
    if (api.is(body, 'Blob')) return { bytes: api.bytesOfBlob(body), type: body.type || undefined };
    if (kind === 'ArrayBuffer' || ArrayBuffer.isView(body)) return { bytes: join([body]) };
    const isQuery = Object.prototype.toString.call(body) === '[object URLSearchParams]';
    const type = isQuery ? 'application/x-www-form-urlencoded' : 'text/plain';
    return { bytes: new TextEncoder().encode(`${body}`), type: `${type};charset=UTF-8` };
  }

  /** The headers get its type, if they have none. @type {(body: unknown, headers: HeadersState) => Content} */
  function contentOf(body, headers) {
    if (body === undefined || body === null) return {};
    const stream = api.unwrap(body, 'ReadableStream');
    if (stream) return { stream };
    const { bytes, type } = extractBody(body);
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    return { bytes, isBlob: api.is(body, 'Blob') };
  }

  /**
   * Once a stream has been read, Chromium settles the body's promise in a task, and Node after four microtasks.
   * @template T @param {(value: T) => void} steps @returns {(value: T) => void}
   */
  const afterReading = (steps) => (value) => {
    const run = () => steps(value);
    if (!api.isNode()) return api.queueTask('networking', 'body read', run);
    let ready = Promise.resolve();
    for (let hops = 1; hops < 4; hops++) ready = promiseThen(ready, () => {});
    promiseThen(ready, run);
  };

  /** @template T @param {Content} content @param {(bytes: Bytes) => T} convert @returns {Promise<T>} */
  function consume(content, convert) {
    return new Promise((resolve, reject) => {
      if (content.isUsed || content.stream?.locked) throw new TypeError('body stream already read');
      content.isUsed = Boolean(content.bytes ?? content.stream);
      const finish = (/** @type {Bytes} */ bytes) => {
        try {
          content.signal?.throwIfAborted();
          resolve(convert(bytes));
        } catch (error) {
          reject(error);
        }
      };
      const finishChunks = (/** @type {unknown[]} */ chunks) => finish(join(chunks));
      const read = () => finish(content.bytes.slice());
      const queueRead = () => {
        api.queueTask('networking', 'body read', read);
      };
      // As in Chromium, a body is the further away for being a blob's, or for having been fetched.
      if (content.isBlob) api.afterRoundTrip('body read', read);
      else if (content.bytes && content.isFetched) api.queueTask('networking', 'end of a body', queueRead);
      else if (content.bytes) queueRead();
      else if (content.stream) content.stream._readAll(afterReading(finishChunks), afterReading(reject));
      else finish(new Uint8Array());
    });
  }

  /** @param {Content} content */
  function copyOf(content) {
    if (content.isUsed || content.stream?.locked) throw new TypeError('The body is already used.');
    /** @type {Content} */
    const copy = { ...content, stream: undefined };
    if (content.stream && !content.bytes) [content.stream, copy.stream] = content.stream._tee();
    return copy;
  }

  /** https://fetch.spec.whatwg.org/#body-mixin */
  class Body {
    /** @type {Content} */
    content;
    /** @type {HeadersState} */
    headers;

    get body() {
      const { content } = this;
      const take = () => {
        content.isUsed = true;
        return content.bytes.slice();
      };
      if (content.bytes) content.stream ??= api.streamOfBytes(take, !content.signal);
      return content.stream ?? null;
    }

    get bodyUsed() {
      return Boolean(this.content.isUsed);
    }

    get #type() {
      return this.headers.get('content-type') ?? '';
    }

    text() {
      return consume(this.content, (bytes) => new TextDecoder().decode(bytes));
    }

    json() {
      return consume(this.content, (bytes) => JSON.parse(new TextDecoder().decode(bytes)));
    }

    bytes() {
      return consume(this.content, (bytes) => bytes);
    }

    arrayBuffer() {
      return consume(this.content, (bytes) => bytes.buffer);
    }

    blob() {
      return consume(this.content, (bytes) => new api.Blob([bytes], { type: this.#type.split(';')[0] }));
    }

    formData() {
      return consume(this.content, (bytes) => api.wrap(api.parseFormData(this.#type, bytes)));
    }
  }
  /** @type {(keyof Body)[]} */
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

  const hasBody = (/** @type {Body} */ { content }) => Boolean(content.bytes ?? content.stream);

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
    /** @type {AbortSignal} */
    signal;

    /** https://fetch.spec.whatwg.org/#dom-request @param {unknown} input @param {RequestInit} [init] */
    constructor(input, init = undefined) {
      super();
      /** @type {Request} */
      const original = api.unwrap(input, 'Request');
      Object.assign(this, original ?? { url: parseRequestURL(input) });
      const { body = null, ...given } = parseOptions(init);
      if (Object.keys(given).length) Object.assign(this, { referrer: 'about:client', referrerPolicy: '' }, given);
      if (this.mode === 'no-cors' && !/^(GET|HEAD|POST)$/.test(this.method)) {
        throw new TypeError(`'${this.method}' is unsupported in no-cors mode.`);
      }
      if (this.cache === 'only-if-cached' && this.mode !== 'same-origin') {
        throw new TypeError("'only-if-cached' needs the mode 'same-origin'.");
      }
      const headers = 'headers' in given ? given.headers : original?.headers._pairs();
      this.headers = guardHeaders(headers, this.mode === 'no-cors' ? 'request-no-cors' : 'request');
      this.signal ??= new api.AbortController().signal;
      const takesBody = original && body === null;
      this.content = takesBody ? copyOf(original.content) : contentOf(body, this.headers);
      if (/^(GET|HEAD)$/.test(this.method) && hasBody(this)) {
        throw new TypeError('Request with GET/HEAD method cannot have body.');
      }
      if (takesBody) original.content.isUsed = hasBody(original);
    }

    clone() {
      const copy = new Request(api.wrap(this));
      this.content.isUsed = false;
      return copy;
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
      'signal',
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
      this.content = contentOf(body, this.headers);
    }

    get ok() {
      return Math.floor(this.status / 100) === 2;
    }

    clone() {
      const copy = responseOf({ ...this, headers: this.headers._pairs() }, this.headers.guard);
      copy.content = copyOf(this.content);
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
      const response = new Response(new api.Blob([JSON.stringify(data)], { type: 'application/json' }), init);
      response.content.isBlob = false;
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

  /** @param {Fetched} fetched @param {{redirect: string, signal: AbortSignal}} request */
  function answer(fetched, { redirect, signal }) {
    if (fetched === null) return responseOf({ type: 'opaque', status: 0 });
    if (typeof fetched === 'string') return failure(fetched);
    if (redirect === 'manual' && REDIRECTS.includes(fetched.status) && !api.isNode()) {
      return responseOf({ type: 'opaqueredirect', status: 0, url: fetched.url });
    }
    const response = responseOf(fetched);
    response.content = { bytes: fetched.body, signal, isFetched: true };
    return response;
  }

  /** @param {Request | string} input @param {RequestInit} [init] */
  function fetch(input, init) {
    return new Promise((resolve, reject) => {
      const request = new Request(input, init);
      const { bytes, stream } = request.content;
      if (stream && !bytes) throw new TypeError('jsloop cannot send a body that is a stream.');
      if (request.keepalive && bytes?.length > LARGEST_KEEPALIVE_BODY && !api.isNode()) {
        throw new TypeError(`A keepalive request cannot send more than ${LARGEST_KEEPALIVE_BODY} bytes.`);
      }
      request.signal.throwIfAborted();
      const id = api.startFetch({ ...request, headers: request.headers._pairs(), body: bytes }, (fetched) => {
        forget();
        const outcome = answer(fetched, request);
        if (outcome instanceof Response) resolve(api.wrap(outcome));
        else reject(outcome);
      });
      const forget = api.whenAborted(request.signal, () => {
        api.abandonFetch(id);
        reject(request.signal.reason);
      });
    });
  }

  return { Request, Response, extractBody, fetch };
};
