// For jsloop alone: who may connect, bad messages, pages that hang, and what is left behind.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import WebSocket from 'ws';
import { childrenOf, eventually, executablePath, isRunning, serve, temporaryFolder } from './browsers.mjs';
import { serveSite } from './site.mjs';

const [site, server] = [await serveSite(), await serve(['--script-timeout', '5s', '--memory-limit', '500'])];
after(() => [site.close(), server.child.kill()]);

const OVERSIZED = `{"id":9,"method":"Browser.getVersion","params":{"a":"${'a'.repeat(100 << 20)}"}}`;

async function openSocket() {
  const socket = new WebSocket(server.socket);
  await once(socket, 'open');
  socket.on('message', (text) => JSON.parse(text).method || socket.emit('answer', JSON.parse(text)));
  socket.ask = async (message) => {
    socket.send(typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message));
    return (await once(socket, 'answer', { signal: AbortSignal.timeout(60_000) }))[0];
  };
  return socket;
}

test('it listens on 127.0.0.1 alone', async () => {
  const [error] = await once(connect(new URL(server.origin).port, '127.0.0.2'), 'error');
  assert.equal(error.code, 'ECONNREFUSED');
});

test('a request that names another host, or has an origin, is refused', async () => {
  const statusOf = async (headers) => (await once(get(`${server.origin}/json/version`, { headers, agent: false }), 'response'))[0].resume().statusCode;
  for (const host of ['localhost:9', '[::1]', '127.0.0.1']) assert.equal(await statusOf({ host }), 200, host);
  for (const host of ['rebound.test', 'localhost.rebound.test', '127.0.0.1.rebound.test', 'a@localhost', '10.0.0.1'])
    assert.equal(await statusOf({ host }), 403, host);
  for (const headers of [{ origin: site.origin }, { origin: server.origin }, { origin: 'null' }, { host: 'rebound.test' }])
    assert.match((await once(new WebSocket(server.socket, { headers }), 'error'))[0].message, /403/);
  assert.match((await once(new WebSocket(`${server.socket}0`), 'error'))[0].message, /404/);
});

test('a malformed message gets an error, and its connection goes on', async () => {
  const socket = await openSocket();
  const cases = [
    ['{', -32700], ['[]', -32700], ['{"id":"1","method":"a"}', -32700], [Buffer.from([0xff]), -32700], ['{"id":1}', -32600], ['{"method":"Browser.close"}', -32600],
    [`{"id":1,"method":"Target.getTargets","params":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, -32602],
    [{ id: 1, method: 'Target.createTarget', params: { url: 5 } }, -32602],
    [{ id: 1, method: 'Target.closeTarget', params: { targetId: 'none' } }, -32000],
    [{ id: 1, method: 'Page.enable', sessionId: 'none' }, -32001],
  ];
  for (const [message, code] of cases) assert.equal((await socket.ask(message)).error.code, code, String(message).slice(0, 60));
  assert.ok((await socket.ask({ id: 2, method: 'Browser.getVersion' })).result);
  socket.close();
});

test('an oversized message gets an error, and other connections go on', async () => {
  const [socket, other] = [await openSocket(), await openSocket()];
  const closed = once(socket, 'close');
  assert.match((await socket.ask(OVERSIZED)).error.message, /no more than 100 MiB/);
  await closed;
  assert.ok((await other.ask({ id: 1, method: 'Browser.getVersion' })).result);
  other.close();
});

test('the pipe goes on after an oversized message, and its end is the end of the browser', async () => {
  const child = spawn(executablePath, ['--remote-debugging-pipe', '--headless'], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  let received = '';
  child.stdio[4].on('data', (text) => (received += text));
  child.stdio[3].write(`${OVERSIZED}\0nonsense\0{"id":2,"method":"Target.getTargets"}\0`);
  const answers = (await eventually(() => received.split('\0').length > 3 && received.split('\0'))).slice(0, 3).map((it) => JSON.parse(it));
  assert.deepEqual(answers.map((it) => [it.id, it.error?.code]), [[9, -32600], [undefined, -32700], [2, undefined]]);
  const [context] = childrenOf(child.pid);
  child.stdio[3].end();
  assert.deepEqual([await once(child, 'exit'), isRunning(context)], [[0, null], false]);
});

test('the manual lists each method, and none of them breaks on wrong parameters', async () => {
  const manual = readFileSync(new URL('../../docs/automation.md', import.meta.url), 'utf8');
  const methodsUnder = (title) =>
    [...manual.split(`### ${title}\n`)[1].split('\n#')[0].matchAll(/^\| `(\w+)` \| (.*?) \|/gm)].flatMap(([, domain, names]) =>
      [...names.matchAll(/`(\w+)`/g)].map(([, name]) => `${domain}.${name}`),
    );
  const [working, empty, lacking] = ['Methods that work', 'Methods that have nothing to do', 'Methods that jsloop lacks'].map(methodsUnder);
  assert.ok(working.length > 60 && empty.length > 9 && lacking.length > 9);
  const socket = await openSocket();
  const { targetId } = (await socket.ask({ id: 1, method: 'Target.createTarget', params: { url: 'about:blank' } })).result;
  const { sessionId } = (await socket.ask({ id: 1, method: 'Target.attachToTarget', params: { targetId, flatten: true } })).result;
  const names = 'x y width height deviceScaleFactor deltaX deltaY entryId contextId backendNodeId windowId quality responseCode'.split(' ');
  const junk = [-1, 0, 1e300, 'a', [], {}].map((value) => ({ type: 'mouseWheel', expression: '', clip: { x: value, y: value, width: value, height: value }, ...Object.fromEntries(names.map((it) => [it, value])) }));
  for (const method of working.filter((it) => !/close/.test(it)))
    for (const params of [{}, ...junk]) {
      const { error } = await socket.ask({ id: 1, method, params, sessionId });
      assert.ok(error?.code !== -32601 && error?.message !== 'Target crashed', `${method}: ${error?.message}`);
    }
  const defaults = { rate: 1, value: false, enabled: false };
  for (const method of empty) assert.deepEqual((await socket.ask({ id: 1, method, params: defaults, sessionId })).result, {}, method);
  for (const method of [...lacking, ...lacking]) assert.deepEqual((await socket.ask({ id: 1, method, sessionId })).error, { code: -32601, message: `'${method}' wasn't found` });
  await eventually(() => server.log.includes(lacking.at(-1)));
  for (const method of lacking) assert.equal(server.log.split(`jsloop: the client called ${method}, which jsloop lacks\n`).length, 2, method);
  socket.close();
});

test('what cannot be emulated is refused', async () => {
  const browser = await chromium.connectOverCDP(server.origin);
  for (const options of [{ isMobile: true }, { hasTouch: true }, { javaScriptEnabled: false }, { forcedColors: 'active' }, { permissions: ['camera'] }, { proxy: { server: 'http://127.0.0.1:59' } }])
    await assert.rejects(browser.newPage(options), /jsloop lacks/);
  await browser.close();
});

test('a page that hangs, faults or eats memory crashes alone', async () => {
  const browser = await chromium.connectOverCDP(server.origin);
  const context = await browser.newContext();
  const calm = await context.newPage();
  await calm.goto(site.page('<script>localStorage.kept = 1</script>'));
  const faults = [
    ['while (true);', 'has run for over 5s'],
    ['const o = { toJSON: () => [o] }; JSON.stringify(o)', '(the engine crashed|took over 500 MiB)'],
  ];
  for (const [code, reason] of faults) {
    const page = await context.newPage();
    await Promise.all([page.waitForEvent('crash'), assert.rejects(page.evaluate(code), /crashed/), calm.evaluate('1')]);
    assert.match(server.log, new RegExp(`was stopped: .*${reason}`));
    await page.close();
    assert.equal(await calm.evaluate('localStorage.kept'), '1');
  }
  const greedy = await browser.newPage();
  await assert.rejects(greedy.evaluate('const all = []; for (;;) all.push("x".repeat(1e7))'), /crashed/);
  assert.equal(await calm.evaluate('localStorage.kept'), '1');
  await browser.close();
});

test("a fault crashes the page whose thread or worker it was, and not one that is only busy", async () => {
  const browser = await chromium.launch({ executablePath });
  const context = await browser.newContext();
  const fault = 'const o = { toJSON: () => [o] }; JSON.stringify(o)';
  for (const code of [`setTimeout(() => { ${fault} })`, `new Worker(URL.createObjectURL(new Blob(['${fault}'])))`]) {
    const [busy, faulty] = [await context.newPage(), await context.newPage()];
    await faulty.goto(site.page('<p>faulty'));
    await busy.evaluate('setInterval(() => { for (const end = Date.now() + 1000; Date.now() < end; ); }), 0');
    await Promise.all([faulty.waitForEvent('crash'), faulty.evaluate(`${code}, 0`).catch(() => {})]);
    assert.equal(await busy.evaluate('1'), 1);
    await busy.close();
  }
  await browser.close();
});

test('a page that hangs can be closed, and a process that is killed is a crash', async () => {
  const browser = await puppeteer.launch({ executablePath, args: ['--script-timeout=0'] });
  const [first] = await browser.pages();
  const [before, context] = [childrenOf(browser.process().pid), await browser.createBrowserContext()];
  const [busy, doomed] = [await context.newPage(), await context.newPage()];
  await busy.evaluate('setTimeout(() => { let n = 0; while (n >= 0) n++ }), 0');
  await busy.close();
  const [crashed, waiting] = [new Promise((resolve) => doomed.once('error', resolve)), doomed.evaluate('new Promise(() => {})')];
  process.kill(childrenOf(browser.process().pid).find((id) => !before.includes(id)), 'SIGKILL');
  await Promise.all([crashed, assert.rejects(waiting, /crashed/)]);
  assert.equal(await first.evaluate('1 + 1'), 2);
  await browser.close();
});

test('when a client is killed, our processes end', async () => {
  const launches = ["(await import('playwright-core')).chromium", "(await import('puppeteer-core')).default"];
  for (const launcher of launches) {
    const code = `const page = await (await ${launcher}.launch({ executablePath: process.env.BROWSER_PATH })).newPage();
      page.evaluate('let n = 0; while (n >= 0) n++'); console.log('ready')`;
    const client = spawn('node', ['--input-type=module', '-e', code], { cwd: new URL('.', import.meta.url), env: { ...process.env, TMPDIR: temporaryFolder() } });
    await once(client.stdout, 'data');
    const ours = childrenOf(client.pid).flatMap((browser) => [browser, ...childrenOf(browser)]);
    assert.equal(ours.length, 2);
    client.kill('SIGKILL');
    await eventually(() => !ours.some(isRunning));
  }
});

test("a wrong setting, or a flag of Chromium's that cannot be followed, is refused", () => {
  const cases = [
    [['--remote-debugging-port=0', '--remote-debugging-address=0.0.0.0'], {}, /127.0.0.1 only/],
    [['--remote-debugging-port=0', '--proxy-server=a'], {}, /cannot follow --proxy-server/],
    [['--remote-debugging-port=x'], {}, /takes a number/],
    [['--remote-debugging-pipe'], {}, /descriptors 3 and 4/],
    [['--no-sandbox', 'page.html'], {}, /unexpected argument '--no-sandbox'/],
    [['serve', '--port', new URL(server.origin).port], {}, /cannot listen on port/],
    [['serve'], { JSLOOP_SHUFFLE: 'yes' }, /'yes' for JSLOOP_SHUFFLE/],
    [['serve'], { JSLOOP_CLOCK: 'fast' }, /'fast' for JSLOOP_CLOCK/],
  ];
  for (const [flags, env, problem] of cases) {
    const { status, stderr } = spawnSync(executablePath, flags, { env, encoding: 'utf8' });
    assert.match(stderr, problem);
    assert.equal(status, 2);
  }
});
