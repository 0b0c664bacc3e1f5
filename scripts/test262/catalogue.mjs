// Finds the files of test262, and reads what each says of itself.
// https://github.com/tc39/test262/blob/main/INTERPRETING.md

import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';

export const FOLDERS = ['annexB', 'built-ins', 'intl402', 'language', 'staging'];

/** What a page cannot give a test, and the signs of it in the test or in what it includes. */
export const NEEDS = {
  realms: /\$262\.createRealm/,
  agents: /\$262\.agent|CanBlockIsTrue/,
  gc: /\$262\.gc/,
  IsHTMLDDA: /\$262\.IsHTMLDDA/,
};

/**
 * @typedef {'sloppy' | 'strict' | 'module'} Variant
 * @typedef {object} Test
 * @property {string} name Its path below `test`.
 * @property {string} source
 * @property {string[]} includes The files of `harness` that run first.
 * @property {string[]} features
 * @property {Variant[]} variants
 * @property {boolean} isAsync
 * @property {string} [expectedError] The name of the error that it must end in.
 * @property {string} [need] Why it is left out.
 */

/** @param {string} root @returns {string[]} */
export function findNames(root) {
  return FOLDERS.flatMap((folder) =>
    readdirSync(path.join(root, 'test', folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.js') && !name.includes('_FIXTURE'))
      .map((name) => `${folder}/${name}`)
      .sort(),
  );
}

/** A YAML list, in brackets or with an item a line. @param {string} frontMatter @param {string} key */
function readList(frontMatter, key) {
  const [, inBrackets, inLines] =
    frontMatter.match(new RegExp(`^ ?${key}:\\s*(?:\\[([^\\]]*)\\]|((?:\\s+- .*)+))`, 'm')) ?? [];
  return [...((inBrackets ?? inLines ?? '').match(/\w[\w./-]*/g) ?? [])];
}

/** @param {string[]} flags @returns {Variant[]} */
function variantsFor(flags) {
  if (flags.includes('module')) return ['module'];
  if (flags.includes('onlyStrict')) return ['strict'];
  if (flags.includes('noStrict') || flags.includes('raw')) return ['sloppy'];
  return ['sloppy', 'strict'];
}

/** @param {string} root @param {string} name @returns {Test} */
export function readTest(root, name) {
  const source = readFileSync(path.join(root, 'test', name), 'utf8');
  const frontMatter = source.match(/\/\*---(.*?)---\*\//s)?.[1] ?? '';
  const flags = readList(frontMatter, 'flags');
  const isAsync = flags.includes('async');
  const listed = readList(frontMatter, 'includes');
  const usual = ['assert.js', 'sta.js', ...(isAsync ? ['doneprintHandle.js'] : [])];
  const texts = [source, ...listed.map((file) => readFileSync(path.join(root, 'harness', file), 'utf8'))];
  return {
    name,
    source,
    includes: flags.includes('raw') ? [] : [...new Set([...usual, ...listed])],
    features: readList(frontMatter, 'features'),
    variants: variantsFor(flags),
    isAsync,
    expectedError: frontMatter.match(/^ ?negative:.*?\btype: *(\w+)/ms)?.[1],
    need: Object.entries(NEEDS).find(([, sign]) => texts.some((text) => sign.test(text)))?.[0],
  };
}
