import { OWN, OTHER, url, redirect, log, seen, get, attempt } from './helpers.mjs';
const NAMES =
  'accept accept-language accept-encoding cookie origin referer sec-fetch-dest sec-fetch-mode sec-fetch-site user-agent';
async function show(title, address, init, names) {
  log(title, await get(address, init), await seen(address, names));
}
const response = await fetch(url(OWN, '200 Fine\nSet-Cookie: a=1\nSet-Cookie: b=2\nX-Any: 3'));
log(
  response.type,
  response.statusText,
  JSON.stringify(response.headers.getSetCookie()),
  response.headers.get('x-any'),
);
await show('get', url(OWN), { credentials: 'include' }, NAMES);
await show('no preflight', url(OWN), { method: 'DELETE', headers: { token: 1 } }, 'origin token');
const headers = {
  cookie: 'a=1',
  origin: 'http://a.invalid',
  referer: 'http://a.invalid/b',
  'user-agent': 'mine',
  'accept-encoding': 'identity',
  'sec-x': 1,
  via: 1,
};
await show('any header', url(OWN), { headers }, Object.keys(headers).join(' '));
await show('no-cors', url(OWN, '200 OK', 'text'), { mode: 'no-cors', headers: { a: 1 } }, 'a');
await show('same-origin', url(OWN, '200 OK', 'text'), { mode: 'same-origin' });
await show('referrer', url(OWN), { referrer: 'http://a.invalid/b', referrerPolicy: 'unsafe-url' }, 'referer');
for (const [name, value] of [
  ['content-length', 4],
  ['content-length', 9],
  ['transfer-encoding', 'chunked'],
  ['connection', 'close'],
  ['upgrade', 'a'],
  ['expect', '100-continue'],
  ['keep-alive', 'a'],
]) {
  log(name, await get(url(OWN), { method: 'POST', body: 'text', headers: { [name]: value } }));
}
const host = url(OWN);
await get(host, { headers: { host: 'a.invalid' } });
log('host', (await seen(host, 'host')).includes('a.invalid'));
const manual = await fetch(redirect(OWN, '/there'), { redirect: 'manual' });
log(
  manual.type,
  manual.status,
  manual.headers.get('location'),
  await get(redirect(OWN, '/there'), { redirect: 'error' }),
);
for (const origin of [OWN, OTHER]) {
  const target = url(origin);
  await fetch(redirect(OWN, target), { headers: { authorization: 'a', cookie: 'b', 'proxy-authorization': 'c' } });
  log('redirect', origin, await seen(target, 'authorization cookie proxy-authorization'));
}
for (const address of ['/relative', import.meta.url, OWN.replace('//', '//a:b@')]) log(await get(address));
log(await fetch(redirect(OWN, 'data:,a')).catch((error) => `${error.message}, ${error.cause instanceof Error}`));
log(await attempt(() => new Response(null, { headers: { 'set-cookie': 'a=1' } }).headers.get('set-cookie')));
console.log('done');
