// What the recorder, the benchmark and the conformance runner share.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The release build, unless the environment's `JSLOOP` names another. */
export const JSLOOP =
  process.env.JSLOOP ?? path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'release/jsloop');

export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** @type {Record<string, string>} */
export const TYPES = {
  '.css': 'text/css',
  '.htm': 'text/html',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.xhtml': 'application/xhtml+xml',
  '.xml': 'application/xml',
};

/** Serves one folder on a loopback port. URL parsing takes out any "..". @param {string} folder */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const file = path.join(folder, new URL(request.url, 'http://127.0.0.1').pathname);
    const body = await readFile(file).catch(() => /** @type {null} */ (null));
    const type = TYPES[path.extname(file)] ?? 'text/plain';
    response.writeHead(body ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/** A page that can reach one origin only. @param {import('playwright-core').Browser} browser @param {string} origin */
export async function openPage(browser, origin) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await page.context().route(
    (url) => url.origin !== origin,
    (route) => route.abort(),
  );
  return page;
}

export function chromiumPath() {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((dir) => path.join(dir, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('chromium is not on PATH');
  return executablePath;
}

/** It can reach only these hosts. */
export function launchChromium({ headless = true, hosts = ['127.0.0.1'] } = {}) {
  const rules = `--host-resolver-rules=MAP * ~NOTFOUND${hosts.map((host) => `, EXCLUDE ${host}`).join('')}`;
  // Of two such flags, the later counts.
  return chromium.launch({ executablePath: chromiumPath(), headless, args: [...CHROMIUM_FLAGS, rules] });
}

/** As Markdown, ready for the manual. @param {string[]} titles @param {(string | number)[][]} rows */
export function printTable(titles, rows) {
  const line = (/** @type {(string | number)[]} */ cells) => `| ${cells.join(' | ')} |\n`;
  console.log(`\n${line(titles)}${'|---'.repeat(titles.length)}|\n${rows.map(line).join('')}`);
}
