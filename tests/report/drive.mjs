// Uses the reports of short.html and long.html, which are in the given folder.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const executablePath = process.env.PATH.split(path.delimiter).map((it) => path.join(it, 'chromium')).find(existsSync);
assert(executablePath, 'chromium is not on PATH');
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-background-networking'] });
try {
  const page = await browser.newPage({ offline: true });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error));
  page.on('request', (request) => request.isNavigationRequest() || request.url().startsWith('data:') || problems.push(request.url()));
  const open = (name) => page.goto(pathToFileURL(path.join(process.argv[2], name)).href);
  const texts = (selector) => page.locator(selector).allTextContents();
  const step = async () => Number(await page.inputValue('#scrub'));
  const markedLine = () => page.getAttribute('#source .current', 'data-line');

  await open('short.html');
  await page.click('#forward');
  await page.keyboard.press('ArrowRight');
  assert.equal(await step(), 2);
  assert.deepEqual(await texts('#stack b'), ['task', 'script']);
  await page.keyboard.press('ArrowRight');
  assert.deepEqual([await texts('#timers span'), await texts('#tasks span'), await markedLine()], [['50 ms timer'], [], '3']);
  await page.click('#back');
  assert.deepEqual(await texts('#timers span'), []);

  await page.click('#console >> text=from the microtask');
  assert.deepEqual([await texts('#stack span'), await markedLine()], [['50 ms timer', 'then'], '5']);
  assert.deepEqual((await texts('#why span')).slice(0, 3), ['then', '50 ms timer', 'script']);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  assert.deepEqual([await texts('#microtasks span'), await texts('#console .future')], [['then'], ['from the microtask']]);
  await page.click('#why >> text=50 ms timer');
  assert.equal(await step(), 3);

  assert.match((await texts('#console button'))[0], /^<\/script><img src=x .* \/\* script \*\/$/);
  assert.deepEqual([await page.locator('#console img, #source p').count(), await page.evaluate('window.injected')], [0, undefined]);
  assert.equal(await page.locator('#thumbnails img').count(), 2);
  assert(await page.isHidden('#bounds'));

  await page.locator('#scrub').fill('5');
  await page.keyboard.press('Space');
  await page.waitForFunction(() => scrub.value > 5);
  const ground = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await ground();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await ground(), light);
  await page.click('#theme');
  assert.equal(await ground(), light);

  await open('long.html');
  assert.match(await page.innerText('#bounds'), /first 20,000 steps, and leaves out 10,0/);
  await page.keyboard.press('End');
  assert.equal(await step(), 20000);
  assert.deepEqual(problems, []);
  console.log('passed');
} finally {
  await browser.close();
}
