// Playwright Test suites, with jsloop as the browser and with Chromium.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { JSLOOP, ROOT, chromiumPath, printTable } from '../tools.mjs';
import { SCRATCH, here, median, megabytesOf } from './measure.mjs';

const APP = path.join(ROOT, 'examples/search-app');
const SUITE = path.join(SCRATCH, 'suite');
const SAMPLE_INTERVAL_MS = 100;

/** Playwright gives each browser a process group, which its first process leads. */
function browserGroups() {
  const isBrowser = (/** @type {string} */ id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8').includes('--remote-debugging-pipe');
    } catch {
      return false; // It has ended.
    }
  };
  return readdirSync('/proc').filter(Number).filter(isBrowser).map(Number);
}

/** Reading a browser's memory slows it, so that has a run of its own.
 * @param {string} name @param {Record<string, string>} settings @param {boolean} isWeighed */
async function runSuite(name, settings, isWeighed) {
  const [start, env] = [performance.now(), { ...process.env, ...settings }];
  const runner = spawn('node_modules/.bin/playwright', ['test', '--grep', `${name}:`], {
    cwd: SUITE,
    env,
    stdio: 'ignore',
  });
  let megabytes = 0;
  const weigh = () => (megabytes = Math.max(megabytes, ...browserGroups().map(megabytesOf)));
  const sampler = isWeighed ? setInterval(weigh, SAMPLE_INTERVAL_MS) : undefined;
  const [status] = await once(runner, 'exit');
  clearInterval(sampler);
  if (status !== 0) throw new Error(`the ${name} suite failed in ${settings.BROWSER_PATH}`);
  return { seconds: (performance.now() - start) / 1000, megabytes };
}

/** @param {number} runs */
export async function automation(runs) {
  cpSync(here('suite'), SUITE, { recursive: true });
  symlinkSync(path.join(APP, 'node_modules'), path.join(SUITE, 'node_modules'));
  const vite = spawn('node_modules/.bin/vite', ['--host', '127.0.0.1'], {
    cwd: APP,
    env: { ...process.env, NO_COLOR: '1' },
  });
  process.on('exit', () => vite.kill());
  let APP_URL = '';
  while (!APP_URL) APP_URL = /http:\S+/.exec(await once(vite.stdout, 'data').then(String))?.[0];

  /** @type {[string, Record<string, string>][]} */
  const browsers = [
    ['Chromium', { APP_URL, BROWSER_PATH: chromiumPath() }],
    ['jsloop', { APP_URL, BROWSER_PATH: JSLOOP }],
    ['jsloop, virtual clock', { APP_URL, BROWSER_PATH: JSLOOP, JSLOOP_CLOCK: 'virtual' }],
  ];
  const rows = [];
  for (const name of ['quick', 'waiting']) {
    /** @type {{megabytes: number, times: number[]}[]} */
    const results = [];
    for (const [, settings] of browsers) results.push({ ...(await runSuite(name, settings, true)), times: [] });
    for (let run = 0; run < runs; run++)
      for (const [index, [, settings]] of browsers.entries())
        results[index].times.push((await runSuite(name, settings, false)).seconds);
    const [theirs] = results;
    for (const [index, { times, megabytes }] of results.entries()) {
      const time = `${median(times).toFixed(1)} s, ${(median(times) / median(theirs.times)).toFixed(2)}`;
      rows.push([
        name,
        browsers[index][0],
        time,
        `${megabytes.toFixed(0)} MB, ${(megabytes / theirs.megabytes).toFixed(2)}`,
      ]);
    }
  }
  vite.kill();
  printTable(['Twenty tests', 'Browser', "Time, and its share of Chromium's", 'Peak memory, and its share'], rows);
}
