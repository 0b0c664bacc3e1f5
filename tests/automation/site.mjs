// A server for the clients' tests. `/page?MARKUP` is that page, and `/echo` tells what it was sent.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const ROUTES = {
  '/page': ({ response, query }) => response.setHeader('content-type', 'text/html; charset=utf-8').end(`<!doctype html><link rel=icon href=data:,>${query}`),
  '/script': ({ response, query }) => response.setHeader('content-type', 'text/javascript').end(query),
  '/text': ({ response, query }) => response.setHeader('content-type', 'text/plain').end(query),
  '/echo': async ({ request, response }) => {
    const { method, headers } = request;
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ method, headers, body: await text(request) }));
  },
  '/redirect': ({ response, query }) => response.writeHead(302, { location: query }).end(),
  '/cookie': ({ response, query }) => response.setHeader('set-cookie', query.split('&')).end('set'),
  '/status': ({ response, query }) => response.writeHead(Number(query), { 'content-type': 'text/html' }).end(query === '204' ? '' : 'said'),
  '/slow': async ({ response, query }) => response.end(await sleep(Number(query), 'late')),
  '/twice': ({ response }) => response.setHeader('content-type', 'text/html').setHeader('twice', ['a', 'b']).end('four'),
  '/never': () => {},
  '/pieces': async ({ response }) => {
    response.setHeader('content-type', 'text/plain').setHeader('x-content-type-options', 'nosniff').write('one ');
    response.end(await sleep(100, 'two'));
  },
  '/strict': ({ response }) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "script-src 'none'" }).end('<script>ran = true</script>'),
  '/private': ({ request, response }) =>
    request.headers.authorization === `Basic ${btoa('ann:secret')}`
      ? response.setHeader('content-type', 'text/html').end('welcome')
      : response.writeHead(401, { 'www-authenticate': 'Basic realm="x"', 'content-type': 'text/html' }).end('no'),
};

export async function serveSite() {
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(request.url, 'http://site');
    const route = ROUTES[pathname] ?? (() => response.writeHead(404, { 'content-type': 'text/plain' }).end('missing'));
    route({ request, response, query: decodeURIComponent(search.slice(1)) });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const at = (path, query) => `${origin}${path}?${encodeURIComponent(query).replaceAll("'", '%27')}`;
  return {
    origin,
    /** The same server, as another site. */
    other: origin.replace('127.0.0.1', 'localhost'),
    at,
    page: (markup) => at('/page', markup),
    close: () => server.close().closeAllConnections(),
  };
}
