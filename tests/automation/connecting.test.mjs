// These must pass in both jsloop and Chromium.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import WebSocket from 'ws';
import { eventually, executablePath, serve, temporaryFolder } from './browsers.mjs';
import { serveSite } from './site.mjs';

const [site, server] = [await serveSite(), await serve()];
after(async () => {
  site.close();
  await (await puppeteer.connect({ browserURL: server.origin })).close();
  await eventually(() => server.child.exitCode !== null);
});

test('Playwright connects, and its contexts go with it', async () => {
  const browser = await chromium.connectOverCDP(server.origin);
  assert.equal(browser.contexts()[0].pages().length, 1);
  const page = await browser.newPage();
  await page.goto(site.page('<title>Own</title><button onclick="this.remove()">Go</button>'));
  await page.getByRole('button').click();
  assert.equal(await page.getByRole('button').count(), 0);
  const session = await page.context().newCDPSession(page);
  assert.equal((await session.send('Runtime.evaluate', { expression: 'document.title' })).result.value, 'Own');
  await browser.close();
  const titles = async () => (await (await fetch(`${server.origin}/json/list`)).json()).map((it) => it.title);
  await eventually(async () => !(await titles()).includes('Own'));
});

test('a page outlasts one client, and two others share it', async () => {
  const first = await puppeteer.connect({ browserWSEndpoint: server.socket });
  const url = site.page('<iframe srcdoc=inner></iframe><script>kept = 1</script>');
  await (await first.newPage()).goto(url);
  await first.disconnect();
  const [second, third] = [await puppeteer.connect({ browserURL: server.origin }), await chromium.connectOverCDP(server.socket)];
  const [one, other] = [await second.pages(), third.contexts()[0].pages()].map((pages) => pages.find((page) => page.url() === url));
  const [message] = await Promise.all([other.waitForEvent('console'), one.evaluate('console.log(++kept)')]);
  assert.deepEqual([message.text(), await other.frames()[1].innerText('body'), one.frames().length], ['2', 'inner', 2]);
  await Promise.all([other.waitForEvent('close'), one.close()]);
  await Promise.all([second.disconnect(), third.close()]);
});

test('a socket may be for one page', async () => {
  const pages = await (await fetch(`${server.origin}/json`)).json();
  const socket = new WebSocket(pages.find((it) => it.type === 'page').webSocketDebuggerUrl);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 7, method: 'Runtime.evaluate', params: { expression: '6 * 7' } }));
  assert.deepEqual(JSON.parse(await once(socket, 'message').then(([it]) => it)), { id: 7, result: { result: { type: 'number', value: 42, description: '42' } } });
  socket.close();
});

test('a persistent context has its first page', async () => {
  const context = await chromium.launchPersistentContext(temporaryFolder(), { executablePath });
  await context.pages()[0].goto(site.page('<script>document.cookie = "a=1"</script>'));
  assert.deepEqual((await context.cookies()).map((it) => it.name), ['a']);
  await context.close();
});
