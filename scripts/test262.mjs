#!/usr/bin/env node
// Runs test262, the language's own suite, on jsloop. Run `npm ci` in this folder first.

import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { FOLDERS, NEEDS, findNames, readTest } from './test262/catalogue.mjs';
import { Site } from './test262/run.mjs';
import { printTable } from './tools.mjs';

const USAGE = `usage: test262.mjs [OPTIONS] CHECKOUT [PART-OF-A-NAME...]
Runs the tests, prints a count for each folder, and fails if any ends in an internal error.
A file passes if it does so both as sloppy and as strict code, where it allows both.
  --jobs N       tests to run at once; 4 by default
  --one-variant  run a file that allows both as sloppy code only, which halves the time
  --skip WORD    pass over files with this feature, or with this in their name; may be repeated
  --timeout N    the seconds that a test may take; 10 by default
  --results F    write a line for each file to F, in an order that lets diff compare two runs
  --verbose      name every file that does not pass, and say why`;

const VERDICTS = ['passed', 'failed', 'stopped by a limit', 'internal error'];
const LONGEST_DETAIL = 300;

const {
  values: options,
  positionals: [root, ...filters],
} = parseArgs({
  allowPositionals: true,
  options: {
    jobs: { type: 'string', default: '4' },
    'one-variant': { type: 'boolean' },
    skip: { type: 'string', multiple: true, default: [] },
    timeout: { type: 'string', default: '10' },
    results: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});
if (
  !root ||
  !existsSync(path.join(root, 'harness/sta.js')) ||
  !(Number(options.jobs) >= 1) ||
  !(Number(options.timeout) > 0)
) {
  console.error(USAGE);
  process.exit(2);
}
const names = findNames(root).filter((name) => !filters.length || filters.some((part) => name.includes(part)));
if (!names.length) {
  console.error('No test has such a name.');
  process.exit(2);
}
const site = new Site(root);
process.on('exit', () => site.remove());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

/** @typedef {{ verdict: string, detail?: string }} Result */

/** The worst result of a file's variants. @param {string} name @returns {Promise<Result>} */
async function runFile(name) {
  const test = readTest(root, name);
  if (options.skip.some((word) => name.includes(word) || test.features.includes(word))) return { verdict: 'skipped' };
  if (test.need) return { verdict: `needs ${test.need}` };
  let worst = /** @type {Result} */ ({ verdict: 'passed' });
  for (const variant of options['one-variant'] ? test.variants.slice(0, 1) : test.variants) {
    const { verdict, detail = '' } = await site.run(test, variant, Number(options.timeout));
    if (VERDICTS.indexOf(verdict) > VERDICTS.indexOf(worst.verdict))
      worst = { verdict, detail: `(${variant}) ${detail}` };
    if (verdict === 'stopped by a limit') break;
  }
  return worst;
}

/** @param {string} name @param {Result} result */
function report(name, { verdict, detail = '' }) {
  if (verdict === 'skipped') return;
  const line = `${name}: ${verdict} ${detail.replace(/\s+/g, ' ').slice(0, LONGEST_DETAIL)}`.trim();
  if (options.results) appendFileSync(options.results, `${line}\n`);
  if (verdict === 'internal error') process.exitCode = 1;
  if (verdict === 'internal error' || (options.verbose && verdict !== 'passed')) console.log(line);
}

if (options.results) writeFileSync(options.results, '');
const results = /** @type {Map<string, Result>} */ (new Map());
const waiting = names.values();
let reported = 0;
await Promise.all(
  Array.from({ length: Number(options.jobs) }, async () => {
    for (const name of waiting) {
      results.set(name, await runFile(name));
      // In the order of the names, whichever job ends first.
      for (; results.has(names[reported]); reported++) report(names[reported], results.get(names[reported]));
    }
  }),
);

/** @param {string} title @param {string[]} group */
function row(title, group) {
  const count = (/** @type {string} */ verdict) => group.filter((name) => results.get(name).verdict === verdict).length;
  const counts = VERDICTS.map(count);
  return [
    title,
    counts.reduce((sum, each) => sum + each),
    ...counts,
    ...Object.keys(NEEDS).map((need) => count(`needs ${need}`)),
  ];
}
printTable(
  [
    'Folder',
    'Run',
    'Passed',
    'Failed',
    'Stopped by a limit',
    'Internal errors',
    ...Object.keys(NEEDS).map((need) => `Need ${need}`),
  ],
  [
    ...FOLDERS.map((folder) =>
      row(
        folder,
        names.filter((name) => name.startsWith(`${folder}/`)),
      ),
    ),
    row('All', names),
  ],
);
