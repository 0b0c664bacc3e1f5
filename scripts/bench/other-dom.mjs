// Runs a page in jsdom or happy-dom until it prints "done".

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const [library, file] = process.argv.slice(2);
const url = pathToFileURL(file).href;
// happy-dom loads no local scripts, so both get them inline.
const markup = readFileSync(file, 'utf8').replace(
  /<script src="(.*?)">/g,
  (_, name) => `<script>${readFileSync(path.resolve(file, '..', name), 'utf8')}`,
);

/** @param {unknown[]} values */
function log(...values) {
  console.log(...values);
  if (values[0] === 'done') process.exit(0);
}

if (library === 'jsdom') {
  const { JSDOM, VirtualConsole } = await import('jsdom');
  void new JSDOM(markup, {
    url,
    runScripts: 'dangerously',
    pretendToBeVisual: true,
    virtualConsole: new VirtualConsole().on('log', log),
  });
} else {
  const { Window } = await import('happy-dom');
  const settings = { enableJavaScriptEvaluation: true, suppressInsecureJavaScriptEnvironmentWarning: true };
  new Window({ url, settings, console: /** @type {any} */ ({ ...console, log }) }).document.write(markup);
}
