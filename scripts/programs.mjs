#!/usr/bin/env node
// Runs generated programs in Node and in jsloop, which must print the same. Run `npm ci` in this folder first.

import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { JSLOOP, printTable } from './tools.mjs';

const USAGE = `usage: programs.mjs [OPTIONS]
Prints the seeds whose programs differ and a count for each family, and fails if any differs.
  --first N      the first seed; 1 by default
  --count N      how many seeds; 50000 by default
  --jobs N       batches to run at once; 2 by default
  --family NAME  run only the seeds of this family; may be repeated
  --avoid NAME   keep out of this corner too, as those in tests/language/programs/avoided.mjs; may be repeated
  --shrink       make each differing program small, and print it with both outputs
  --show SEED    do that for one seed, or print its program whole if it does not differ`;

const BATCH_SIZE = 500;

/**
 * @typedef {{ name: string, text: string, family?: string }} Program
 * @typedef {{ command: string, flags: string[], timeout: number }} Engine
 * @typedef {Program & { expected: string, found: string }} Outcome
 */

// The generator is a part of the tests, which have no types.
const { AVOIDED, generate, shrink, writePrograms } = await import(
  new URL('../tests/language/programs/index.mjs', import.meta.url).href
);

const { values: options } = parseArgs({
  options: {
    first: { type: 'string', default: '1' },
    count: { type: 'string', default: '50000' },
    jobs: { type: 'string', default: '2' },
    family: { type: 'string', multiple: true },
    avoid: { type: 'string', multiple: true, default: [] },
    shrink: { type: 'boolean' },
    show: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const [first, count, jobs] = [options.show ?? options.first, options.show ? 1 : options.count, options.jobs].map(
  Number,
);
if (options.help || ![first, count, jobs].every((number) => Number.isInteger(number) && number >= 1)) {
  console.error(USAGE);
  process.exit(2);
}
for (const corner of options.avoid) AVOIDED.add(corner);

const scratch = mkdtempSync(path.join(tmpdir(), 'jsloop-programs-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

/** @type {Engine} */
const NODE = { command: process.execPath, flags: [], timeout: 10000 };
/** @type {Engine} */
const OURS = {
  command: JSLOOP,
  flags: ['--offline', '--script-timeout', '3s', '--memory-limit', '512'],
  timeout: 300000,
};
const STOPPED = 'STOPPED';

/** @param {Engine} engine @param {Program[]} programs @returns {Promise<{ lines: string[], complaint: string }>} */
function runOnce({ command, flags, timeout }, programs) {
  const cwd = mkdtempSync(path.join(scratch, 'batch-'));
  writePrograms(cwd, programs);
  return new Promise((resolve, reject) =>
    execFile(command, [...flags, 'programs.js'], { cwd, timeout, maxBuffer: Infinity }, (error, stdout, stderr) => {
      rmSync(cwd, { recursive: true });
      if (typeof error?.code === 'string') return reject(error);
      const lines = stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => line.slice(line.indexOf(' ') + 1));
      resolve({ lines, complaint: `${error?.signal ?? error?.code ?? 0} ${stderr.trim().split('\n').at(-1)}` });
    }),
  );
}

/**
 * What each program prints. After one that stops the engine, a new process takes the rest.
 * @param {Engine} engine
 * @param {Program[]} programs
 */
async function run(engine, programs) {
  const outputs = [];
  while (outputs.length < programs.length) {
    const { lines, complaint } = await runOnce(engine, programs.slice(outputs.length));
    outputs.push(...lines);
    if (outputs.length < programs.length) outputs.push(`${STOPPED} with status ${complaint}`);
  }
  return outputs;
}

/** @param {Program[]} programs @returns {Promise<Outcome[]>} */
async function compare(programs) {
  const expected = await run(NODE, programs);
  const found = await run(OURS, programs);
  return programs.map((program, index) => ({ ...program, expected: expected[index], found: found[index] }));
}

const differs = (/** @type {Outcome} */ { expected, found }) => expected !== found;
const isStop = (/** @type {string} */ output) => output.startsWith(STOPPED);

/**
 * A cut that brings in a new kind of error has probably led to another fault.
 * @param {string} output
 * @param {string} original
 */
function isLike(output, original) {
  const errors = output.match(/\b\w*Error\b/g) ?? [];
  return isStop(output) === isStop(original) && errors.every((name) => original.includes(name));
}

/** @param {Outcome} outcome */
async function shrunk(outcome) {
  const [alone] = await compare([outcome]);
  if (!differs(alone)) return { ...outcome, family: `${outcome.family}, only after the seeds before it` };
  const isAlike = (/** @type {Outcome} */ other) =>
    differs(other) && isLike(other.expected, outcome.expected) && isLike(other.found, outcome.found);
  const stillFail = async (/** @type {string[]} */ texts) =>
    (await compare(texts.map((text, index) => ({ name: `${index}`, text })))).map(isAlike);
  const [small] = await compare([{ ...outcome, text: await shrink(outcome.text, stillFail) }]);
  return small;
}

/** @param {Outcome} outcome */
function print({ name, family, text, expected, found }) {
  console.log(`\n// seed ${name} (${family})\n${text.trim()}\n// Node:   ${expected}\n// jsloop: ${found}`);
}

/** @type {Map<string, { run: number, differing: number }>} */
const tallies = new Map();

/** @param {Outcome} outcome */
async function report(outcome) {
  const tally = tallies.get(outcome.family) ?? { run: 0, differing: 0 };
  tallies.set(outcome.family, tally);
  tally.run++;
  if (!differs(outcome)) return options.show && print(outcome);
  tally.differing++;
  process.exitCode = 1;
  if (options.shrink || options.show) print(await shrunk(outcome));
  else
    console.log(`${outcome.name} (${outcome.family}) ${[outcome.found, outcome.expected].find(isStop) ?? 'differs'}`);
}

function* batches() {
  let batch = [];
  for (let seed = first; seed < first + count; seed++) {
    const program = generate(seed);
    if (options.family?.includes(program.family) ?? true) batch.push(program);
    if (batch.length < BATCH_SIZE) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

const waiting = batches();
await Promise.all(
  Array.from({ length: jobs }, async () => {
    for (const batch of waiting) {
      for (const outcome of await compare(batch)) await report(outcome);
    }
  }),
);

if (!options.show) {
  const rows = [...tallies].sort(([a], [b]) => a.localeCompare(b));
  const total = (/** @type {'run' | 'differing'} */ column) => rows.reduce((sum, [, tally]) => sum + tally[column], 0);
  printTable(
    ['Family', 'Run', 'Differ'],
    [...rows.map(([family, tally]) => [family, tally.run, tally.differing]), ['All', total('run'), total('differing')]],
  );
}
