import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { createServer } from 'vite';

const server = await (await createServer({ server: { host: '127.0.0.1', port: Number(process.env.PORT ?? 5184) } })).listen();
const browser = await puppeteer.launch({
  // The one line that differs between Chromium and jsloop.
  executablePath: process.env.BROWSER_PATH,
  // Chromium does not start as root without this.
  args: process.getuid?.() === 0 ? ['--no-sandbox'] : [],
});
after(() => Promise.all([browser.close(), server.close()]));

async function openApp(context) {
  const page = await browser.newPage();
  context.after(() => page.close());
  await page.goto(server.resolvedUrls.local[0]);
  return page;
}

test('the results are those of the last query', async (context) => {
  const page = await openApp(context);
  const field = await page.waitForSelector('::-p-aria(Search[role="textbox"])');
  await field.type('apr', { delay: 50 });
  await page.waitForSelector('[aria-busy=false] li');
  assert.deepEqual(await page.$$eval('li', (items) => items.map((item) => item.textContent)), ['apricot']);
});

test('a toast says what was added, and goes', async (context) => {
  const page = await openApp(context);
  await page.locator('input').fill('m');
  await page.locator('::-p-text(melon)').click();
  await page.waitForSelector('::-p-text(Added melon)');
  await page.waitForSelector('[role=status]', { hidden: true });
});
