// Checks the shape that docs/architecture.md describes. It prints each breach, and fails if there is one.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const repository = fileURLToPath(new URL('..', import.meta.url));

/** The rows of `runtime/src`, lowest first. */
const ROWS = [['outside'], ['agent'], ['realm'], ['dom', 'html'], ['apis'], ['globals'], ['embed']];
const CRATES_WITHOUT_CIRCLES = ['automation', 'cli', 'engine', 'render'];

/** @typedef {{path: string, module: string[], text: string}} File */

/** @type {string[]} */
const breaches = [];

/**
 * Comments are left out, and so are a Rust file's tests.
 * @param {string} folder
 * @param {string} extension
 * @returns {File[]}
 */
function filesOf(folder, extension) {
  const names = readdirSync(join(repository, folder), { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith(extension) && !/(^|[/_])test(s|ing)\.rs$/.test(name))
    .map((name) => {
      const parts = name.slice(0, -extension.length).split('/');
      const module = parts.filter((part) => !['mod', 'lib', 'main'].includes(part));
      const [code] = readFileSync(join(repository, folder, name), 'utf8').split(/^#\[cfg\(test\)\]\nmod \w+ \{/m);
      return { path: `${folder}/${name}`, module, text: code.replace(/^\s*\/\/.*/gm, '') };
    });
}

/**
 * The first name of each path that starts from the crate's root.
 * @param {File} file
 */
function topNamesUsedBy({ module, text }) {
  const root = module.length ? `(?:crate::|(?:super::){${module.length}})` : 'crate::';
  const paths = text.matchAll(new RegExp(`(?<![\\w:])${root}(\\w+|\\{[^;]*\\})`, 'g'));
  /** @type {(list: string) => string[]} */
  const firstNames = (list) => list.replace(/::(\{[^{}]*\}|\w+)/g, '').match(/\w+/g);
  return new Set([...paths].flatMap(([, rest]) => firstNames(rest)));
}

const rowOf = (/** @type {string} */ folder) => ROWS.findIndex((row) => row.includes(folder));

/** @param {File[]} files */
function checkRows(files) {
  for (const file of files) {
    const own = rowOf(file.module[0]);
    if (own < 0) breaches.push(`${file.path} is in no row`);
    for (const name of topNamesUsedBy(file)) {
      // What the crate's root exports is the public API, and so stands above every row.
      if (rowOf(name) > own || rowOf(name) < 0) breaches.push(`${file.path} uses ${name}, which is above its row`);
    }
    if (own > rowOf('realm') && /\bimpl(<.*>)? (Scope|Call)\b/.test(file.text)) {
      breaches.push(`${file.path} gives the scope a method; write a function that takes it`);
    }
    if (own === rowOf('outside') && /\b(boa_\w+|jsloop_engine)::/.test(file.text)) {
      breaches.push(`${file.path} uses the script engine`);
    }
  }
}

/**
 * Rust and JavaScript call one another by name, which no compiler checks.
 * @param {File[]} rust
 * @param {File[]} scripts
 */
function checkNames(rust, scripts) {
  /** The lowest row that provides each name. @type {Map<string, number>} */
  const providers = new Map([['document', 0]]);
  const lists = /(?:globals|internal): "([^"]*)"|\b(?:method|Interface::new|event_interface)\(\s*"(\w+)"|"(HTML\w+)"/g;
  for (const { module, text } of rust) {
    const declared = text.replace(/scripted::\w+\(/g, '(').matchAll(lists);
    for (const name of [...declared].flatMap(
      (match) => match.slice(1).join(' ').match(/\w+/g) ?? /** @type {string[]} */ ([]),
    )) {
      providers.set(name, Math.min(rowOf(module[0]), providers.get(name) ?? Infinity));
    }
  }
  const uses =
    /(?:\b(?:call_|construct_|has_)?export\(\w+,|scripted::\w+\()\s*"(\w+)"|(?<![\w/.])api\.(\w+)|\{([^{}]*)\} = api;/g;
  for (const { path, module, text } of [
    ...rust.map((file) => ({ ...file, text: file.text.replace(/\bapi\./g, '') })),
    ...scripts,
  ]) {
    for (const name of new Set(
      [...text.matchAll(uses)].flatMap((match) =>
        match
          .slice(1)
          .join(' ')
          .match(/(?<!: )\b\w+/g),
      ),
    )) {
      if (!providers.has(name)) breaches.push(`${path} uses ${name}, which nothing provides`);
      if (providers.get(name) > rowOf(module[0])) breaches.push(`${path} uses ${name}, which is above its row`);
    }
  }
}

/**
 * A script names a task's source by a string, which must be written out in the call.
 * @param {File[]} scripts
 */
function checkTaskSources(scripts) {
  const list = readFileSync(join(repository, 'crates/event-loop/src/task_sources.rs'), 'utf8');
  const sources = [...list.matchAll(/^ +\w+ = "([^"]+)",$/gm)].map(([, name]) => name);
  for (const { path, text } of scripts) {
    for (const [, name] of text.matchAll(/\bqueueTask\b(?:\(\s*'([^']*)',)?/g)) {
      if (name === undefined) breaches.push(`${path} uses queueTask, and does not write out a task source`);
      else if (!sources.includes(name)) breaches.push(`${path} queues a task on '${name}', which is no task source`);
    }
  }
}

/**
 * Each folder or file of a crate's root is one part. A name that the root exports stands for its part.
 * @param {string} crate
 */
function checkCircles(crate) {
  const files = filesOf(`crates/${crate}/src`, '.rs');
  const root = files.find((file) => !file.module.length);
  const exports = [...root.text.matchAll(/^(?:pub )?use (?:crate::)?(\w+)::([^;]*);/gm)];
  const partOf = (/** @type {string} */ name) => exports.find((it) => it[2].match(/\w+/g).includes(name))?.[1];
  /** @type {Map<string, Set<string>>} */
  const parts = new Map(files.filter((file) => file !== root).map((file) => [file.module[0], new Set()]));
  for (const file of files.filter((it) => it !== root)) {
    for (const name of topNamesUsedBy(file)) parts.get(file.module[0]).add(parts.has(name) ? name : partOf(name));
  }
  const reachedFrom = (/** @type {string} */ start) => {
    const reached = new Set([start]);
    for (const part of reached) parts.get(part)?.forEach((next) => reached.add(next));
    return [...reached].filter((part) => parts.has(part));
  };
  const circleOf = (/** @type {string} */ part) => reachedFrom(part).filter((it) => reachedFrom(it).includes(part));
  const circles = [...parts.keys()].map(circleOf).filter((circle) => circle.length > 1);
  for (const circle of new Set(circles.map((members) => members.toSorted().join(', ')))) {
    breaches.push(`in crates/${crate}, these use one another in a circle: ${circle}`);
  }
}

const runtime = filesOf('runtime/src', '.rs').filter((file) => file.module.length);
checkRows(runtime);
const ownScripts = filesOf('runtime/src', '.js');
checkNames(runtime, ownScripts);
checkTaskSources(ownScripts);
CRATES_WITHOUT_CIRCLES.forEach(checkCircles);
breaches.forEach((breach) => console.error(breach));
process.exitCode = breaches.length ? 1 : 0;
