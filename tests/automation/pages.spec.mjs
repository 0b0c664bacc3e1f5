import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from './fixtures.mjs';

test('a new page is blank, and takes content', async ({ page }) => {
  expect(page.url()).toBe('about:blank');
  await page.setContent('<title>One</title><p>a</p><script>document.body.append("b")</script>');
  await expect(page).toHaveTitle('One');
  await expect(page.locator('body')).toContainText('a');
  await page.setContent('<p>c</p>');
  expect(await page.content()).toBe('<html><head></head><body><p>c</p></body></html>');
});

test('navigation gives its response, through redirects', async ({ page, site }) => {
  const target = site.page('<h1>There</h1>');
  const response = await page.goto(site.at('/redirect', target));
  expect([response.status(), response.url(), page.url()]).toEqual([200, target, target]);
  expect((await response.request().redirectedFrom().response()).status()).toBe(302);
  expect(await response.text()).toContain('<h1>There</h1>');
  expect((await page.goto(site.at('/status', 500))).status()).toBe(500);
  expect(await page.goto('data:text/html,<b>data</b>')).toBe(null);
  await expect(page.locator('b')).toHaveText('data');
});

test('a navigation that fails says why', async ({ page, site }) => {
  await expect(page.goto(site.at('/status', 204))).rejects.toThrow('net::ERR_ABORTED');
  await expect(page.goto(`${site.origin}/never`, { timeout: 300 })).rejects.toThrow('Timeout');
  await page.goto(site.page('fine'));
  await expect(page.goto('http://127.0.0.1:59/')).rejects.toThrow('net::ERR_CONNECTION_REFUSED');
  await expect.poll(() => page.url()).toBe('chrome-error://chromewebdata/');
});

test('a local file loads its neighbours', async ({ page }, info) => {
  writeFileSync(info.outputPath('app.js'), 'document.title = "local"');
  writeFileSync(info.outputPath('index.html'), '<script src=app.js></script>');
  expect((await page.goto(pathToFileURL(info.outputPath('index.html')).href)).status()).toBe(200);
  await expect(page).toHaveTitle('local');
  await expect(page.goto(pathToFileURL(info.outputPath('none.html')).href)).rejects.toThrow('ERR_FILE_NOT_FOUND');
});

test('history goes back and forward, within a document and between them', async ({ page, site, open }) => {
  const second = site.page('<p>second</p>');
  await open(`<a href="${second}">on</a>`);
  const first = page.url();
  await page.getByRole('link').click();
  await expect(page).toHaveURL(second);
  await page.evaluate(() => history.pushState({ n: 1 }, '', '/pushed'));
  await expect(page).toHaveURL(`${site.origin}/pushed`);
  expect(await page.goto(`${site.origin}/pushed#part`)).toBe(null);
  await page.goBack();
  expect(await page.evaluate(() => history.state)).toEqual({ n: 1 });
  await page.goBack();
  expect((await page.goBack()).url()).toBe(first);
  await page.goForward();
  await page.evaluate(() => (window.mark = 1));
  await page.reload();
  expect(await page.evaluate(() => [window.mark, history.length])).toEqual([undefined, 5]);
});

test('load states come in order', async ({ page, site }) => {
  const seen = [];
  ['domcontentloaded', 'load'].forEach((name) => page.on(name, () => seen.push(name)));
  const markup = `<img src="/slow?100"><script>onload = () => fetch('/slow?200').then((r) => r.text()).then(() => done = true)</script>`;
  await page.goto(site.page(markup), { waitUntil: 'networkidle' });
  expect([seen, await page.evaluate('done')]).toEqual([['domcontentloaded', 'load'], true]);
});

test('contexts are apart, and the pages of one share their storage', async ({ browser, site }) => {
  const [one, other] = [await browser.newContext(), await browser.newContext()];
  const pages = await Promise.all([one.newPage(), one.newPage(), other.newPage()]);
  const listen = `<script>
    heard = [];
    onstorage = (event) => heard.push(event.key + event.newValue);
    channel = new BroadcastChannel('c');
    channel.onmessage = (event) => heard.push(event.data.word);
  </script>`;
  await Promise.all(pages.map((page) => page.goto(site.page(listen))));
  await pages[0].evaluate(() => {
    localStorage.a = sessionStorage.a = 1;
    document.cookie = 'c=1';
    channel.postMessage({ word: 'hello' });
  });
  await expect.poll(() => pages[1].evaluate('heard.sort()')).toEqual(['a1', 'hello']);
  const read = () => [localStorage.a, sessionStorage.a, document.cookie, heard.length];
  expect(await Promise.all(pages.map((page) => page.evaluate(read)))).toEqual([
    ['1', '1', 'c=1', 0],
    ['1', undefined, 'c=1', 2],
    [undefined, undefined, '', 0],
  ]);
  await pages[0].close();
  expect(one.pages()).toEqual([pages[1]]);
  await Promise.all([one.close(), other.close()]);
});

test('the pages of a context share their databases and locks', async ({ context, site }) => {
  const pages = [await context.newPage(), await context.newPage()];
  await Promise.all(pages.map((page) => page.goto(site.page(''))));
  const count = () =>
    new Promise((resolve) => {
      const request = indexedDB.open('db');
      request.onupgradeneeded = () => request.result.createObjectStore('s', { autoIncrement: true });
      request.onsuccess = () => (request.result.transaction('s', 'readwrite').objectStore('s').add(0).onsuccess = (event) => resolve(event.target.result));
    });
  expect([await pages[0].evaluate(count), await pages[1].evaluate(count)]).toEqual([1, 2]);
  await pages[0].evaluate(() => new Promise((granted) => navigator.locks.request('l', () => new Promise(granted))));
  expect(await pages[1].evaluate(() => navigator.locks.request('l', { ifAvailable: true }, (lock) => lock))).toBe(null);
  const waiting = pages[1].evaluate(() => navigator.locks.request('l', (lock) => lock.name));
  await pages[0].close();
  expect(await waiting).toBe('l');
});

test('a popup is a page, with the routes and scripts of its context', async ({ context, page, open }) => {
  await context.addInitScript(() => (window.early = 'yes'));
  await context.route('**/mocked', (route) => route.fulfill({ contentType: 'text/html', body: '<button onclick="opener.got = early; window.close()">Send</button>' }));
  await open('<button onclick="window.open(`/mocked`)">Open</button><a target=_blank href=/mocked>Link</a>');
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Open').click()]);
  expect([popup.url(), await popup.opener()]).toEqual([expect.stringMatching(/mocked$/), page]);
  await Promise.all([popup.waitForEvent('close'), popup.getByText('Send').click().catch(() => {})]);
  expect(await page.evaluate('got')).toBe('yes');
  const [blank] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void window.open())]);
  expect(blank.url()).toBe('about:blank');
  const [linked] = await Promise.all([context.waitForEvent('page'), page.getByText('Link').click()]);
  await page.close();
  await expect(linked.getByRole('button')).toHaveText('Send');
});

test('iframes are reached, of any origin and at any depth', async ({ page, site, open }) => {
  const inner = site.page('<div style="height:900px"></div><button onclick="this.textContent = event.isTrusted">Press</button><input>');
  await open(`<iframe name=outer style="margin:700px 40px;border:5px solid;padding:9px" srcdoc='<iframe src="${inner.replace(site.origin, site.other)}"></iframe>'></iframe><iframe></iframe>`);
  expect(page.frames().map((frame) => frame.url().slice(0, 16)).sort()).toEqual(['about:blank', 'about:srcdoc', 'http://127.0.0.1', 'http://localhost']);
  const deep = page.frameLocator('[name=outer]').frameLocator('iframe');
  await deep.getByRole('textbox').pressSequentially('hi');
  await expect(deep.getByRole('textbox')).toHaveValue('hi');
  await deep.getByRole('button').press('Enter');
  await expect(deep.getByRole('button')).toHaveText('true');
  const outer = page.frame('outer');
  expect(await (await outer.frameElement()).getAttribute('name')).toBe('outer');
  await outer.goto(site.page('<button onclick="this.remove()">Moved</button>'));
  await outer.getByText('Moved').click();
  await expect(outer.getByText('Moved')).toHaveCount(0);
  await page.evaluate(() => document.querySelector('iframe').remove());
  expect([outer.isDetached(), page.frames().length]).toEqual([true, 2]);
});

test('dialogs wait for their answers', async ({ page, open }) => {
  await open('<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>');
  expect(await page.evaluate(() => [alert('a'), confirm('b'), prompt('c')])).toEqual([undefined, false, null]);
  const asked = [];
  page.on('dialog', (dialog) => {
    asked.push([dialog.type(), dialog.message(), dialog.defaultValue()]);
    return dialog.accept('typed');
  });
  expect(await page.evaluate(() => [confirm('Sure?'), prompt('Name?', 'Ann')])).toEqual([true, 'typed']);
  await page.getByRole('button').click();
  await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
  expect(asked).toEqual([['confirm', 'Sure?', ''], ['prompt', 'Name?', 'Ann'], ['beforeunload', '', '']]);
});

test("a frame's name is its id, if it has no other", async ({ page, open }) => {
  await open('<iframe id=one src=/text></iframe><iframe id=two name=second src=/text></iframe>');
  expect(page.frames().map((frame) => frame.name())).toEqual(['', 'one', 'second']);
});
