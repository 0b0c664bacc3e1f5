// Runs one variant of one test as a page, in a process of its own, and judges what it printed.

import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { JSLOOP } from '../tools.mjs';

/**
 * @typedef {import('./catalogue.mjs').Test} Test
 * @typedef {import('./catalogue.mjs').Variant} Variant
 * @typedef {{ verdict: 'passed' | 'failed' | 'stopped by a limit' | 'internal error', detail?: string }} Result
 * @typedef {{ status: number | string, stdout: string, stderr: string }} Run The status may be a signal's name.
 */

const FINISHED = 'Test262:Finished';
const STATUS_STOPPED = 3;

/** A temporary folder that holds the harness, and each page for as long as it runs. */
export class Site {
  #root;
  #folder = mkdtempSync(path.join(tmpdir(), 'jsloop-test262-'));
  #copied = new Set();
  #pages = 0;

  /** @param {string} root The checkout. */
  constructor(root) {
    this.#root = root;
    cpSync(path.join(root, 'harness'), path.join(this.#folder, 'harness'), { recursive: true });
    cpSync(new URL('host.js', import.meta.url), path.join(this.#folder, 'host.js'));
  }

  remove() {
    rmSync(this.#folder, { recursive: true });
  }

  /** @param {Test} test @param {Variant} variant @param {number} seconds @returns {Promise<Result>} */
  async run(test, variant, seconds) {
    const page = `${++this.#pages}.html`;
    const isModule = variant === 'module';
    const folder = isModule || /\bimport\b/.test(test.source) ? this.#copyFolderOf(test) : '.';
    // A module keeps its name, since it may import itself.
    const script = isModule ? `test/${test.name}` : `${folder}/${this.#pages}.js`;
    const files = new Map([[page, markupFor(test, script, isModule)]]);
    if (!isModule) files.set(script, (variant === 'strict' ? '"use strict";\n' : '') + test.source);

    for (const [name, text] of files) writeFileSync(path.join(this.#folder, name), text);
    const run = await runPage(this.#folder, page, seconds);
    for (const name of files.keys()) rmSync(path.join(this.#folder, name));
    return judge(test, run);
  }

  /** Brings in the files that a test may import. @param {Test} test */
  #copyFolderOf(test) {
    const folder = path.dirname(`test/${test.name}`);
    if (!this.#copied.has(folder))
      cpSync(path.join(this.#root, folder), path.join(this.#folder, folder), { recursive: true, force: false });
    this.#copied.add(folder);
    return folder;
  }
}

/** @param {Test} test @param {string} script @param {boolean} isModule */
function markupFor(test, script, isModule) {
  const type = isModule ? ' type="module"' : '';
  return [
    '<!doctype html><meta charset="utf-8"><script src="host.js"></script>',
    ...test.includes.map((file) => `<script src="harness/${file}"></script>`),
    `<script${type} src="${encodeURI(script)}"></script>`,
    `<script${type}>console.log('${FINISHED}')</script>`,
  ].join('\n');
}

/** @param {string} cwd @param {string} page @param {number} seconds @returns {Promise<Run>} */
function runPage(cwd, page, seconds) {
  const flags = ['--headless', '--offline', '--script-timeout', `${seconds}s`, page];
  // jsloop stops a long task itself. The second limit is for a page with no end of short ones.
  const options = { cwd, env: { ...process.env, TZ: 'UTC' }, timeout: seconds * 3000, maxBuffer: Infinity };
  return new Promise((resolve, reject) =>
    execFile(JSLOOP, flags, options, (error, stdout, stderr) => {
      if (typeof error?.code === 'string') reject(error);
      else resolve({ status: error?.killed ? 'killed' : (error?.signal ?? error?.code ?? 0), stdout, stderr });
    }),
  );
}

/** @param {Test} test @param {Run} run @returns {Result} */
function judge(test, { status, stdout, stderr }) {
  if (status === 'killed' || (status === STATUS_STOPPED && /--script-timeout|--memory-limit/.test(stderr)))
    return { verdict: 'stopped by a limit' };
  if (status !== 0 && status !== 1) return { verdict: 'internal error', detail: `status ${status}: ${stderr}` };
  const detail = findFailure(test, stdout) ?? (status === 0 ? undefined : stderr);
  return { verdict: detail === undefined ? 'passed' : 'failed', detail };
}

/** @param {Test} test @param {string} stdout @returns {string | undefined} */
function findFailure({ expectedError, isAsync }, stdout) {
  const error = stdout.match(/^Test262:(?:Uncaught|AsyncTestFailure):(.*)/m)?.[1];
  // A test that must not parse begins by throwing a string, so the name tells the phase too.
  if (expectedError)
    return error?.startsWith(`${expectedError}:`) ? undefined : `expected a ${expectedError}, got ${error ?? 'none'}`;
  if (error !== undefined) return error;
  return stdout.includes(isAsync ? 'Test262:AsyncTestComplete' : FINISHED) ? undefined : 'it never finished';
}
