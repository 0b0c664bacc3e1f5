// https://fetch.spec.whatwg.org/#fetch-api

/** @param {Api} api */
(api) => {
  'use strict';
  const { TextDecoder, TextEncoder, guardHeaders } = api;
  const REDIRECTS = [301, 302, 303, 307, 308];
  const LARGEST_KEEPALIVE_BODY = 65536;
  /** The options of a request that are one of a few words. The first is the usual one. */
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
  const NO_REFERRER_GIVEN = { referrer: 'about:client', referrerPolicy: '' };
  const USUAL = {
    ...Object.fromEntries(Object.entries(CHOICES).map(([name, words]) => [name, words[0]])),
    ...NO_REFERRER_GIVEN,
    destination: '',
    integrity: '',
    keepalive: false,
    method: 'GET',
  };
  /** @typedef {{bytes?: Bytes, stream?: ReadableStream, isUsed?: boolean, isBlob?: boolean, isFetched?: boolean, signal?: AbortSignal}} BodyState */
  /** @type {WeakMap<object, BodyState>} */
  const bodies = new WeakMap();
  const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice(8, -1);

  /** https://fetch.spec.whatwg.org/#concept-bodyinit-extract @param {any} body @returns {{bytes: Bytes, type?: string}} */
  function extractBody(body) {
    const tag = tagOf(body);
    if (tag === 'FormData') return api.encodeMultipart(body);
    if (tag === 'Blob' || tag === 'File') return { bytes: api.bytesOfBlob(body), type: body.type || undefined };
    if (tag === 'ArrayBuffer' || ArrayBuffer.isView(body))
      return { bytes: api.bytesOfBlob(new api.Blob([/** @type {BlobPart} */ (body)])) };
    const type = tag === 'URLSearchParams' ? 'application/x-www-form-urlencoded' : 'text/plain';
    return { bytes: new TextEncoder().encode(`${body}`), type: `${type};charset=UTF-8` };
  }

  /** @param {object} owner @param {any} body @param {Headers} headers */
  function setBody(owner, body, headers) {
    if (body === undefined || body === null) return bodies.set(owner, {});
    if (tagOf(body) === 'ReadableStream') return bodies.set(owner, { stream: body });
    const { bytes, type } = extractBody(body);
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    return bodies.set(owner, { bytes, isBlob: ['Blob', 'File'].includes(tagOf(body)) });
  }

  /** @param {ReadableStream} stream */
  async function drain(stream) {
    return api.bytesOfBlob(new api.Blob(await Array.fromAsync(/** @type {any} */ (stream))));
  }

  /** @template T @param {object} owner @param {(bytes: Bytes) => T} convert @returns {Promise<T>} */
  function consume(owner, convert) {
    return new Promise((resolve, reject) => {
      const body = bodies.get(owner);
      if (body.isUsed || body.stream?.locked) throw new TypeError('body stream already read');
      body.isUsed = Boolean(body.bytes ?? body.stream);
      const finish = (/** @type {Bytes} */ bytes) => {
        try {
          body.signal?.throwIfAborted();
          resolve(convert(bytes));
        } catch (error) {
          reject(error);
        }
      };
      const read = () => finish(body.bytes.slice());
      // As in Chromium, a body is the further away for being a blob's, or for having been fetched.
      if (body.isBlob) api.afterRoundTrip('body read', read);
      else if (body.bytes && body.isFetched)
        api.queueTask('networking', 'end of a body', () => {
          api.queueTask('networking', 'body read', read);
        });
      else if (body.bytes) api.queueTask('networking', 'body read', read);
      else if (body.stream) drain(body.stream).then(finish, reject);
      else finish(new Uint8Array());
    });
  }

  /** @param {object} from @param {object} to */
  function copyBody(from, to) {
    const body = bodies.get(from);
    if (body.isUsed || body.stream?.locked) throw new TypeError('The body is already used.');
    const copy = { ...body, stream: /** @type {ReadableStream} */ (undefined) };
    if (body.stream && !body.bytes) [body.stream, copy.stream] = body.stream.tee();
    bodies.set(to, copy);
  }

  /** Gives a class a getter for each of the fields that `fieldsOf` returns. @type {(Kind: Function, names: string, fieldsOf: (it: any) => any) => void} */
  function addGetters(Kind, names, fieldsOf) {
    for (const name of names.split(' ')) {
      Object.defineProperty(Kind.prototype, name, {
        get() {
          return fieldsOf(this)[name];
        },
        enumerable: true,
        configurable: true,
      });
    }
  }

  class Body {
    get #headers() {
      return /** @type {Headers} */ (/** @type {any} */ (this).headers);
    }

    get body() {
      const body = bodies.get(this);
      return (
        (body.stream ??=
          body.bytes && api.streamOfBytes(() => ((body.isUsed = true), body.bytes.slice()), !body.signal)) ?? null
      );
    }

    get bodyUsed() {
      return Boolean(bodies.get(this).isUsed);
    }

    text() {
      return consume(this, (bytes) => new TextDecoder().decode(bytes));
    }

    json() {
      return consume(this, (bytes) => JSON.parse(new TextDecoder().decode(bytes)));
    }

    bytes() {
      return consume(this, (bytes) => bytes);
    }

    arrayBuffer() {
      return consume(this, (bytes) => bytes.buffer);
    }

    blob() {
      return consume(
        this,
        (bytes) => new api.Blob([bytes], { type: this.#headers.get('content-type')?.split(';')[0] }),
      );
    }

    formData() {
      return consume(this, (bytes) => api.parseFormData(this.#headers.get('content-type') ?? '', bytes));
    }
  }

  /** @type {WeakMap<object, any>} */
  const fields = new WeakMap();

  /** Node has no page for a URL to be relative to. @param {unknown} address */
  function parseURL(address) {
    const url = api.isNode() && !api.URL.canParse(`${address}`) ? null : api.resolveURL(address);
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
    if (name === 'signal' && value !== null && !api.isSignal(value)) {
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

  /** @param {Request} request */
  function hasBody(request) {
    return Boolean(bodies.get(request).bytes ?? bodies.get(request).stream);
  }

  class Request extends Body {
    /** https://fetch.spec.whatwg.org/#dom-request @param {Request | string} input @param {RequestInit} [init] */
    constructor(input, init) {
      super();
      const original = input instanceof Request ? fields.get(input) : { url: parseRequestURL(input) };
      const { body = null, ...given } = parseOptions(init);
      const it = { ...USUAL, ...original, ...(Object.keys(given).length ? NO_REFERRER_GIVEN : {}), ...given };
      if (it.mode === 'no-cors' && !/^(GET|HEAD|POST)$/.test(it.method)) {
        throw new TypeError(`'${it.method}' is unsupported in no-cors mode.`);
      }
      if (it.cache === 'only-if-cached' && it.mode !== 'same-origin') {
        throw new TypeError("'only-if-cached' needs the mode 'same-origin'.");
      }
      it.headers = guardHeaders(it.headers, it.mode === 'no-cors' ? 'request-no-cors' : 'request');
      it.signal ??= new api.AbortController().signal;
      fields.set(this, it);
      const takesBody = input instanceof Request && body === null;
      if (takesBody) copyBody(input, this);
      else setBody(this, body, it.headers);
      if (/^(GET|HEAD)$/.test(it.method) && hasBody(this)) {
        throw new TypeError('Request with GET/HEAD method cannot have body.');
      }
      if (takesBody) bodies.get(input).isUsed = hasBody(input);
    }

    clone() {
      const copy = new Request(this);
      bodies.get(this).isUsed = false;
      return copy;
    }
  }
  addGetters(Request, 'url method headers signal destination mode redirect credentials', (it) => fields.get(it));
  addGetters(Request, 'cache duplex keepalive integrity referrer referrerPolicy', (it) => fields.get(it));

  /** @param {Record<string, unknown>} given @param {Headers} [headers] */
  function responseOf(given, headers = guardHeaders(given.headers, 'immutable')) {
    const response = new Response();
    Object.assign(fields.get(response), given, { headers });
    return response;
  }

  class Response extends Body {
    /** @param {unknown} [body] @param {ResponseInit} [init] */
    constructor(body = null, { status = 200, statusText = '', headers } = {}) {
      super();
      if (!(status >= 200 && status <= 599))
        throw new RangeError(`The status ${status} is outside the range [200, 599].`);
      if (body !== null && [204, 205, 304].includes(status))
        throw new TypeError('Response with null body status cannot have body');
      const usual = { type: 'default', url: '', redirected: false };
      fields.set(this, { ...usual, status, statusText, headers: guardHeaders(headers, 'response') });
      setBody(this, body, fields.get(this).headers);
    }

    get ok() {
      return Math.floor(fields.get(this).status / 100) === 2;
    }

    clone() {
      const copy = responseOf(fields.get(this), guardHeaders(fields.get(this).headers));
      copyBody(this, copy);
      return copy;
    }

    static error() {
      return responseOf({ type: 'error', status: 0 });
    }

    /** @param {string} url */
    static redirect(url, status = 302) {
      if (!REDIRECTS.includes(status)) throw new RangeError(`${status} is not the status of a redirect.`);
      return responseOf({ status, headers: { location: parseURL(url) } });
    }

    /** @param {unknown} data @param {ResponseInit} [init] */
    static json(data, init) {
      const response = new Response(new api.Blob([JSON.stringify(data)], { type: 'application/json' }), init);
      bodies.get(response).isBlob = false;
      return response;
    }
  }
  addGetters(Response, 'type url redirected status statusText headers', (it) => fields.get(it));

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
    const response = responseOf({ ...fetched });
    bodies.set(response, { bytes: fetched.body, signal, isFetched: true });
    return response;
  }

  /** @param {Request | string} input @param {RequestInit} [init] */
  function fetch(input, init) {
    return new Promise((resolve, reject) => {
      const request = new Request(input, init);
      const [it, { bytes, stream }] = [fields.get(request), bodies.get(request)];
      if (stream && !bytes) throw new TypeError('jsloop cannot send a body that is a stream.');
      if (it.keepalive && bytes?.length > LARGEST_KEEPALIVE_BODY && !api.isNode()) {
        throw new TypeError(`A keepalive request cannot send more than ${LARGEST_KEEPALIVE_BODY} bytes.`);
      }
      it.signal.throwIfAborted();
      const id = api.startFetch({ ...it, headers: [...it.headers], body: bytes }, (fetched) => {
        forget();
        const outcome = answer(fetched, it);
        (outcome instanceof Response ? resolve : reject)(outcome);
      });
      const forget = api.whenAborted(it.signal, () => {
        api.abandonFetch(id);
        reject(it.signal.reason);
      });
    });
  }

  return { Request, Response, extractBody, fetch };
};
