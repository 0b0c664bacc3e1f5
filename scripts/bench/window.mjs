// The figures that need a display.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { JSLOOP, launchChromium, printTable } from '../tools.mjs';
import { SCRATCH, here, measure, median } from './measure.mjs';

const FRAMES = 300;
const RATE = 60;
const PAGES = [
  'boxes.html?n=200',
  'boxes.html?n=1000',
  'boxes.html?n=2000',
  'boxes.html?n=4000',
  'boxes.html?n=6000',
  'particles.html?n=200',
  'particles.html?n=1500',
  'links.html?n=100',
  'chart.html?n=100',
];

/** Frames presented a second, and the share of the display's that were not. @param {string} page */
function inJsloop(page) {
  measure(JSLOOP, '--refresh-rate', `${RATE}`, '--frames', `${FRAMES}`, '--stats', `${SCRATCH}/stats.json`, here(page));
  const { frames_presented: presented, seconds } = JSON.parse(readFileSync(`${SCRATCH}/stats.json`, 'utf8'));
  return [(presented - 1) / seconds, Math.max(0, 1 - presented / (Math.round(seconds * RATE) + 1))];
}

/** Frame callbacks a second, which is no less than what it presents. @param {string} page */
async function inChromium(page) {
  const browser = await launchChromium({ headless: false });
  const [file, query] = page.split('?');
  const tab = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await tab.addInitScript(`const times = [], request = requestAnimationFrame;
    requestAnimationFrame = (callback) => request((time) => { times.push(time); callback(time) });
    globalThis.times = times`);
  await Promise.all([
    tab.waitForEvent('console', { predicate: (it) => it.text() === 'done', timeout: 0 }),
    tab.goto(`${pathToFileURL(here(file))}?${query}`),
  ]);
  const rate = await tab.evaluate('1000 * (times.length - 1) / (times.at(-1) - times[0])');
  await browser.close();
  return Number(rate);
}

/** The share of a core that a page with nothing pending takes. */
async function idleLoad() {
  const child = spawn(JSLOOP, [here('startup.html')]);
  const ticks = () =>
    readFileSync(`/proc/${child.pid}/stat`, 'utf8')
      .split(' ')
      .slice(13, 15)
      .reduce((sum, it) => sum + Number(it), 0);
  await once(child.stdout, 'data').then(() => sleep(2000));
  const before = ticks();
  await sleep(10000);
  const load = (ticks() - before) / 1000;
  child.kill();
  return load;
}

/** @param {number} runs */
export async function inWindow(runs) {
  if (!process.env.DISPLAY) throw new Error('the window needs DISPLAY; try xvfb-run');
  // A page under the pointer is hit-tested in each frame, and where a window opens is a matter of chance.
  // Xvfb puts the pointer back in the middle when its last client leaves, so this one stays.
  const mover = spawn('xdotool', ['mousemove', '9999', '9999', 'sleep', '86400'], { stdio: 'inherit' });
  process.on('exit', () => mover.kill());
  await once(mover, 'spawn');
  mover.unref();
  const rows = [];
  for (const page of PAGES) {
    const samples = /** @type {number[][]} */ ([]);
    while (samples.length < runs) samples.push([...inJsloop(page), await inChromium(page)]);
    const [ours, dropped, theirs] = [0, 1, 2].map((column) => median(samples.map((it) => it[column])));
    rows.push([page, ours.toFixed(1), `${(100 * dropped).toFixed(1)}%`, theirs.toFixed(1), (ours / theirs).toFixed(2)]);
  }
  printTable(['Frames a second', 'jsloop', 'Dropped', 'Chromium', 'Ratio'], rows);
  const lateness = Array.from({ length: runs }, () =>
    measure(JSLOOP, '--until', '10s', here('lateness.html')).stdout.split(' ').map(Number),
  );
  const [usual, worst] = [0, 1].map((column) => median(lateness.map((it) => it[column])).toFixed(2));
  console.log(`Timers are late by ${usual} ms at the median, and ${worst} ms at the 99th percentile.`);
  console.log(`A waiting page takes ${(100 * (await idleLoad())).toFixed(1)}% of a core.`);
}
