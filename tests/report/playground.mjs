// Uses the playground at the given URL as a class would.

import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { mkdtempSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inChromium } from './browser.mjs';

const url = new URL(process.argv[2]);
const folder = mkdtempSync(path.join(tmpdir(), 'playground-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

await inChromium((request) => /^(file|blob):/.test(request.url()) || request.url().startsWith(url.origin), async (page, { texts, step, fitsTheScreen }) => {
  const write = (code) => page.locator('.cm-content').fill(code);
  const ended = () => page.waitForFunction(() => document.getElementById('status').textContent !== 'Running…');
  async function run(code) {
    if (code) await write(code);
    await page.click('#run');
    await ended();
    return page.innerText('#status');
  }
  async function output(code) {
    await run(code);
    await page.click('#last');
    return texts('#console button');
  }

  // Each push and pop of the first example, by keyboard alone
  await page.goto(url.href);
  await page.locator('.cm-content').press('Control+Enter');
  await ended();
  const stacks = [];
  for (let last = -1; last < (last = await step()); await page.keyboard.press('ArrowRight')) {
    const stack = (await texts('#calls span')).join(' ');
    if (stack !== stacks.at(-1)) stacks.push(stack);
    if (stack === 'say() onPromise()') assert.deepEqual(await texts('#tasks span'), ['0 ms timer (onTimer)']);
    if (stack.startsWith('say()')) assert.match(await page.innerText('#editor .current'), /say|log|}/);
    assert(await fitsTheScreen());
  }
  const [main, say] = ['main() (top level)', 'say() main() (top level)'];
  const callback = (name) => ['', name, `say() ${name}`, name];
  assert.deepEqual(stacks, ['(top level)', main, say, main, say, main, ...callback('onPromise()'), ...callback('onTimer()'), '']);
  assert.deepEqual(await texts('#console button'), ['main begins', 'main ends', 'the promise', 'the timer']);

  for (const name of (await page.locator('#examples option').allTextContents()).slice(1)) {
    await page.selectOption('#examples', name);
    assert.doesNotMatch(await run(), /error|cannot|Error/, name);
    assert(!(await page.locator('#console').textContent()).includes('cannot load'), name);
  }

  // An animation is shown whole, though its first frame comes first
  await page.selectOption('#kind', 'html');
  const frames = await output('<script>let n = 0; requestAnimationFrame(function f() { console.log(++n); requestAnimationFrame(f) })</script>');
  assert.deepEqual([frames.length >= 60, frames[0], frames[59]], [true, '1', '60']);
  assert.match(await page.innerText('#status'), /after 60 frames/);

  await page.selectOption('#kind', 'js');
  const timers = 'for (const n of [1, 2]) setTimeout(() => { console.log(n); Promise.resolve().then(() => console.log(-n)) })';
  for (const [platform, expected] of [['node10', '1 2 -1 -2'], ['node', '1 -1 2 -2'], ['browser', '1 -1 2 -2']]) {
    await page.selectOption('#platform', platform);
    assert.equal((await output(timers)).join(' '), expected, platform);
  }

  assert.match(await run('let a = 1;\nlet b = ;'), /SyntaxError/);
  await page.keyboard.press('ArrowDown');
  assert.equal(await page.innerText('#editor .current'), 'let b = ;');

  const markup = '</script><img src=x onerror="window.injected = 1"><!--';
  assert.deepEqual(await output(`console.log(${JSON.stringify(markup)})`), [markup]);
  assert.match(await run(`throw ${JSON.stringify(markup)}`), /<img src=x/);
  assert.deepEqual([await page.locator('img[src=x]').count(), await page.evaluate('window.injected')], [0, undefined]);

  assert.match(await run("console.log('before'); for (;;);"), /the page was stopped.*10s/);
  await page.click('#last');
  assert.equal((await texts('#console button'))[0], 'before');
  await page.click('#run');
  await page.click('#stop');
  await ended();
  assert.match(await page.innerText('#status'), /You stopped/);

  await write("setTimeout(() => console.log('timer')); onmessage = () => console.log('message'); postMessage('')");
  await page.click('#explore');
  await page.waitForSelector('#outcomes[open]');
  const outcomes = await texts('#outcomes pre');
  assert.deepEqual(outcomes.toSorted(), ['message\ntimer\n', 'timer\nmessage\n']);
  await page.click('text=Step through outcome 2');
  await ended();
  await page.click('#last');
  const lines = await texts('#console button');
  assert.match(lines[0], /came before/);
  assert.equal(`${lines.slice(1).join('\n')}\n`, outcomes[1]);

  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  await download.saveAs(path.join(folder, 'saved.html'));

  // A link has the code but not the secret, and runs nothing
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  await page.click('#link');
  const link = await page.evaluate('window.copied');
  assert(!link.includes(url.pathname));
  const posted = [];
  page.on('request', (request) => request.method() === 'POST' && posted.push(request.url()));
  await page.goto(link, { waitUntil: 'commit' });
  await page.waitForSelector('text=This code came with the link');
  assert.match(await page.innerText('.cm-content'), /onmessage/);
  await page.waitForLoadState('networkidle');
  assert.deepEqual(posted, []);

  await page.goto(pathToFileURL(path.join(folder, 'saved.html')).href);
  await page.keyboard.press('End');
  assert.deepEqual(await texts('#console button'), lines);
});
