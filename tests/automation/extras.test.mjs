// For jsloop alone: shuffling, reports, the clock that jumps, and what a command waits for.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { expect } from '@playwright/test';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { WebSocketServer } from 'ws';
import { eventually, serve, temporaryFolder } from './browsers.mjs';
import { serveSite } from './site.mjs';

const site = await serveSite();
after(site.close);

async function connect(context, flags) {
  const server = await serve(flags);
  const browser = await chromium.connectOverCDP(server.origin);
  context.after(() => browser.close().finally(() => server.child.kill()));
  return { server, browser };
}

test('a response that a test has waited for is one that the page has', async (context) => {
  const { server, browser } = await connect(context, ['--shuffle', '1']);
  const page = await browser.newPage();
  await page.goto(site.page('<script>order = []; ask = (n) => void fetch("/text?" + n).then(() => order.push(n))</script>'));
  for (let n = 0; n < 6; n++) await Promise.all([page.waitForResponse(`**/text?${n}`), page.evaluate(`ask(${n})`)]);
  await expect.poll(() => page.evaluate('order')).toEqual([0, 1, 2, 3, 4, 5]);
  await page.evaluate('order = []; [0, 1, 2, 3, 4, 5].forEach(ask)');
  await page.waitForFunction('order.length === 6');
  assert.notDeepEqual(await page.evaluate('order'), [0, 1, 2, 3, 4, 5]);
  await eventually(() => /JSLOOP_SHUFFLE=1 held \S+text\?\d back until after \S+text\?\d\n/.test(server.log));
});

test('pages that are open together share a random seed, and the next test has another', async (context) => {
  const { server, browser } = await connect(context, ['--shuffle', 'random']);
  for (let round = 0; round < 4; round++) {
    const pages = [await browser.contexts()[0].newPage(), await browser.contexts()[0].newPage()];
    for (const page of pages) await page.goto(site.page(''));
    for (const page of pages) await page.close();
  }
  const seedsInLog = () => [...server.log.matchAll(/JSLOOP_SHUFFLE=(\d+) shuffles/g)].map(([, seed]) => seed);
  const seeds = await eventually(() => seedsInLog().length === 8 && seedsInLog());
  assert.ok(seeds.every((seed, index) => seed === seeds[index ^ 1]) && new Set(seeds).size > 1, server.log);
});

test('each page leaves a report, with the causes of what it did', async (context) => {
  const folder = join(temporaryFolder(), 'new');
  const { browser } = await connect(context, ['--report', folder, '--shuffle', '5', '--script-timeout', '10s']);
  const [page, stuck] = [await browser.newPage(), await browser.newPage()];
  await page.goto(site.page('<button onclick="setTimeout(function later() { console.log(this.title = `done`) })">Go</button>'));
  await Promise.all([page.waitForEvent('console'), page.getByRole('button').click()]);
  await page.close();
  const [name, ...others] = readdirSync(folder);
  assert.deepEqual(others, []);
  assert.match(name, /^[\d.-]+-seed-5-127-0-0-1-\d+-page-[\w-]+\.html$/);
  const report = readFileSync(join(folder, name), 'utf8');
  for (const words of ['Input.dispatchMouseEvent', '"callback":"later"', '"text":"done"', 'data:image/']) assert.ok(report.includes(words), words);
  await assert.rejects(stuck.evaluate('for (;;);'), /crashed/);
  assert.equal(readdirSync(folder).length, 2);
});

// Without jumps, these would take hours.
const TOAST = `<button>Save</button><script>
  document.querySelector('button').onclick = () => setTimeout(async () => {
    const toast = document.body.appendChild(document.createElement('p'));
    toast.textContent = await (await fetch('/slow?200', { signal: AbortSignal.timeout(5000) })).text();
    setTimeout(() => toast.remove(), 3600_000);
  }, 3600_000);
</script>`;

test('the virtual clock jumps over waits, and over nothing that a test has yet to see', async (context) => {
  const { server, browser } = await connect(context, ['--clock', 'virtual']);
  const page = await browser.newPage();
  await page.goto(site.page(TOAST));
  await page.getByRole('button').click();
  await expect(page.getByText('late')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByText('late')).toBeHidden({ timeout: 60_000 });
  const [date, time] = await page.evaluate('[Date.now(), performance.now()]');
  assert.deepEqual([date - Date.now(), time].map((it) => Math.round(it / 3600_000)), [2, 2]);

  const other = await puppeteer.connect({ browserURL: server.origin });
  const second = await other.newPage();
  await second.goto(site.page(TOAST));
  await Promise.all([second.waitForSelector('::-p-text(late)'), second.click('button')]);
  await second.waitForSelector('p', { hidden: true });
  await other.disconnect();
});

test('the virtual clock waits for an entrance, for an idle network and for a reply on a socket', async (context) => {
  const { browser } = await connect(context, ['--clock', 'virtual']);
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  context.after(() => sockets.close());
  sockets.on('connection', (socket) => socket.on('message', () => setTimeout(() => socket.send('reply'), 300)));
  await once(sockets, 'listening');
  const page = await browser.newPage();
  await page.goto(site.page('<script>setTimeout(() => console.log("late"), 3600_000)</script>'), { waitUntil: 'commit' });
  const [idle, late] = [page.waitForLoadState('networkidle').then(() => 'idle'), page.waitForEvent('console')];
  assert.equal(await Promise.race([idle, late]), 'idle');
  await late;

  const ask = (url) =>
    new Promise((resolve) => {
      const socket = new WebSocket(url);
      socket.onopen = () => socket.send('question');
      socket.onmessage = (event) => resolve(event.data);
      setTimeout(resolve, 60_000, 'time-out');
    });
  assert.equal(await page.evaluate(ask, `ws://127.0.0.1:${sockets.address().port}`), 'reply');
  await page.exposeFunction('slowly', () => new Promise((resolve) => setTimeout(resolve, 300, 'reply')));
  const call = () => Promise.race([slowly(), new Promise((resolve) => setTimeout(resolve, 60_000, 'time-out'))]);
  assert.equal(await page.evaluate(call), 'reply');

  await page.evaluate(() => {
    const toast = document.body.appendChild(document.createElement('p'));
    toast.animate({ translate: ['100px', '0'] }, 400).onfinish = () => (toast.textContent = 'Still');
    setTimeout(() => toast.remove(), 3600_000);
  });
  await expect(page.getByText('Still')).toBeVisible({ timeout: 60_000 });
});

test('a command comes after the tasks that an input has queued, though those wait for a frame', async (context) => {
  const { browser } = await connect(context, []);
  const page = await browser.newPage();
  await page.goto(site.page('<script>n = 0; onmessage = () => n++; onmouseup = () => { requestAnimationFrame(() => {}); postMessage(0) }</script>'));
  const session = await page.context().newCDPSession(page);
  for (let clicks = 1; clicks <= 5; clicks++) {
    const send = (type) => session.send('Input.dispatchMouseEvent', { type, x: 1, y: 1, button: 'left' });
    const [, , { result }] = await Promise.all([send('mousePressed'), send('mouseReleased'), session.send('Runtime.evaluate', { expression: 'n' })]);
    assert.equal(result.value, clicks);
  }
});
