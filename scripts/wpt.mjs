#!/usr/bin/env node
// Runs Web Platform Tests on jsloop, and on Chromium for comparison. Run `npm ci` in this folder first.

import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { JSLOOP, launchChromium, openPage, printTable, serve } from './tools.mjs';
import { FOLDERS, findTests } from './wpt/catalogue.mjs';
import { MARK, makeSite } from './wpt/site.mjs';

const USAGE = `usage: wpt.mjs [--chromium] [--verbose] [--jobs N] CHECKOUT [PART-OF-A-NAME...]
Runs the tests, prints a count for each folder, and fails if the results are not those in
wpt/expected-failures.txt. A file passes if all of its subtests do.
  --chromium  run the same files in Chromium too
  --verbose   say what failed in expected failures too, and name the tests that are left out
  --jobs      tests to run at once; 4 by default`;

/** The harness gives its longest tests 60 s. */
const TIMEOUT_MS = 70000;
const MOST_FAILURES_SHOWN = 6;

const {
  values: options,
  positionals: [root, ...filters],
} = parseArgs({
  allowPositionals: true,
  options: { chromium: { type: 'boolean' }, verbose: { type: 'boolean' }, jobs: { type: 'string', default: '4' } },
});
if (!root || !existsSync(path.join(root, 'resources/testharness.js')) || !(Number(options.jobs) >= 1)) {
  console.error(USAGE);
  process.exit(2);
}
const tests = findTests(root).filter((it) => !filters.length || filters.some((part) => it.name.includes(part)));
const names = tests.filter((it) => !it.need).map((it) => it.name);
const site = makeSite(root, names);
process.on('exit', () => rmSync(site, { recursive: true }));

/** Returns what failed. @param {string} name @returns {Promise<string[]>} */
async function inJsloop(name) {
  const child = spawn(
    JSLOOP,
    ['--headless', '--offline', '--root', '.', '--script-timeout', '0', '--until', `${TIMEOUT_MS}ms`, name],
    { cwd: site, timeout: TIMEOUT_MS },
  );
  let complaints = '';
  child.stderr.on('data', (text) => {
    complaints = (complaints + text).slice(-500);
  });
  for await (const line of createInterface(child.stdout)) {
    if (!line.startsWith(MARK)) continue;
    child.kill();
    return JSON.parse(line.slice(MARK.length).replace(/(?<!\\)\\x/g, '\\u00'));
  }
  return [`no results: ${complaints}`];
}

/**
 * @param {import('playwright-core').Browser} browser
 * @param {string} origin
 * @param {string} name
 * @returns {Promise<string[]>}
 */
async function inChromium(browser, origin, name) {
  const page = await openPage(browser, origin);
  const line = page.waitForEvent('console', { predicate: (it) => it.text().startsWith(MARK), timeout: 0 });
  page.goto(`${origin}/${name}`).catch(() => {});
  const results = line.then(
    (it) => JSON.parse(it.text().slice(MARK.length)),
    () => ['the page closed'],
  );
  return Promise.race([results, sleep(TIMEOUT_MS, ['no results'], { ref: false })]).finally(() => page.close());
}

/** @param {(name: string) => Promise<string[]>} run */
async function runAll(run) {
  const failures = /** @type {Map<string, string[]>} */ (new Map());
  const waiting = names.values();
  await Promise.all(
    Array.from({ length: Number(options.jobs) }, async () => {
      for (const name of waiting) failures.set(name, await run(name));
    }),
  );
  return failures;
}

async function runAllInChromium() {
  const [browser, { origin, close }] = await Promise.all([launchChromium(), serve(site)]);
  return runAll((name) => inChromium(browser, origin, name)).finally(() => Promise.all([browser.close(), close()]));
}

const ours = await runAll(inJsloop);
const theirs = options.chromium && (await runAllInChromium());

const expected = new Set(
  readFileSync(new URL('wpt/expected-failures.txt', import.meta.url), 'utf8').match(/(?<=^ +)\S+/gm),
);
for (const { name, need } of tests) {
  const failures = ours.get(name) ?? [];
  const isSurprise = !need && expected.has(name) !== failures.length > 0;
  if (isSurprise) process.exitCode = 1;
  if (!isSurprise && !(options.verbose && (need || failures.length))) continue;
  const verdict = need ? `needs ${need}` : failures.length ? `${failures.length} failed` : 'passes now';
  console.log(`${name}: ${verdict}${theirs?.get(name)?.length ? ' (fails in Chromium)' : ''}`);
  for (const failure of failures.slice(0, MOST_FAILURES_SHOWN))
    console.log(`    ${JSON.stringify(failure.slice(0, 240))}`);
}

const needs = ['iframes', 'a special server', 'shared or service workers'];
/** @param {string} title @param {typeof tests} group */
const row = (title, group) => [
  title,
  group.filter((it) => !it.need).length,
  ...(theirs ? [ours, theirs] : [ours]).map(
    (failures) => group.filter((it) => failures.get(it.name)?.length === 0).length,
  ),
  ...needs.map((need) => group.filter((it) => it.need === need).length),
];
printTable(
  ['Folder', 'Run', 'jsloop', ...(theirs ? ['Chromium'] : []), ...needs.map((it) => `Need ${it}`)],
  [
    ...FOLDERS.map((folder) =>
      row(
        folder.replace(/^html\/.*\//, '…/'),
        tests.filter((it) => it.folder === folder),
      ),
    ),
    row('All', tests),
  ],
);
