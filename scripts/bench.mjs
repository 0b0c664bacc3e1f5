#!/usr/bin/env node
// Measures jsloop beside jsdom, happy-dom and Chromium. Run `npm ci` in this folder and in `tests` first.

import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { automation } from './bench/automation.mjs';
import { app, everyday } from './bench/everyday.mjs';
import { SCRATCH, compare, headless, here, inColdChromium, measure, median } from './bench/measure.mjs';
import { play } from './bench/play.mjs';
import { profile } from './bench/profile.mjs';
import { inWindow } from './bench/window.mjs';
import { JSLOOP, printTable } from './tools.mjs';

/** @param {{seconds: number, megabytes: number, isRight: boolean}} result */
const cell = ({ seconds, megabytes, isRight }) =>
  `${seconds.toPrecision(3)} s, ${megabytes.toFixed(0)} MB${isRight ? '' : ', wrong output'}`;

/** @param {number} runs */
async function pages(runs) {
  const rows = [];
  for (const name of ['startup', 'timers', 'rows', 'boxes', 'microtasks', 'react', 'particles']) {
    const page = `${name}.html`;
    // Neither library has a canvas.
    const libraries =
      name === 'particles'
        ? []
        : ['happy-dom', 'jsdom'].map((it) => () => measure(process.execPath, here('other-dom.mjs'), it, here(page)));
    const [ours, chromium, ...others] = await compare(
      runs,
      [() => headless(page), () => inColdChromium(page), ...libraries],
      readFileSync(here(`${name}.out`), 'utf8'),
    );
    if (!ours.isRight) process.exitCode = 1;
    rows.push([
      name,
      cell(ours),
      ...[others[0], others[1], chromium].map((it) =>
        it ? `**${(it.seconds / ours.seconds).toFixed(1)}×** ${cell(it)}` : '',
      ),
    ]);
  }
  printTable(['Page', 'jsloop', 'happy-dom', 'jsdom', 'Chromium'], rows);
}

/** @param {number} runs */
async function growth(runs) {
  const rows = [];
  for (const kind of ['timers', 'nodes', 'siblings', 'listeners', 'records']) {
    const results = await compare(
      runs,
      [1, 10000, 100000].map((size) => () => headless(`growth.html?${kind}=${size}`)),
      'done\n',
    );
    const [empty, small, large] = results.map((it) => it.seconds);
    rows.push([kind, ...results.slice(1).map(cell), ((large - empty) / (small - empty)).toFixed(1)]);
  }
  printTable(['Growth', '10,000', '100,000', 'Ratio, less start-up'], rows);
}

async function memory() {
  const counts = ['10000', '30000', '100000'];
  const rows = [];
  for (const page of ['churn.html', 'feed.html']) {
    const results = await compare(
      1,
      counts.map((it) => () => headless(page, '--frames', it)),
    );
    rows.push([page, ...results.map(cell)]);
  }
  printTable(['Frames', ...counts], rows);
}

/** @param {number} runs */
async function windows(runs) {
  const rows = [];
  const counts = [0, 500, 2000, 4000];
  for (const thing of [
    'empty iframes',
    'iframes with a script',
    'navigations of an iframe',
    'navigations of the page',
  ]) {
    const contenders = counts.map(
      (n) => () => headless(`windows.html?n=${n}&thing=${thing}`, '--until', '1000s', '--script-timeout', '0'),
    );
    const results = await compare(runs, contenders, 'done\n');
    const each = (1000 * (results[2].seconds - results[0].seconds)) / counts[2];
    rows.push([thing, `${each.toFixed(2)} ms`, ...results.slice(1).map(cell)]);
  }
  printTable(['One after another', 'Each', ...counts.slice(1).map(String)], rows);
}

/** @param {number} runs */
async function views(runs) {
  const rows = [];
  const flags = [['--explain'], ['--trace', `${SCRATCH}/trace.json`], ['--report', `${SCRATCH}/report.html`]];
  for (const name of ['timers', 'rows', 'boxes', 'microtasks', 'react']) {
    const [plain, ...watched] = await compare(
      runs,
      [[], ...flags].map((it) => () => headless(`${name}.html`, ...it)),
    );
    rows.push([name, ...watched.map((it) => (it.seconds / plain.seconds).toFixed(2))]);
  }
  printTable(['Time against a plain run', ...flags.map((it) => `\`${it[0]}\``)], rows);
}

/** @param {number} runs */
function explore(runs) {
  const rate = (/** @type {string} */ page) => {
    const { seconds, stdout } = measure(
      JSLOOP,
      'explore',
      '--json',
      '--jobs',
      '1',
      '--runs',
      '500',
      '--random-runs',
      '0',
      here(page),
    );
    return JSON.parse(stdout).runs / seconds;
  };
  const rows = ['races.html', 'races-of-messages.html'].map((page) => [
    page,
    median(Array.from({ length: runs }, () => rate(page))).toFixed(0),
  ]);
  printTable(['`explore` on one core', 'Schedules a second'], rows);
}

/** @type {Record<string, (runs: number) => unknown>} */
const PARTS = {
  pages,
  profile,
  app,
  window: inWindow,
  everyday,
  growth,
  memory,
  windows,
  views,
  explore,
  play,
  automation,
};
const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' } },
});
if (!names.every((it) => Object.hasOwn(PARTS, it)) || !(Number(options.runs) >= 1)) {
  console.error(`usage: bench.mjs [--runs N] [${Object.keys(PARTS).join(' | ')}]...`);
  process.exit(2);
}
console.log(`${cpus().length} cores of ${cpus()[0].model}; Node ${process.version}; medians of ${options.runs} runs`);
for (const name of names.length ? names : Object.keys(PARTS)) await PARTS[name](Number(options.runs));
