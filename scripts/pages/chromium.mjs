// Runs pages in Chromium, as `record.mjs` does but far more cheaply, and keeps what they print.

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium, TYPES } from '../tools.mjs';

/** @import { Browser, CDPSession, Page } from 'playwright-core' */
/** @import { Files } from './generate.mjs' */
/** @typedef {{ page: Page, session: CDPSession }} Tab */

/** The files that every page may load. */
export const SUPPORT = fileURLToPath(new URL('support', import.meta.url));
export const UNFINISHED = 'The page did not finish.\n';
const TIMEOUT_MS = 15000;

const supportFiles = new Map(readdirSync(SUPPORT).map((name) => [name, readFileSync(path.join(SUPPORT, name))]));

/** Runs in the page, and so reads nothing outside itself. @param {string} selector */
async function middleOnceThere(selector) {
  while (!document.querySelector(selector)?.getClientRects().length) await new Promise(requestAnimationFrame);
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Playwright's own `click` would put a large script into each document. @param {Tab} tab @param {string} line */
async function perform({ page, session }, line) {
  const [, verb, rest] = /^(\w+) (.*)/.exec(line);
  if (verb === 'press') return page.keyboard.press(rest);
  const expression = `(${middleOnceThere})(${JSON.stringify(rest)})`;
  const { result } = await session.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
  const [x, y] = result.value;
  return verb === 'click' ? page.mouse.click(x, y) : page.mouse.move(x, y);
}

/** The browser starts only if some page has too few recordings. */
export class Recorder {
  #cache;
  /** @type {Promise<{ browser: Browser, origin: string }> | undefined} */
  #started;
  #server = createServer((request, response) => this.#respond(request.url, response));
  /** Each run has a folder of its own, so that it finds nothing in the browser's caches. @type {Map<string, string>} */
  #pagesByFolder = new Map();
  #runs = 0;
  /** @type {Tab[]} */
  #freeTabs = [];

  /** @param {string} cache A folder. */
  constructor(cache) {
    this.#cache = cache;
    mkdirSync(cache, { recursive: true });
  }

  /**
   * What the page printed in each run so far. It is run until there are `runs` of those, or until two differ.
   * @param {Files} files
   * @param {number} runs
   * @returns {Promise<string[]>}
   */
  async outputs(files, runs) {
    const hash = createHash('sha256');
    for (const part of [files.html, files.input, ...supportFiles.values()]) hash.update(part);
    const file = path.join(this.#cache, `${hash.digest('hex')}.json`);
    const outputs = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
    while (outputs.length < runs && new Set(outputs).size < 2 && !outputs.includes(UNFINISHED)) {
      outputs.push(await this.#run(files));
      writeFileSync(file, JSON.stringify(outputs));
    }
    return outputs;
  }

  async close() {
    await (await this.#started)?.browser.close();
    this.#server.close().closeAllConnections();
  }

  async #start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const { port } = /** @type {import('node:net').AddressInfo} */ (this.#server.address());
    return { browser: await launchChromium(), origin: `http://127.0.0.1:${port}` };
  }

  /** @param {string} url @param {import('node:http').ServerResponse} response */
  #respond(url, response) {
    const { pathname } = new URL(url, 'http://127.0.0.1');
    const [, folder] = pathname.split('/');
    const body = pathname.endsWith('.html')
      ? this.#pagesByFolder.get(folder)
      : supportFiles.get(path.basename(pathname));
    const type = TYPES[path.extname(pathname)] ?? 'text/plain';
    response.writeHead(body ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(body);
  }

  /** @param {Browser} browser */
  async #takeTab(browser) {
    if (this.#freeTabs.length) return this.#freeTabs.pop();
    const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
    return { page, session: await page.context().newCDPSession(page) };
  }

  /** @param {Files} files */
  async #run({ html, input }) {
    const { browser, origin } = await (this.#started ??= this.#start());
    const [tab, folder] = [await this.#takeTab(browser), String(++this.#runs)];
    this.#pagesByFolder.set(folder, html);
    let output = '';
    const isLast = (/** @type {import('playwright-core').ConsoleMessage} */ message) => {
      if (message.type() === 'log') output += `${message.text()}\n`;
      return message.text() === 'done';
    };
    const play = async () => {
      // In a history that is full, a page's new entries would push out its own.
      await tab.session.send('Page.resetNavigationHistory');
      await tab.page.goto(`${origin}/${folder}/page.html`, { waitUntil: 'commit' });
      for (const line of input.match(/.+/g) ?? []) await perform(tab, line);
    };
    try {
      await Promise.all([tab.page.waitForEvent('console', { predicate: isLast, timeout: TIMEOUT_MS }), play()]);
      this.#freeTabs.push(tab);
      return output;
    } catch (error) {
      if (/** @type {Error} */ (error).name !== 'TimeoutError') throw error;
      await tab.page.close();
      return UNFINISHED;
    } finally {
      this.#pagesByFolder.delete(folder);
    }
  }
}
