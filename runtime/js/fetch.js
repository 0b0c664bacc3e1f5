// https://fetch.spec.whatwg.org/#fetch-api

/** @param {Api} api */
(api) => {
  'use strict';
  const { Headers, TextDecoder, TextEncoder } = api;
  /** @typedef {{bytes?: Bytes, stream?: ReadableStream, isUsed?: boolean, isBlob?: boolean, isFetched?: boolean, signal?: AbortSignal}} BodyState */
  /** @type {WeakMap<object, BodyState>} */
  const bodies = new WeakMap();
  const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice(8, -1);

  /** https://fetch.spec.whatwg.org/#concept-bodyinit-extract @param {any} body @returns {{bytes: Bytes, type?: string}} */
  function extractBody(body) {
    const tag = tagOf(body);
    if (tag === 'FormData') return api.encodeMultipart(body);
    if (tag === 'Blob' || tag === 'File') return { bytes: api.bytesOfBlob(body), type: body.type || undefined };
    if (tag === 'ArrayBuffer' || ArrayBuffer.isView(body)) return { bytes: api.bytesOfBlob(new api.Blob([/** @type {BlobPart} */ (body)])) };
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
      else if (body.bytes && body.isFetched) api.queueTask('networking', 'end of a body', () => { api.queueTask('networking', 'body read', read); });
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
      Object.defineProperty(Kind.prototype, name, { get() { return fieldsOf(this)[name] }, enumerable: true, configurable: true });
    }
  }

  class Body {
    get #headers() {
      return /** @type {Headers} */ (/** @type {any} */ (this).headers);
    }

    get body() {
      const body = bodies.get(this);
      return (body.stream ??= body.bytes && api.streamOfBytes(() => ((body.isUsed = true), body.bytes.slice()), !body.signal)) ?? null;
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
      return consume(this, (bytes) => new api.Blob([bytes], { type: this.#headers.get('content-type')?.split(';')[0] }));
    }

    formData() {
      return consume(this, (bytes) => api.parseFormData(this.#headers.get('content-type') ?? '', bytes));
    }
  }

  /** @type {WeakMap<object, any>} */
  const fields = new WeakMap();

  class Request extends Body {
    /** @param {Request | string} input @param {RequestInit} [init] */
    constructor(input, init) {
      super();
      const original = input instanceof Request ? fields.get(input) : { url: api.resolveURL(input) };
      if (!original.url) throw new TypeError(`Failed to parse URL from ${input}`);
      const usual = { method: 'GET', mode: 'cors', redirect: 'follow', credentials: 'same-origin', cache: 'default', keepalive: false, integrity: '', referrer: 'about:client', referrerPolicy: '' };
      const given = Object.entries(init ?? {}).filter(([name, value]) => value !== undefined && name !== 'url');
      const it = { ...usual, ...original, ...Object.fromEntries(given) };
      it.method = /^(delete|get|head|options|post|put)$/i.test(it.method) ? it.method.toUpperCase() : `${it.method}`;
      if (/^(connect|trac[ek])$|[^\w!#$%&'*+.^`|~-]|^$/i.test(it.method)) throw new TypeError(`'${it.method}' is not a method that a page may use.`);
      if (it.mode === 'no-cors' && !/^(GET|HEAD|POST)$/.test(it.method)) throw new TypeError(`'${it.method}' is unsupported in no-cors mode.`);
      const maySend = (/** @type {string} */ name, /** @type {string} */ value) =>
        it.mode === 'no-cors'
          ? /^(accept|accept-language|content-language)$/.test(name) || (name === 'content-type' && /^(text\/plain|multipart\/form-data|application\/x-www-form-urlencoded)\b/.test(value))
          : !api.isForbiddenHeader(name);
      it.headers = new Headers([...new Headers(it.headers)].filter(([name, value]) => maySend(name, value)));
      it.signal ??= new api.AbortController().signal;
      fields.set(this, it);
      if (input instanceof Request && (init?.body ?? null) === null) copyBody(input, this);
      else setBody(this, init?.body, it.headers);
      if (/^(GET|HEAD)$/.test(it.method) && (bodies.get(this).bytes ?? bodies.get(this).stream)) throw new TypeError('Request with GET/HEAD method cannot have body.');
    }

    clone() {
      return new Request(this);
    }
  }
  addGetters(Request, 'url method headers mode redirect credentials cache keepalive integrity referrer referrerPolicy signal', (it) => fields.get(it));

  /** @param {object} given */
  function responseOf(given) {
    const response = new Response();
    Object.assign(fields.get(response), given);
    return response;
  }

  class Response extends Body {
    /** @param {unknown} [body] @param {ResponseInit} [init] */
    constructor(body = null, { status = 200, statusText = '', headers } = {}) {
      super();
      if (!(status >= 200 && status <= 599)) throw new RangeError(`The status ${status} is outside the range [200, 599].`);
      if (body !== null && [204, 205, 304].includes(status)) throw new TypeError('Response with null body status cannot have body');
      fields.set(this, { type: 'default', url: '', redirected: false, status, statusText, headers: new Headers(headers) });
      setBody(this, body, fields.get(this).headers);
    }

    get ok() {
      return Math.floor(fields.get(this).status / 100) === 2;
    }

    clone() {
      const copy = responseOf({ ...fields.get(this), headers: new Headers(fields.get(this).headers) });
      copyBody(this, copy);
      return copy;
    }

    static error() {
      return responseOf({ type: 'error', status: 0 });
    }

    /** @param {string} url */
    static redirect(url, status = 302) {
      if (![301, 302, 303, 307, 308].includes(status)) throw new RangeError(`${status} is not the status of a redirect.`);
      if (!api.resolveURL(url)) throw new TypeError(`Failed to parse URL from ${url}`);
      return new Response(null, { status, headers: { location: api.resolveURL(url) } });
    }

    /** @param {unknown} data @param {ResponseInit} [init] */
    static json(data, init) {
      const response = new Response(new api.Blob([JSON.stringify(data)], { type: 'application/json' }), init);
      bodies.get(response).isBlob = false;
      return response;
    }
  }
  addGetters(Response, 'type url redirected status statusText headers', (it) => fields.get(it));

  /** @param {Fetched} fetched @param {{url: string, redirect: string, signal: AbortSignal}} request */
  function answer(fetched, { url, redirect, signal }) {
    if (fetched === null) return responseOf({ type: 'opaque', status: 0 });
    const isRedirect = typeof fetched !== 'string' && [301, 302, 303, 307, 308].includes(fetched.status) && redirect !== 'follow';
    if (typeof fetched === 'string' || (isRedirect && redirect === 'error')) return new TypeError('Failed to fetch');
    if (isRedirect) return responseOf({ type: 'opaqueredirect', status: 0, url });
    const response = responseOf({ ...fetched, headers: new Headers(/** @type {[string, string][]} */ (fetched.headers)), redirected: fetched.url !== url.split('#')[0] });
    bodies.set(response, { bytes: fetched.body, signal, isFetched: true });
    return response;
  }

  /** @param {Request | string} input @param {RequestInit} [init] */
  function fetch(input, init) {
    return new Promise((resolve, reject) => {
      const request = new Request(input, init);
      const [it, { bytes, stream }] = [fields.get(request), bodies.get(request)];
      if (stream && !bytes) throw new TypeError('jsloop cannot send a body that is a stream.');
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
