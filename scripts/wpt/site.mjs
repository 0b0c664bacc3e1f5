// Copies the tests to a folder, with the pages that WPT's own server would make on request.

import { cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { FOLDERS, metadata } from './catalogue.mjs';

const SUPPORT = [
  'resources',
  'common',
  'interfaces',
  'images',
  'dom',
  'html/browsers',
  'html/canvas/resources',
  'html/resources',
  'html/webappapis',
  'fonts',
  'css/support',
  'streams/resources',
];

/** Begins the one console line that holds a page's results. */
export const MARK = 'WPT results: ';

const REPORTER = `setup({ output: false });
add_completion_callback((tests, harness) => console.log(${JSON.stringify(MARK)} + JSON.stringify([
  ...harness.status ? [(harness.status === harness.TIMEOUT ? 'timed out' : 'harness: ' + harness.message)] : [],
  ...tests.filter((it) => it.status).map((it) => it.name + ': ' + (it.message ?? it.format_status())),
])));`;
const HARNESS =
  '<script src="/resources/testharness.js"></script><script src="/resources/testharnessreport.js"></script>';

/** @param {boolean} isWindow */
const globalFacts = (isWindow) => `self.GLOBAL = { isWindow: () => ${isWindow}, isWorker: () => ${!isWindow} };`;
/** @param {string} text */
function head(text) {
  const timeouts = metadata(text, 'timeout').map((timeout) => `<meta name=timeout content=${timeout}>`);
  return `<!doctype html><meta charset=utf-8>${timeouts.join('')}`;
}

/** @param {string} script @param {string} text */
const inWindow = (script, text) =>
  `${head(text)}<script>${globalFacts(true)}</script>${HARNESS}<div id=log></div>` +
  [...metadata(text, 'script'), script].map((it) => `<script src="${it}"></script>`).join('');

/** @param {string} script @param {string} text @param {string} [type] */
function aroundWorker(script, text, type = 'classic') {
  const worker = `new Worker('${script}', { type: '${type}' })`;
  return `${head(text)}${HARNESS}<div id=log></div><script>fetch_tests_from_worker(${worker})</script>`;
}

/** @param {string} script @param {string} text */
const workerImports = (script, text) => ['/resources/testharness.js', ...metadata(text, 'script'), script];

/** @param {string} script @param {string} text */
const inClassicWorker = (script, text) =>
  `${globalFacts(false)} importScripts(...${JSON.stringify(workerImports(script, text))}); done();`;

/** @param {string} script @param {string} text */
function inModuleWorker(script, text) {
  const imports = workerImports(script, text).map((url) => `import '${url}';`);
  return `${imports.join('')} done();`;
}

/**
 * A name's ending, the ending of the script that it is made from, and how.
 * @type {[string, string, (script: string, text: string) => string][]}
 */
const WRAPPERS = [
  ['.any.html', '.any.js', inWindow],
  ['.window.html', '.window.js', inWindow],
  ['.any.worker.html', '.any.js', (script, text) => aroundWorker(script.replace(/js$/, 'worker.js'), text)],
  [
    '.any.worker-module.html',
    '.any.js',
    (script, text) => aroundWorker(script.replace(/js$/, 'worker-module.js'), text, 'module'),
  ],
  ['.worker.html', '.worker.js', aroundWorker],
  ['.any.worker.js', '.any.js', inClassicWorker],
  ['.any.worker-module.js', '.any.js', inModuleWorker],
];

/** Returns the folder. @param {string} checkout @param {string[]} names */
export function makeSite(checkout, names) {
  const site = mkdtempSync(path.join(tmpdir(), 'wpt-'));
  const inSite = (/** @type {string} */ name) => path.join(site, name);
  const used = FOLDERS.filter((folder) => names.some((name) => name.startsWith(`${folder}/`)));
  for (const folder of [...SUPPORT, ...used]) cpSync(path.join(checkout, folder), inSite(folder), { recursive: true });
  cpSync(inSite('resources/webidl2/lib/webidl2.js'), inSite('resources/WebIDLParser.js'));
  writeFileSync(inSite('resources/testharnessreport.js'), REPORTER);
  for (const name of names.flatMap((it) => [it, it.replace(/html$/, 'js')])) {
    const [ending, original, wrap] = WRAPPERS.find((it) => name.endsWith(it[0])) ?? [];
    if (!wrap || existsSync(inSite(name))) continue;
    const script = name.slice(0, -ending.length) + original;
    writeFileSync(inSite(name), wrap(`/${script}`, readFileSync(inSite(script), 'utf8')));
  }
  return site;
}
