// Finds the tests in a checkout of the Web Platform Tests, and says which are out of scope.

import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';

export const FOLDERS = [
  'html/webappapis/timers',
  'html/webappapis/microtask-queuing',
  'html/webappapis/animation-frames',
  'html/webappapis/scripting',
  'requestidlecallback',
  'hr-time',
  'dom/nodes',
  'dom/events',
  'webmessaging',
  'scheduler',
  'workers',
  'html/semantics/scripting-1/the-script-element/execution-timing',
  'dom/abort',
  'streams',
  'FileAPI',
  'web-animations',
  'css/css-transitions',
  'css/css-animations',
  'custom-elements',
  'shadow-dom',
  'html/interaction/focus',
  'html/semantics/forms',
  'user-timing',
  'html/semantics/embedded-content/the-iframe-element',
  'html/browsers/history',
  'html/browsers/windows',
  'IndexedDB',
  'selection',
  'domxpath',
  'html/canvas/offscreen',
  'css/css-font-loading',
  'css/css-shadow-parts',
  'css/cssom',
  'css/cssom-view',
  'domparsing',
  'dom/ranges',
  'navigation-timing',
];

/** What a test, or a script of its own, says if it needs one of these. @type {[string, RegExp][]} */
export const NEEDS = [['shared or service workers', /\bnew SharedWorker\b|\bSharedWorker\(|navigator\.serviceWorker/]];

/**
 * @typedef {object} Test
 * @property {string} name Its URL's path and query, without the first slash.
 * @property {string} folder
 * @property {string | undefined} need Why it is left out.
 */

/** A script's `// META: key=value` lines. @param {string} text @param {string} key */
export const metadata = (text, key) =>
  [...text.matchAll(new RegExp(`^// ?META: ?${key}=(.*)$`, 'gm'))].map((it) => it[1].trim());

/** The names by which WPT's server offers a file as tests. @param {string} file @param {string} text */
function namesOf(file, text) {
  if (file.endsWith('.any.js')) {
    const listed = (metadata(text, 'global')[0] ?? 'window,dedicatedworker').split(',').map((it) => it.trim());
    const globals = listed.flatMap((it) =>
      it === 'worker' ? ['dedicatedworker', 'sharedworker', 'serviceworker'] : [it],
    );
    const ending = (/** @type {string} */ global) =>
      global === 'window' ? 'html' : `${global.replace('dedicated', '')}.html`;
    return globals.filter((it) => it !== 'jsshell').map((it) => file.replace(/js$/, ending(it)));
  }
  if (/\.(window|worker)\.js$/.test(file)) return [file.replace(/js$/, 'html')];
  const isPage = /\.(html?|xhtml|xht|svg|xml)$/.test(file) && !/-manual\./.test(file);
  return isPage && text.includes('/testharness.js') ? [file] : [];
}

/** A file's text with that of the scripts it names, the harness aside. @param {string} root @param {string} file */
function withScripts(root, file, seen = new Set([file])) {
  const text = readFileSync(path.join(root, file), 'latin1');
  const named = [...text.matchAll(/[\w./-]+\.js\b/g)].map(([it]) =>
    path.posix.resolve('/', path.posix.dirname(file), it).slice(1),
  );
  const own = named.filter((it) => !it.startsWith('resources/') && existsSync(path.join(root, it)));
  /** @type {string[]} */
  const texts = own.map((it) => (seen.has(it) ? '' : withScripts(root, it, seen.add(it))));
  return text + texts.join('\n');
}

/** @param {string} root @returns {Test[]} */
export function findTests(root) {
  return FOLDERS.flatMap((folder) => {
    const files = readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
      .map((it) => `${folder}/${it.replaceAll(path.sep, '/')}`)
      .filter((it) => !/\/(resources|support|non-automated)\//.test(it) && statSync(path.join(root, it)).isFile());
    return files.sort().flatMap((file) => {
      const text = readFileSync(path.join(root, file), 'latin1');
      return namesOf(file, text).map((name) => {
        const whole = `${file}\n${withScripts(root, file)}`;
        const isShared = /\.(shared|service)worker[.-]/.test(name);
        return { name, folder, need: isShared ? NEEDS[0][0] : NEEDS.find((it) => it[1].test(whole))?.[0] };
      });
    });
  });
}
