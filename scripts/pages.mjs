#!/usr/bin/env node
// Runs generated pages in Chromium and in jsloop, which must print the same. Run `npm ci` in this folder first.

import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Recorder, SUPPORT, UNFINISHED } from './pages/chromium.mjs';
import { AREAS, filesOf, generate } from './pages/generate.mjs';
import { shrink } from './pages/shrink.mjs';
import { JSLOOP, printTable, ROOT } from './tools.mjs';

/** @import { Files, Page } from './pages/generate.mjs' */

const RUNS = 3;
/** A race can end the same way three times by luck. */
const RUNS_OF_SUSPECT = 12;

const USAGE = `usage: pages.mjs [OPTIONS] [SEED...]
Prints the seeds whose pages differ and a count for each area, and fails if any differs. A page is stable if
Chromium prints the same ${RUNS} times. One that jsloop gets wrong, or that is saved, must do so ${RUNS_OF_SUSPECT} times.
  --first N      the first seed, unless seeds are given; 1 by default
  --count N      how many stable pages to try; 2000 by default
  --jobs N       pages to run at once; 2 by default. More make more pages unstable.
  --area NAME    run only the pages that have no area but these; may be repeated
                 (${Object.keys(AREAS).join(', ')}, or scheduling, which every page has)
  --shrink       make each differing page small, and print it with both outputs
  --show         print each page, with each output that Chromium gave and with jsloop's
  --save FOLDER  write each stable page there as a case; with --shrink, only the small ones that differ
  --cache FOLDER where Chromium's outputs are kept; target/pages by default. Empty it for a new Chromium.`;

/** @typedef {'matches' | 'differs' | 'unstable' | 'unstable when run again'} Verdict */
/** @typedef {{ verdict: Verdict, files: Files, expected: string[], found?: string, notices?: string }} Outcome */

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    first: { type: 'string', default: '1' },
    count: { type: 'string', default: '2000' },
    jobs: { type: 'string', default: '2' },
    area: { type: 'string', multiple: true },
    shrink: { type: 'boolean' },
    show: { type: 'boolean' },
    save: { type: 'string' },
    cache: { type: 'string', default: path.join(ROOT, 'target/pages') },
    help: { type: 'boolean' },
  },
});
const numbers = [options.first, options.count, options.jobs, ...positionals].map(Number);
const [first, count, jobs, ...seeds] = numbers;
const areAreasKnown = (options.area ?? []).every((name) => name === 'scheduling' || Object.hasOwn(AREAS, name));
if (options.help || !areAreasKnown || !numbers.every((number) => Number.isInteger(number) && number >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'jsloop-pages-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
for (const folder of [scratch, options.save].filter(Boolean)) {
  cpSync(SUPPORT, path.join(folder, 'support'), { recursive: true });
}
const recorder = new Recorder(options.cache);

/** @param {string} stem The path, less its extension. @param {Files} files */
function write(stem, { html, input }) {
  writeFileSync(`${stem}.html`, html);
  if (input) writeFileSync(`${stem}.input`, input);
  else rmSync(`${stem}.input`, { force: true });
}

/** @param {number} seed @param {Files} files @returns {Promise<{ found: string, notices: string }>} */
function runJsloop(seed, files) {
  write(path.join(scratch, String(seed)), files);
  const flags = ['--headless', '--offline', ...(files.input ? ['--input', `${seed}.input`] : [])];
  return new Promise((resolve, reject) =>
    execFile(JSLOOP, [...flags, `${seed}.html`], { cwd: scratch }, (error, stdout, notices) => {
      if (typeof error?.code === 'string') return reject(error);
      resolve({ found: error ? `${stdout}status ${error.signal ?? error.code}\n` : stdout, notices });
    }),
  );
}

const isStable = (/** @type {string[]} */ outputs) => new Set(outputs).size === 1 && outputs[0] !== UNFINISHED;

/** @param {Page} page @param {number} runs @param {number} runsOfSuspect @returns {Promise<Outcome>} */
async function compare(page, runs, runsOfSuspect) {
  const files = filesOf(page);
  let expected = (await recorder.outputs(files, runs)).slice(0, runs);
  if (!isStable(expected)) return { verdict: 'unstable', files, expected };
  const ours = await runJsloop(page.seed, files);
  if (ours.found === expected[0]) return { verdict: 'matches', files, expected, ...ours };
  expected = await recorder.outputs(files, runsOfSuspect);
  return { verdict: isStable(expected) ? 'differs' : 'unstable when run again', files, expected, ...ours };
}

/** @param {Page} page */
async function shrunk(page) {
  await shrink([page.scripts, page.scenes], async () => (await compare(page, 1, RUNS)).verdict === 'differs');
  return compare(page, RUNS, RUNS_OF_SUSPECT);
}

/** @param {Page} page @param {Outcome} outcome */
function print({ seed }, { verdict, files, expected, found = '', notices = '' }) {
  const inOneLine = (/** @type {string} */ output) => output.trim().replaceAll('\n', ' | ');
  const outputs = [...new Set(expected)].map((output) => `Chromium: ${inOneLine(output)}\n`).join('');
  console.log(
    `\nSeed ${seed} ${verdict}:\n${files.html}${files.input}${outputs}jsloop:   ${inOneLine(found)}\n${notices}`,
  );
}

/** @param {Page} page @param {Outcome} outcome */
function save({ seed }, { files, expected }) {
  const stem = path.join(options.save, `seed-${seed}`);
  write(stem, files);
  writeFileSync(`${stem}.out`, expected[0]);
}

/** @type {Verdict[]} */
const VERDICTS = ['matches', 'differs', 'unstable', 'unstable when run again'];
/** @type {{ areas: string[], verdict: Verdict }[]} */
const results = [];
let underWay = 0;

/** @param {Verdict} verdict @param {string} [area] */
const tally = (verdict, area) =>
  results.filter((result) => result.verdict === verdict && (!area || result.areas.includes(area))).length;

/** @param {Page} page */
async function examine(page) {
  const savesWhole = options.save && !options.shrink;
  underWay++;
  const outcome = await compare(page, savesWhole ? RUNS_OF_SUSPECT : RUNS, RUNS_OF_SUSPECT);
  underWay--;
  results.push({ areas: page.areas, verdict: outcome.verdict });
  if (options.show) print(page, outcome);
  // `jsloop test` fails a page that leaves a long animation running.
  const isCutOff = outcome.notices?.includes('still pending');
  if (savesWhole && isStable(outcome.expected) && !isCutOff) save(page, outcome);
  if (outcome.verdict !== 'differs') return;
  process.exitCode = 1;
  console.log(`${page.seed} (${page.areas.join(', ') || 'scheduling'}) differs`);
  if (!options.shrink) return;
  const small = await shrunk(page);
  print(page, small);
  if (options.save && small.verdict === 'differs') save(page, small);
}

function* freshPages() {
  for (let seed = first; ; seed++) {
    const page = generate(seed);
    if (page.areas.every((name) => options.area?.includes(name) ?? true)) yield page;
  }
}

const waiting = seeds.length ? seeds.map(generate).values() : freshPages();
const needsMore = () => tally('matches') + tally('differs') + underWay < count;
await Promise.all(
  Array.from({ length: jobs }, async () => {
    for (let page; needsMore() && (page = waiting.next().value);) await examine(page);
  }),
).finally(() => recorder.close());

printTable(
  ['Area', 'Match', 'Differ', 'Unstable', 'Unstable when run again'],
  [...Object.keys(AREAS), undefined].map((area) => [area ?? 'All', ...VERDICTS.map((verdict) => tally(verdict, area))]),
);
