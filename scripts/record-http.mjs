#!/usr/bin/env node
// Records the cases in tests/http/pages from Chromium or Node. Run `npm ci` in this folder first.
// The server here answers as the one in tests/http/obedient.rs does, which describes it.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { launchChromium } from './tools.mjs';

const FOLDER = new URL('../tests/http/pages/', import.meta.url);
/** The header lines and bodies of the requests so far, by the `id` in their query. @type {Record<string, string[]>} */
let seen = {};

/** @param {import('node:http').IncomingMessage} request @param {string} body */
function answer(request, body) {
  const { pathname, searchParams: query } = new URL(request.url, 'http://127.0.0.1');
  const lines = request.rawHeaders.map((it, index) => (index % 2 ? `${it}\n` : `${it.toLowerCase()}: `)).join('');
  const ok = (/** @type {string} */ type, /** @type {string} */ text) => `200 OK\nContent-Type: ${type}\n\n${text}`;
  if (pathname === '/seen') return ok('text/plain; charset=latin1', (seen[query.get('id')] ?? []).join('\0'));
  (seen[query.get('id')] ??= []).push(`${request.method} ${pathname}\n${lines}\n${body}`);
  if (pathname.startsWith('/pages/')) {
    const type = pathname.endsWith('.html') ? 'text/html; charset=utf-8' : 'text/javascript; charset=utf-8';
    return ok(type, readFileSync(new URL(path.basename(pathname), FOLDER), 'latin1'));
  }
  const preflight = request.method === 'OPTIONS' ? query.get('preflight') : null;
  const authorized = request.headers.authorization ? query.get('authorized') : null;
  return preflight ?? authorized ?? query.get('answer') ?? '404 Not Found\n\n';
}

async function listen() {
  const server = createServer({ maxHeaderSize: 1 << 20 }, (request) => {
    let body = '';
    request.on('data', (chunk) => (body += chunk.toString('latin1')));
    request.on('end', () => {
      const text = answer(request, body);
      const end = text.indexOf('\n\n');
      const head = `HTTP/1.1 ${text.slice(0, end)}\nConnection: close\nCache-Control: no-store\n\n`;
      request.socket.end(head.replaceAll('\n', '\r\n') + text.slice(end + 2), 'latin1');
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/** @param {string} url */
async function runPage(url) {
  const browser = await launchChromium({ hosts: ['127.0.0.1', 'localhost'] });
  try {
    const page = await browser.newPage();
    let output = '';
    page.on('console', (message) => (output += message.type() === 'log' ? `${message.text()}\n` : ''));
    page.on('pageerror', (error) => console.error(error));
    const isDone = (/** @type {import('playwright-core').ConsoleMessage} */ message) => message.text() === 'done';
    await Promise.all([page.waitForEvent('console', isDone), page.goto(url)]).catch((error) => {
      throw new Error(output, { cause: error });
    });
    return output;
  } finally {
    await browser.close();
  }
}

/** @param {string} file @param {string[]} origins */
async function runNode(file, [OWN, OTHER]) {
  return (await promisify(execFile)(process.execPath, [file], { env: { OWN, OTHER } })).stdout;
}

const origins = [await listen(), await listen()];
for (const file of process.argv.slice(2)) {
  seen = {};
  const url = `${origins[0]}/pages/${path.basename(file)}?id=page&other=${origins[1]}`;
  const output = file.endsWith('.html') ? await runPage(url) : await runNode(file, origins);
  writeFileSync(file.replace(/\.\w+$/, '.out'), output);
}
