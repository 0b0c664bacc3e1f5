// Ways to start the browser at BROWSER_PATH, which is jsloop or Chromium.

import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const executablePath = process.env.BROWSER_PATH;
export const isJsloop = executablePath.endsWith('jsloop');

/** Chromium does not start as root without it. */
export const args = process.getuid() === 0 ? ['--no-sandbox'] : [];

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'jsloop-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Only a failing test waits for a minute. */
export async function eventually(look) {
  for (const start = Date.now(); Date.now() - start < 60_000; await sleep(10)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${look}`);
}

/** Starts a browser that listens on a port. */
export async function serve(flags = [], options = {}) {
  const own = isJsloop
    ? ['serve', '--port', '0']
    : ['--headless', '--remote-debugging-port=0', '--disable-background-networking', `--user-data-dir=${temporaryFolder()}`, ...args, 'about:blank'];
  const child = spawn(executablePath, [...own, ...flags], { stdio: ['ignore', 'ignore', 'pipe'], ...options });
  const server = { child, log: '' };
  child.stderr.on('data', (text) => (server.log += text));
  const [, socket] = await eventually(() => /^DevTools listening on (ws:\S+)\n/m.exec(server.log));
  return Object.assign(server, { socket, origin: `http://${new URL(socket).host}` });
}

const processes = () =>
  execFileSync('ps', ['-eo', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'));

export const childrenOf = (id) => processes().filter(([, parent]) => Number(parent) === id).map(([own]) => Number(own));
export const isRunning = (id) => processes().some(([own]) => Number(own) === id);
