// A `fetch` from a server of the script's own. It goes by the script's sockets, and so keeps to its clock.
// https://fetch.spec.whatwg.org/#http-redirect-fetch
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const MOST_REDIRECTS = 20;
  const REDIRECTS = [301, 302, 303, 307, 308];
  const agent = new api.HttpAgent({ keepAlive: true, scheduling: 'fifo' });
  /** @type {Record<string, string>} */
  const DECODERS = { gzip: 'createGunzip', 'x-gzip': 'createGunzip', deflate: 'createInflate' };

  /** In Node's order. @param {HostRequest} request @param {URL} url */
  function headersOf({ body, cache, headers, method, mode, referrer }, url) {
    const has = (/** @type {string} */ name) => headers.some(([given]) => given === name);
    const refused = ['expect', 'keep-alive', 'transfer-encoding', 'upgrade'].find(has);
    if (refused) throw new Error(`fetch cannot send the header ${refused}`);
    const length = body?.length ?? (/^(POST|PUT|PATCH)$/.test(method) ? 0 : undefined);
    if (headers.some(([name, value]) => name === 'content-length' && Number(value) !== (length ?? 0))) {
      throw new Error('the content-length header is not the length of the body');
    }
    const isFresh = cache === 'no-store' || cache === 'reload';
    const offers = {
      accept: '*/*',
      'accept-language': '*',
      referer: referrer !== 'about:client' && referrer,
      'sec-fetch-mode': mode,
      'user-agent': 'node',
      pragma: isFresh && 'no-cache',
      'cache-control': isFresh ? 'no-cache' : cache === 'no-cache' && 'max-age=0',
      'accept-encoding': has('range') ? 'identity' : 'gzip, deflate',
    };
    return [
      ['host', url.host],
      ...(has('connection') ? [] : [['connection', method === 'HEAD' ? 'close' : 'keep-alive']]),
      ...headers.filter(([name]) => name !== 'host' && name !== 'content-length'),
      ...Object.entries(offers).filter(([name, value]) => value && !has(name)),
      ...(length === undefined ? [] : [['content-length', `${length}`]]),
    ];
  }

  /** Gives the body as it comes, with no task of its own. @param {Loose} response @returns {Supplier} */
  function supplierOf(response) {
    const decoder = DECODERS[response.headers['content-encoding']?.toLowerCase()];
    const forgiving = { finishFlush: api.nodeZlib.constants.Z_SYNC_FLUSH };
    const body = decoder ? api.streamPipeline.pipeline(response, api.nodeZlib[decoder](forgiving), () => {}) : response;
    /** @type {(Piece | null)[]} */
    const pieces = [];
    /** @type {AnyFunction | undefined} */
    let waiting;
    const deliver = () => {
      const steps = pieces.length ? waiting : undefined;
      if (steps) waiting = undefined;
      steps?.(pieces.shift());
    };
    const add = (/** @type {Piece | null} */ piece) => {
      pieces.push(piece);
      deliver();
    };
    body.on('data', (/** @type {Bytes} */ bytes) => {
      add({ bytes: new Uint8Array(bytes), isLast: false });
      if (pieces.length > 1 && !response.complete) body.pause();
    });
    body.on('end', () => add({ bytes: new Uint8Array(), isLast: true })).on('error', () => add(null));
    return {
      ask(steps) {
        waiting = steps;
        if (pieces.length) api.queueMicrotask(deliver);
        else body.resume();
      },
      stop() {
        waiting = undefined;
        if (response.complete) body.resume();
        else response.req.destroy();
      },
    };
  }

  /** @param {HostRequest} request @param {number} status @param {URL} url @returns {HostRequest} */
  function redirected(request, status, url) {
    if (!/^https?:$/.test(url.protocol) || url.username || url.password)
      throw new Error('the redirect cannot be followed');
    const becomesGet = (status === 303 && request.method !== 'HEAD') || (status < 303 && request.method === 'POST');
    const staysHome = url.origin === new api.URL(request.url).origin;
    const isKept = (/** @type {string[]} */ [name]) =>
      !(becomesGet && name.startsWith('content-')) && (staysHome || !/^(cookie|(proxy-)?authorization)$/.test(name));
    const changes = becomesGet ? { method: 'GET', body: /** @type {undefined} */ (undefined) } : {};
    return { ...request, ...changes, url: url.href, headers: request.headers.filter(isKept) };
  }

  /** @type {Api['fetchFromOwnServer']} */
  function fetchFromOwnServer(first, steps) {
    let abandon = () => {};
    /** @param {HostRequest} request @param {number} redirects @returns {void} */
    function send(request, redirects) {
      if (!api.isOwnServer(request.url)) {
        const mark = (/** @type {Fetched} */ it) => (typeof it === 'object' ? { ...it, redirected: true } : it);
        const id = api.startFetch(request, (fetched) => steps(mark(fetched)));
        abandon = () => api.abandonFetch(id);
        return;
      }
      if (request.integrity) throw api.nodeErrors.unsupported("the option `integrity` for a script's own server");
      const url = new api.URL(request.url);
      const outgoing = new api.HttpClientRequest(url, {
        agent,
        method: request.method,
        headers: headersOf(request, url),
      });
      outgoing.on('error', (/** @type {Error} */ error) => outgoing.res || outgoing.aborted || steps(error));
      outgoing.on('response', (/** @type {Loose} */ response) => attempt(() => receive(request, response, redirects)));
      outgoing.end(request.body);
      abandon = () => outgoing.abort();
    }
    /** @param {HostRequest} request @param {Loose} response @param {number} redirects */
    function receive(request, response, redirects) {
      const { statusCode: status, statusMessage: statusText, headers, rawHeaders } = response;
      if (REDIRECTS.includes(status) && headers.location && request.redirect !== 'manual') {
        response.resume();
        if (request.redirect === 'error') throw new Error('unexpected redirect');
        if (redirects === MOST_REDIRECTS) throw new Error('redirect count exceeded');
        return send(redirected(request, status, new api.URL(headers.location, request.url)), redirects + 1);
      }
      const [url, pairs] = [request.url.split('#')[0], api.HttpOutgoingMessage._pairsOf(rawHeaders)];
      const head = { url, status, statusText, type: 'basic', headers: pairs, redirected: redirects > 0 };
      return void steps(/** @type {HostResponse} */ ({ ...head, supplier: supplierOf(response) }));
    }
    /** @param {() => void} work */
    function attempt(work) {
      try {
        work();
      } catch (error) {
        steps(/** @type {Error} */ (error));
      }
    }
    attempt(() => send(first, 0));
    return () => abandon();
  }

  return { fetchFromOwnServer };
};
