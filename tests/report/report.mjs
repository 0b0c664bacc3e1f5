// Uses the reports of short.html, long.html and a lesson, which are in the given folder.

import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inChromium } from './browser.mjs';

await inChromium((request) => request.isNavigationRequest(), async (page, { texts, step, fitsTheScreen }) => {
  const open = (name, hash = '') => page.goto(pathToFileURL(path.join(process.argv[2], name)).href + hash);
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

  await page.keyboard.press('End');
  await page.click('#console >> text=from the microtask');
  assert.deepEqual([await texts('#stack span'), await markedLine()], [['50 ms timer', 'then'], '5']);
  assert.deepEqual((await texts('#why span')).slice(0, 3), ['then', '50 ms timer', 'script']);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  assert.deepEqual([await texts('#microtasks span'), await texts('#console .future')], [[], []]);
  await page.keyboard.press('ArrowLeft');
  await page.check('#show-all');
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
  assert.match(await page.innerText('#bounds'), /first 39,998 steps, and leaves out 10,0/);
  await page.keyboard.press('End');
  assert.match(await page.innerText('#narration'), /the run went on/);

  await open('lesson.html');
  assert.deepEqual([await texts('#console button'), await page.isHidden('#timers')], [[], true]);
  assert(await page.locator('#source .keyword').count());
  const told = [];
  for (let last = -1; last < (last = await step()); await page.keyboard.press('ArrowRight')) {
    told.push(await page.innerText('#telling'));
    assert(await fitsTheScreen());
  }
  assert.deepEqual(await texts('#console button'), ['0', '1', '2', '3', '4', '5', '6']);
  assert(!told.some((it) => /parsing/.test(it)));
  const [first, second] = [1, 2].map((n) => told.findIndex((it) => new RegExp(`Hidden tick ${n} of 2.*promise-ticks.js:6`).test(it)));
  assert(0 < first && first < second, told.join('\n'));

  await page.goto('about:blank');
  await open('lesson.html', `#step=${first + 1}&language=zh`);
  assert.equal(await step(), first);
  assert.match(await page.innerText('#explanation'), /隐藏的微任务/);
  assert(await fitsTheScreen());
  await page.selectOption('#language', 'en');
  await page.locator('#clock').click({ position: { x: 1200, y: 5 } });
  assert((await step()) > second);
});
