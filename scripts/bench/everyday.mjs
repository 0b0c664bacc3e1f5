// Ordinary work at a large size, beside a Chromium that is already running.

import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { launchChromium, printTable } from '../tools.mjs';
import { writeApp } from './app.mjs';
import { compare, headless, here, inColdChromium } from './measure.mjs';

/** It is done when a task that waits its turn behind all the page's own has run, and then a frame. */
const SETTLED = `new Promise((resolve) =>
  scheduler.postTask(() => requestAnimationFrame(() => setTimeout(resolve)), { priority: 'background' }))`;

/** @param {import('playwright-core').Browser} browser @param {string} page */
async function inWarmChromium(browser, page) {
  const [file, query = ''] = page.split('?');
  const tab = await browser.newPage({ viewport: { width: 800, height: 600 } });
  const start = performance.now();
  await tab.goto(`${pathToFileURL(here(file))}?${query}`, { timeout: 0 });
  await tab.evaluate(SETTLED);
  const seconds = (performance.now() - start) / 1000;
  await tab.close();
  return { seconds, megabytes: 0, stdout: '' };
}

/** Lists the pieces that take a second or more. @param {number} runs */
export async function everyday(runs) {
  const names = readFileSync(here('everyday.html'), 'utf8').match(/(?<=^ {2})\w+(?=: \[)/gm);
  const browser = await launchChromium();
  const rows = [];
  for (const name of names) {
    const page = `everyday.html?work=${name}&scale=10`;
    const first = headless(page);
    if (first.stdout !== 'done\n') throw new Error(`${name} printed the wrong thing`);
    if (first.seconds < 1) continue;
    // That run counts as the first turn, since some take over a minute.
    const taken = [first];
    const contenders = [() => taken.pop() ?? headless(page), () => inWarmChromium(browser, page)];
    const [ours, theirs] = await compare(runs, contenders, 'done\n');
    if (!ours.isRight) throw new Error(`${name} printed the wrong thing`);
    const ratio = ours.seconds / theirs.seconds;
    const shown = ratio > 5 && ours.seconds >= 1 ? `**${ratio.toFixed(1)}**` : ratio.toFixed(1);
    rows.push([name, `${ours.seconds.toFixed(2)} s`, `${theirs.seconds.toFixed(2)} s`, shown]);
    console.error(rows.at(-1).join('  '));
  }
  await browser.close();
  console.log(`\n${names.length - rows.length} of ${names.length} take under a second.`);
  printTable(['Work', 'jsloop', 'Chromium', 'Ratio'], rows);
}

/** @param {number} runs */
export async function app(runs) {
  const [page, browser] = [writeApp(), await launchChromium()];
  const contenders = [() => headless(page), () => inColdChromium(page), () => inWarmChromium(browser, page)];
  const [ours, ...others] = await compare(runs, contenders, '40\ndone\n');
  await browser.close();
  if (!ours.isRight) throw new Error('the app printed the wrong thing');
  const cells = others.map((it) => `${it.seconds.toFixed(2)} s, ratio ${(ours.seconds / it.seconds).toFixed(2)}`);
  printTable(
    ['jsloop', 'Chromium from cold', 'Chromium, already running'],
    [[`${ours.seconds.toFixed(2)} s`, ...cells]],
  );
}
