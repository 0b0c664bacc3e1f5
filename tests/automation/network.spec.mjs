import { expect, test } from './fixtures.mjs';

const echo = (page, options) => page.evaluate((options) => fetch('/echo', options).then((response) => response.json()), options);

test('requests and responses are followed', async ({ page, site, open }) => {
  await open('');
  const events = [];
  for (const name of ['request', 'response', 'requestfinished', 'requestfailed']) page.on(name, () => events.push(name));
  const [response] = await Promise.all([page.waitForResponse('**/echo'), echo(page, { method: 'PUT', body: '{"a":1}', headers: { 'x-own': 'é' } })]);
  const request = response.request();
  expect([request.method(), request.resourceType(), request.postDataJSON(), request.frame()]).toEqual(['PUT', 'fetch', { a: 1 }, page.mainFrame()]);
  expect([response.statusText(), response.headers()['content-type'], (await response.json()).body]).toEqual(['OK', 'application/json', '{"a":1}']);
  expect(events).toEqual(['request', 'response', 'requestfinished']);
  const [pieces] = await Promise.all([page.waitForResponse('**/pieces'), page.evaluate(() => fetch('/pieces').then((it) => it.text()))]);
  expect(await pieces.text()).toBe('one two');
  const [cookies] = await Promise.all([page.waitForResponse(/cookie/), page.evaluate(() => fetch('/cookie?a=1&b=2'))]);
  expect(await cookies.headerValues('set-cookie')).toEqual(['a=1', 'b=2']);
  const giveUp = () => fetch('/never', { signal: AbortSignal.timeout(100) }).catch(() => {});
  const [aborted] = await Promise.all([page.waitForEvent('requestfailed'), page.evaluate(giveUp)]);
  expect(aborted.failure().errorText).toBe('net::ERR_ABORTED');
  const kinds = [];
  page.on('request', (request) => kinds.push(request.resourceType()));
  await open(`<link rel=stylesheet href=/a><script src="${site.at('/script', 'x = new XMLHttpRequest; x.open("GET", "/b", false); x.send()')}"></script><img src=/c>`);
  expect(kinds.sort()).toEqual(['document', 'image', 'script', 'stylesheet', 'xhr']);
});

test('a route answers, changes or fails a request', async ({ page, site }) => {
  await page.route('https://app.test/', (route) => route.fulfill({ contentType: 'text/html', headers: { 'set-cookie': 'mock=1' }, body: '<h1>Mocked</h1>' }));
  await page.route('https://api.test/**', (route) => route.fulfill({ status: 201, json: { got: route.request().postData() } }));
  await page.goto('https://app.test/');
  const post = () => fetch('https://api.test/x', { method: 'POST', headers: { 'x-own': '1' }, body: 'b' }).then(async (it) => [it.status, await it.json(), document.cookie]);
  expect(await page.evaluate(post)).toEqual([201, { got: 'b' }, 'mock=1']);

  await page.goto(site.page('<script>document.cookie = "own=1"</script>'));
  await page.route('**/echo', (route) => route.continue({ method: 'POST', postData: 'longer than before', headers: { ...route.request().headers(), 'x-added': '1' } }));
  expect(await echo(page, { method: 'PUT', body: 'a' })).toMatchObject({ method: 'POST', body: 'longer than before', headers: { 'x-added': '1', cookie: 'own=1' } });
  await page.route('**/echo', async (route) => route.fulfill({ response: await route.fetch(), json: { method: 'patched' } }), { times: 1 });
  expect(await echo(page)).toEqual({ method: 'patched' });
  await page.route('**/old', (route) => route.continue({ url: site.at('/text', 'new') }));
  expect(await page.evaluate(() => fetch('/old').then(async (it) => [it.url.slice(-3), await it.text()]))).toEqual(['old', 'new']);
  expect(await page.evaluate((url) => fetch(url).then((it) => it.text()), site.at('/redirect', '/text?moved'))).toBe('moved');

  await page.route('**/echo', (route) => route.abort('connectionreset'));
  const [failed] = await Promise.all([page.waitForEvent('requestfailed'), expect(echo(page)).rejects.toThrow('Failed to fetch')]);
  expect(failed.failure().errorText).toBe('net::ERR_CONNECTION_RESET');
  await page.unrouteAll();
  expect((await echo(page)).method).toBe('GET');
});

test("a worker's requests, and a WebSocket, can be mocked", async ({ page, site, open }) => {
  await page.route('**/data', (route) => route.fulfill({ body: 'mocked' }));
  await page.routeWebSocket('**/socket', (socket) => socket.onMessage((message) => socket.send(`${message}!`)));
  await open('');
  const fromWorker = (url) => new Promise((resolve) => (new Worker(url).onmessage = (event) => resolve(event.data)));
  expect(await page.evaluate(fromWorker, site.at('/script', 'fetch("/data").then((it) => it.text()).then(postMessage)'))).toBe('mocked');
  const talk = () =>
    new Promise((resolve) => {
      const socket = new WebSocket('/socket');
      socket.onopen = () => socket.send('hi');
      socket.onmessage = (event) => resolve(event.data);
    });
  expect(await page.evaluate(talk)).toBe('hi!');
});

test('headers, logins and being offline', async ({ browser, page, site }) => {
  expect((await page.goto(`${site.origin}/private`).catch(() => null))?.status() ?? 401).toBe(401);
  const context = await browser.newContext({ extraHTTPHeaders: { 'X-Extra': 'yes' }, httpCredentials: { username: 'ann', password: 'secret' } });
  const own = await context.newPage();
  expect(await (await own.goto(`${site.origin}/private`)).text()).toBe('welcome');
  expect((await echo(own)).headers['x-extra']).toBe('yes');
  await own.evaluate(() => (onoffline = () => (window.told = true)));
  await context.setOffline(true);
  await expect(echo(own)).rejects.toThrow('Failed to fetch');
  await expect.poll(() => own.evaluate(() => [navigator.onLine, window.told])).toEqual([false, true]);
  await context.setOffline(false);
  expect((await echo(own)).method).toBe('GET');
  await context.close();
});

test('cookies and storage are read, set and carried to another context', async ({ browser, context, page, site }) => {
  const expires = Math.floor(Date.now() / 1000) + 1000;
  await context.addCookies([{ name: 'given', value: '1', url: site.origin, httpOnly: true, sameSite: 'Strict', expires }, { name: 'far', value: '2', domain: '.far.test', path: '/a', secure: true }]);
  await page.goto(site.page('<script>document.cookie = "own=3"; localStorage.item = "value"</script>'));
  expect([(await echo(page)).headers.cookie, await page.evaluate('document.cookie')]).toEqual(['given=1; own=3', 'own=3']);
  expect(await context.cookies('https://x.far.test/a')).toEqual([{ name: 'far', value: '2', domain: '.far.test', path: '/a', expires: -1, httpOnly: false, secure: true, sameSite: 'Lax' }]);
  expect((await context.cookies(site.origin))[0]).toMatchObject({ name: 'given', domain: '127.0.0.1', expires, httpOnly: true, sameSite: 'Strict' });
  await expect(context.addCookies([{ name: 'a;b', value: '', url: site.origin }])).rejects.toThrow('Invalid cookie fields');
  await page.goto('about:blank');
  const copy = await browser.newPage({ storageState: await context.storageState() });
  await copy.goto(site.page(''));
  expect([(await echo(copy)).headers.cookie, await copy.evaluate('localStorage.item')]).toEqual(['given=1; own=3', 'value']);
  await copy.context().clearCookies({ name: 'given' });
  expect((await echo(copy)).headers.cookie).toBe('own=3');
  await copy.close();
});

test('the headers and sizes are those that crossed the wire', async ({ page, site, open }) => {
  await open('');
  const [response] = await Promise.all([page.waitForResponse(/twice/), page.evaluate(() => fetch('/twice').then((it) => it.text()))]);
  expect(response.headers().twice).toBe('a, b');
  expect(await response.headerValues('twice')).toEqual(['a', 'b']);
  expect(await response.request().headerValue('host')).toBe(new URL(site.origin).host);
  const sizes = await response.request().sizes();
  const lines = (await response.headersArray()).map(({ name, value }) => `${name}: ${value}\r\n`);
  expect([sizes.responseBodySize, sizes.responseHeadersSize]).toEqual([4, `HTTP/1.1 200 OK\r\n${lines.join('')}\r\n`.length]);
});
