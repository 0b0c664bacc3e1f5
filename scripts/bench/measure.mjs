// Times processes, and reads their memory. It needs Linux and GNU time.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { CHROMIUM_FLAGS, JSLOOP } from '../tools.mjs';

/** @typedef {{seconds: number, megabytes: number, stdout: string}} Sample */

export const SCRATCH = mkdtempSync(path.join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, maxRetries: 5 }));
const TIMEOUT_MS = 600000;

/** @param {string} name */
export const here = (name) => path.resolve(fileURLToPath(new URL('.', import.meta.url)), name);

/** @param {number[]} numbers */
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** A shell takes the time, since Node needs a third as long to start a process as a small page does to run. */
const TIMED =
  'from=${EPOCHREALTIME/[.,]}; "$@"; status=$?; echo " $((${EPOCHREALTIME/[.,]} - from))" >&2; exit $status';

/** From its start to its exit. @param {string[]} command @returns {Sample} */
export function measure(...command) {
  const { stdout, stderr, status, error } = spawnSync('time', ['-qf', '%M', 'bash', '-c', TIMED, 'bash', ...command], {
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  // 4 is a race that `explore` has found.
  if (status !== 0 && status !== 4) throw new Error(`${command.join(' ')} failed: ${error ?? stderr}`);
  const [, microseconds, kilobytes] = /(\d+)\n(\d+)\n$/.exec(stderr).map(Number);
  return { seconds: microseconds / 1e6, megabytes: kilobytes / 1024, stdout };
}

/** @param {string} page @param {string[]} flags */
export const headless = (page, ...flags) => measure(JSLOOP, '--headless', ...flags, here(page));

/** The proportional memory of all the processes in a group. @param {number} group */
export function megabytesOf(group) {
  let kilobytes = 0;
  for (const id of readdirSync('/proc').filter(Number)) {
    try {
      const isMember = Number(readFileSync(`/proc/${id}/stat`, 'utf8').split(') ')[1].split(' ')[2]) === group;
      if (isMember) kilobytes += Number(/Pss: +(\d+)/.exec(readFileSync(`/proc/${id}/smaps_rollup`, 'utf8'))[1]);
    } catch {
      // It has just ended.
    }
  }
  return kilobytes / 1024;
}

/** From its start, with a new profile, to the page's "done". @param {string} page @returns {Promise<Sample>} */
export async function inColdChromium(page) {
  const flags = [
    ...CHROMIUM_FLAGS,
    '--headless',
    '--no-sandbox',
    '--enable-logging=stderr',
    `--user-data-dir=${mkdtempSync(`${SCRATCH}/`)}`,
  ];
  const start = performance.now();
  const child = spawn('chromium', [...flags, pathToFileURL(here(page)).href], { detached: true, timeout: TIMEOUT_MS });
  let stdout = '';
  for await (const line of createInterface(child.stderr)) {
    stdout += /:CONSOLE.*?\] "(.*)", source/.exec(line)?.[1].concat('\n') ?? '';
    if (stdout.endsWith('done\n')) break;
  }
  const sample = { seconds: (performance.now() - start) / 1000, megabytes: megabytesOf(child.pid), stdout };
  process.kill(-child.pid, 'SIGKILL');
  await once(child, 'exit');
  return sample;
}

/**
 * Takes turns, so that a change in the machine's load falls on all alike. Returns each one's medians.
 * @param {number} runs @param {(() => Sample | Promise<Sample>)[]} contenders @param {string} [expected]
 */
export async function compare(runs, contenders, expected) {
  const samples = contenders.map(() => /** @type {Sample[]} */ ([]));
  for (let run = 0; run < runs; run++) {
    for (const [index, contender] of contenders.entries()) samples[index].push(await contender());
  }
  return samples.map((all) => ({
    seconds: median(all.map((it) => it.seconds)),
    megabytes: median(all.map((it) => it.megabytes)),
    isRight: all.every((it) => expected === undefined || it.stdout === expected),
  }));
}
