// Whose code a page's time is spent in. It needs `perf`, and the right to sample the kernel.

import { execFileSync } from 'node:child_process';
import { JSLOOP, printTable } from '../tools.mjs';
import { SCRATCH, here } from './measure.mjs';

/**
 * A sample goes to the first that fits its innermost function and that function's file. What has been
 * inlined counts as the function that it is now a part of.
 * @type {[string, RegExp][]}
 */
const OWNERS = [
  ['The kernel and the loader', /\(\[kernel|\/ld-linux/],
  ['The allocator', /^_?mi_|^__rustc::/],
  ["jsloop's own code", /jsloop\w*::/],
  ['Boa', /boa_\w+::/],
  ['Other libraries', /^/],
];

/** @param {number} runs */
export function profile(runs) {
  const rows = ['startup', 'timers', 'rows', 'microtasks', 'react'].map((name) => {
    const samples = Array.from({ length: runs }, () => {
      const file = `${SCRATCH}/perf.data`;
      execFileSync('perf', ['record', '-qF', '10000', '-o', file, JSLOOP, '--headless', here(`${name}.html`)]);
      const text = execFileSync('perf', ['script', '-i', file, '-F', 'ip,sym,dso'], { maxBuffer: Infinity });
      return `${text}`.match(/(?<=^ *[\da-f]+ ).*/gm);
    }).flat();
    const owners = samples.map((sample) => OWNERS.find(([, pattern]) => pattern.test(sample)));
    const share = (/** @type {unknown} */ owner) => owners.filter((it) => it === owner).length / owners.length;
    return [name, ...OWNERS.map((owner) => `${(100 * share(owner)).toFixed(0)}%`)];
  });
  printTable(['Page', ...OWNERS.map(([title]) => title)], rows);
}
