// Makes the program that a seed stands for, and the folder from which an engine runs some.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { builtins } from './builtins.mjs';
import { classes } from './classes.mjs';
import { expressions } from './expressions.mjs';
import { asyncFunctions, asyncGenerators, generators, jumps, promises, recursion } from './functions.mjs';
import { relayout } from './layout.mjs';
import { MODULE_HEADING, modules } from './modules.mjs';
import { numbers } from './numbers.mjs';
import { destructuring } from './patterns.mjs';
import { allows, maybe, oneIn, pick, startFrom } from './random.mjs';
import { scopes } from './scopes.mjs';
import { shapes } from './shapes.mjs';
import { syntax } from './syntax.mjs';

export { AVOIDED } from './avoided.mjs';
export { shrink } from './shrink.mjs';

/** Each family, with its share of the seeds. */
const SHARES = [
  [jumps, 30], [expressions, 20], [classes, 20], [builtins, 20], [destructuring, 16], [scopes, 16], [generators, 16], [shapes, 14],
  [asyncFunctions, 12], [asyncGenerators, 12], [numbers, 10], [promises, 6], [syntax, 4], [modules, 3], [recursion, 1],
];
const FAMILIES = SHARES.flatMap(([family, share]) => Array(share).fill(family));

export function generate(seed) {
  startFrom(seed);
  const chosen = pick(...FAMILIES);
  const family = chosen === recursion && !allows('recursion') ? jumps : chosen;
  const text = family();
  const laidOut = family !== modules && oneIn(5) ? relayout(text) : text;
  return { name: `${seed}`, family: family.name, text: maybe('// in eval\n', 8) + laidOut };
}

/** Writes `programs.js`, which prints a line for each program, and the modules that they import. */
export function writePrograms(folder, programs) {
  const scripts = programs.map(({ name, text }) => {
    const [code, ...sections] = text.split(MODULE_HEADING);
    for (let at = 0; at < sections.length; at += 2) {
      mkdirSync(path.join(folder, name), { recursive: true });
      writeFileSync(path.join(folder, name, `${sections[at]}.mjs`), sections[at + 1]);
    }
    return { name, code };
  });
  const world = readFileSync(new URL('world.js', import.meta.url), 'utf8');
  writeFileSync(path.join(folder, 'programs.js'), `${world}\nrunPrograms(${JSON.stringify(scripts)});\n`);
}
