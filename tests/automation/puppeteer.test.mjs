// These must pass in both jsloop and Chromium.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { args, eventually, executablePath, temporaryFolder } from './browsers.mjs';
import { serveSite } from './site.mjs';

const site = await serveSite();
const browser = await puppeteer.launch({ executablePath, args });
after(() => browser.close().finally(site.close));

const next = (emitter, name) => new Promise((resolve) => emitter.once(name, resolve));

function withPage(name, markup, steps) {
  test(name, async () => {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    await page.goto(site.page(markup));
    await steps(page).finally(() => context.close());
  });
}

test('it starts with a blank page, by a port or by a pipe', async () => {
  const piped = await puppeteer.launch({ executablePath, args, pipe: true });
  for (const one of [browser, piped]) {
    const [page, ...others] = await one.pages();
    assert.deepEqual([page.url(), others, await page.evaluate('innerWidth')], ['about:blank', [], 800]);
  }
  await piped.close();
  assert.equal(piped.process().exitCode, 0);
});

withPage('navigation and history', '<a href="/text?second">on</a>', async (page) => {
  const first = page.url();
  const [response] = await Promise.all([page.waitForNavigation(), page.click('a')]);
  assert.deepEqual([response.ok(), await response.text()], [true, 'second']);
  await page.goBack();
  assert.equal(page.url(), first);
  await Promise.all([page.waitForNavigation(), page.evaluate(() => history.pushState(0, '', '#part'))]);
  assert.equal((await page.reload()).status(), 200);
  const moved = await page.goto(site.at('/redirect', site.page('<script>fetch("/slow?200").then((it) => it.text()).then(() => done = 1)</script>')), { waitUntil: 'networkidle0' });
  assert.deepEqual([moved.request().redirectChain().length, await page.evaluate('done')], [1, 1]);
  await page.setContent('<title>Set</title>');
  assert.equal(await page.title(), 'Set');
  await assert.rejects(page.goto('http://127.0.0.1:59/'), /ERR_CONNECTION_REFUSED/);
});

withPage('values, handles and errors', '<p>a</p><p>b</p>', async (page) => {
  for (const value of [undefined, null, NaN, -0, Infinity, 5n, 0.5, 'é', [1, [null]], { z: 1, a: { b: 2 } }])
    assert.deepEqual(await page.evaluate((it) => it, value), value);
  assert.deepEqual(await page.evaluate(() => [undefined, NaN, () => {}, new Date(0), { a: undefined }, document.body]), [null, null, {}, {}, {}, {}]);
  assert.equal(await page.evaluate(() => window), undefined);
  assert.deepEqual(await page.$$eval('p', (all) => all.map((it) => it.textContent)), ['a', 'b']);
  const handles = await Promise.all(['window', '[]', 'new Map', 'document.body', '() => 1', '5'].map((it) => page.evaluateHandle(it)));
  assert.deepEqual(handles.map(String), ['JSHandle@object', 'JSHandle@array', 'JSHandle@map', 'JSHandle@node', 'JSHandle@function', 'JSHandle:5']);
  await assert.rejects(page.evaluate(() => Promise.reject(new TypeError('no'))), { name: 'TypeError', message: /^no/ });
  await assert.rejects(page.evaluate('('), { name: 'SyntaxError' });
});

withPage('init scripts, exposed functions, the console and page errors', '', async (page) => {
  const seen = [];
  page.on('console', (message) => seen.push(`${message.type()} ${message.text()}`));
  page.on('pageerror', (error) => seen.push(error.name));
  const { identifier } = await page.evaluateOnNewDocument((word) => (window.early = word), 'yes');
  await page.exposeFunction('add', (a, b) => a + b);
  await page.goto(site.page('<script>console.warn(early, 1); add(1, 2).then(console.log); null.a</script>'));
  await eventually(() => seen.length === 3);
  assert.deepEqual(seen, ['warn yes 1', 'TypeError', 'log 3']);
  await page.removeScriptToEvaluateOnNewDocument(identifier);
  await page.goto(site.page(''));
  assert.equal(await page.evaluate('window.early'), undefined);
});

withPage('elements by role, name and text', `
  <h2 id=a>Sign <em>in</em></h2><label>Email <input id=b></label><input id=c type=search placeholder=Find><input id=d type=submit>
  <button id=e aria-label=Close>x</button><button hidden>Close</button><div aria-hidden=true><button>Close</button></div>
  <a id=f href=#><img id=g alt=Home width=9 height=9></a><span id=l>Volume</span><div id=h role=slider aria-labelledby=l>5</div>
  <fieldset id=i><legend>Sizes</legend><input id=j type=checkbox><label for=j>Large</label></fieldset><select id=k title=Kind><option id=m>One</select>
  <table><tr><th id=n>Name<tr><td id=o>Ann</table><div id=host></div>
  <script>host.attachShadow({ mode: 'open' }).innerHTML = '<button id=p>In<div>side</div></button>'</script>`, async (page) => {
  const expected = {
    'Sign in[role="heading"]': 'a', '[name="Email"][role="textbox"]': 'b', '[role="searchbox"]': 'c', Find: 'c', Submit: 'd', Close: 'e',
    Home: 'fg', '[role="image"]': 'g', 'Volume[role="slider"]': 'h', '[name="Sizes"][role="group"]': 'i', '[name="Large"][role="checkbox"]': 'j',
    '[name="Kind"][role="combobox"]': 'k', '[role="option"]': 'm', '[role="columnheader"]': 'n', '[name="Ann"][role="cell"]': 'o', 'In side': 'p', '[role="button"]': 'dep',
  };
  const found = {};
  for (const query of Object.keys(expected)) found[query] = await page.$$eval(`aria/${query}`, (all) => all.map((it) => it.id).join(''));
  assert.deepEqual(found, expected);
  assert.equal(await page.$eval('::-p-text(Ann)', (it) => it.id), 'o');
  assert.equal(await page.$eval('::-p-xpath(//th)', (it) => it.id), 'n');
  assert.equal(await page.$eval('#host >>> button', (it) => it.id), 'p');
});

withPage('the mouse, the keyboard, a select and a file', `
  <input id=t><select><option>a<option>b</select><input id=f type=file><button style="margin-top:2000px" ondblclick="this.textContent = t.value">Go</button>`, async (page) => {
  await page.type('#t', 'abç');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Backspace');
  await page.click('button', { count: 2 });
  assert.equal(await page.$eval('button', (it) => it.textContent), 'aç');
  await page.locator('#t').fill('new');
  assert.deepEqual([await page.select('select', 'b'), await page.evaluate('t.value')], [['b'], 'new']);
  const path = join(temporaryFolder(), 'a.txt');
  writeFileSync(path, 'saved');
  await (await page.$('#f')).uploadFile(path);
  assert.equal(await page.evaluate('f.files[0].text()'), 'saved');
  const [chooser] = await Promise.all([page.waitForFileChooser(), page.click('#f')]);
  assert.equal(chooser.isMultiple(), false);
});

withPage('iframes, popups and dialogs', `<iframe srcdoc="<button onclick='this.textContent = prompt(1)'>Ask</button>"></iframe>`, async (page) => {
  page.on('dialog', (dialog) => dialog.accept(`answer to ${dialog.message()}`));
  const frame = await (await page.$('iframe')).contentFrame();
  await frame.click('button');
  assert.equal(await frame.$eval('button', (it) => it.textContent), 'answer to 1');
  const [popup] = await Promise.all([next(page, 'popup'), page.evaluate(() => void open('/text?popup'))]);
  await popup.waitForSelector('::-p-text(popup)');
  assert.deepEqual([popup.target().opener(), (await page.browserContext().pages()).length], [page.target(), 2]);
  await popup.close();
  assert.equal(popup.isClosed(), true);
});

withPage('interception, logins and cookies', '', async (page) => {
  await page.setRequestInterception(true);
  page.on('request', (request) => {
    if (request.url().endsWith('mocked')) return request.respond({ status: 201, body: 'mocked' });
    return request.url().endsWith('refused') ? request.abort() : request.continue({ headers: { ...request.headers(), 'x-own': '1' } });
  });
  const get = (path) => page.evaluate((path) => fetch(path).then((it) => it.text(), (error) => error.name), path);
  assert.deepEqual([await get('/mocked'), await get('/refused')], ['mocked', 'TypeError']);
  await page.browserContext().setCookie({ name: 'a', value: '1', domain: '127.0.0.1' });
  await page.setCookie({ name: 'b', value: '2' });
  const { headers } = JSON.parse(await get('/echo'));
  assert.deepEqual([headers['x-own'], headers.cookie], ['1', 'a=1; b=2']);
  await page.deleteCookie({ name: 'a' });
  assert.deepEqual([(await page.cookies()).map((it) => it.name), await browser.cookies()], [['b'], []]);
  await page.authenticate({ username: 'ann', password: 'secret' });
  assert.equal(await (await page.goto(`${site.origin}/private`)).text(), 'welcome');
});

withPage('emulation is for one page, and screenshots follow it', '<body style=margin:0><div style="width:30px;height:900px"></div>', async (page) => {
  const other = await page.browserContext().newPage();
  await other.emulateTimezone('Asia/Tokyo');
  await other.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
  await other.setUserAgent('Own');
  const facts = () => [new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches, navigator.userAgent === 'Own'];
  assert.deepEqual(await other.evaluate(facts), [9, true, true]);
  assert.deepEqual((await page.evaluate(facts)).slice(1), [false, false]);
  await other.close();
  await page.setViewport({ width: 200, height: 100, deviceScaleFactor: 2 });
  const sizeOf = (picture) => [16, 20].map((offset) => Buffer.from(picture).readUInt32BE(offset));
  assert.deepEqual(sizeOf(await page.screenshot()), [400, 200]);
  assert.deepEqual(sizeOf(await page.screenshot({ fullPage: true })), [400, 1800]);
  assert.deepEqual(sizeOf(await (await page.$('div')).screenshot()), [60, 1800]);
});

withPage('content that is set has loaded, and a data URL has a response', '', async (page) => {
  await page.setContent(`<script src="/slow?100"></script><script src="${site.at('/script', 'ran = true')}"></script>`);
  assert.deepEqual(await page.evaluate('[document.readyState, window.ran]'), ['complete', true]);
  assert.equal((await page.goto('data:text/html,plain')).status(), 200);
});

withPage('what a request has sent can be asked for', '', async (page) => {
  const post = () => fetch('/echo', { method: 'POST', body: 'sent' }).then((it) => it.text());
  const [request] = await Promise.all([next(page, 'requestfinished'), page.evaluate(post)]);
  assert.equal(await request.fetchPostData(), 'sent');
});
