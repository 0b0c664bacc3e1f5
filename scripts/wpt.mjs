#!/usr/bin/env node
// Runs on jsloop the Web Platform Tests that Chromium passes. Run `npm ci` in this folder first.

import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { JSLOOP, launchChromium, openPage, printTable, serve } from './tools.mjs';
import { NEEDS, findTests } from './wpt/catalogue.mjs';
import { MARK, makeSite } from './wpt/site.mjs';

const USAGE = `usage: wpt.mjs [--chromium] [--verbose] [--jobs N] CHECKOUT [PART-OF-A-NAME...]
Runs the tests that Chromium passes, prints a count for each folder, and fails if the results
are not those in wpt/expected-failures.txt. A file passes if all of its subtests do.
  --chromium  first run the tests in Chromium, and save which fail in wpt/failing-in-chromium.txt
  --verbose   say what failed in expected failures too, and name the tests that are left out
  --jobs      tests to run at once; 4 by default`;

const FAILING_IN_CHROMIUM = new URL('wpt/failing-in-chromium.txt', import.meta.url);
const EXPECTED_FAILURES = new URL('wpt/expected-failures.txt', import.meta.url);

/** The harness gives its longest tests 60 s. */
const TIMEOUT_MS = 70000;
const CLOSING_MS = 2000;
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
  // A page that is in the middle of a navigation may never answer the request to close.
  const close = () => Promise.race([page.context().close(), sleep(CLOSING_MS, undefined, { ref: false })]);
  return Promise.race([results, sleep(TIMEOUT_MS, ['no results'], { ref: false })]).finally(close);
}

/** @param {string[]} chosen @param {(name: string) => Promise<string[]>} run */
async function runAll(chosen, run) {
  const failures = /** @type {Map<string, string[]>} */ (new Map());
  const waiting = chosen.values();
  await Promise.all(
    Array.from({ length: Number(options.jobs) }, async () => {
      for (const name of waiting) failures.set(name, await run(name));
    }),
  );
  return failures;
}

async function runAllInChromium() {
  const [browser, { origin, close }] = await Promise.all([launchChromium(), serve(site)]);
  return runAll(names, (name) => inChromium(browser, origin, name)).finally(() =>
    Promise.all([browser.close(), close()]),
  );
}

const failingInChromium = new Set(readFileSync(FAILING_IN_CHROMIUM, 'utf8').match(/\S+/g));
if (options.chromium) {
  for (const [name, failures] of await runAllInChromium()) {
    if (failures.length) failingInChromium.add(name);
    else failingInChromium.delete(name);
  }
  writeFileSync(FAILING_IN_CHROMIUM, `${[...failingInChromium].sort().join('\n')}\n`);
}
const ours = await runAll(
  names.filter((name) => !failingInChromium.has(name)),
  inJsloop,
);

const expected = new Set(readFileSync(EXPECTED_FAILURES, 'utf8').match(/(?<=^ +)\S+/gm));
for (const { name, need } of tests) {
  const failures = ours.get(name);
  if (!failures) {
    if (options.verbose) console.log(`${name}: ${need ? `needs ${need}` : 'fails in Chromium'}`);
    continue;
  }
  const isSurprise = expected.has(name) !== failures.length > 0;
  if (isSurprise) process.exitCode = 1;
  if (!isSurprise && !(options.verbose && failures.length)) continue;
  console.log(`${name}: ${failures.length ? `${failures.length} failed` : 'passes now'}`);
  for (const failure of failures.slice(0, MOST_FAILURES_SHOWN))
    console.log(`    ${JSON.stringify(failure.slice(0, 240))}`);
}

const needs = NEEDS.map(([need]) => need);

/** @param {string} title @param {typeof tests} group */
function row(title, group) {
  const counted = group.filter((it) => ours.has(it.name));
  const passed = counted.filter((it) => ours.get(it.name).length === 0);
  const share = counted.length ? `${Math.floor((100 * passed.length) / counted.length)}%` : '';
  const failedInChromium = group.filter((it) => !it.need && !ours.has(it.name));
  const needing = needs.map((need) => group.filter((it) => it.need === need).length);
  return [title, counted.length, passed.length, share, failedInChromium.length, ...needing];
}

const folderRows = [...new Set(tests.map((it) => it.folder))].map((folder) =>
  row(
    folder.replace(/^html\/.*\//, '…/'),
    tests.filter((it) => it.folder === folder),
  ),
);
printTable(
  ['Folder', 'Chromium passes', 'jsloop passes', 'Share', 'Chromium fails', ...needs.map((it) => `Need ${it}`)],
  [...folderRows, row('All', tests)],
);
