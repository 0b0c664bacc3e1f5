import { expect, test } from './fixtures.mjs';

test('values cross both ways', async ({ page }) => {
  const circle = { z: 1, a: 2 };
  circle.self = circle;
  const values = [undefined, null, NaN, -0, -Infinity, 2n ** 70n, 1.5, 'é😀', new Date(5), /a/gi, [1, [undefined]], circle, new Uint8Array([1, 2]), new URL('http://a/')];
  const copies = await page.evaluate((all) => all, values);
  expect(copies).toEqual(values);
  expect(Object.keys(copies[11])).toEqual(['z', 'a', 'self']);
  expect(await page.evaluate('1 + 1')).toBe(2);
  expect(await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 5, 'later')))).toBe('later');
});

test('what an evaluation throws is for the test, and not for the page', async ({ page, open }) => {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await open('');
  await expect(page.evaluate(() => missing)).rejects.toThrow('ReferenceError: missing is not defined');
  await expect(page.evaluate(async () => Promise.reject(new RangeError('far')))).rejects.toThrow('RangeError: far');
  await expect(page.evaluate(() => { throw 7; })).rejects.toThrow('7');
  await expect(page.evaluate(() => document.querySelector('['))).rejects.toThrow('SyntaxError');
  await expect(page.evaluate(() => new Promise(() => location.reload()))).rejects.toThrow('Execution context was destroyed');
  expect(errors).toEqual([]);
});

test('handles keep their objects', async ({ page, open }) => {
  await open('<ul><li>a<li>b</ul>');
  const object = await page.evaluateHandle(() => ({ list: document.querySelector('ul'), n: 1 }));
  const properties = await object.getProperties();
  expect([...properties.keys()]).toEqual(['list', 'n']);
  const list = properties.get('list').asElement();
  expect(await list.$$eval('li', (items) => items.map((item) => item.textContent))).toEqual(['a', 'b']);
  expect(await page.evaluate(([a, b]) => a.list === b, [object, list])).toBe(true);
  expect(await list.ownerFrame()).toBe(page.mainFrame());
  expect(await (await page.waitForFunction(() => (window.n = (window.n ?? 0) + 1) > 3 && n)).jsonValue()).toBe(4);
});

test('init scripts and exposed functions are in every document', async ({ page, context, site, open }) => {
  await context.addInitScript(() => (window.order = ['context']));
  await page.addInitScript((word) => window.order.push(word, document.body), 'page');
  await page.exposeFunction('double', async (n) => n * 2);
  await page.exposeBinding('where', ({ frame }) => frame.name());
  await page.exposeFunction('fail', () => Promise.reject(new Error('refused')));
  await open(`<script>order.push('own')</script><iframe name=child src="${site.page('')}"></iframe>`);
  expect(await page.evaluate('order')).toEqual(['context', 'page', null, 'own']);
  expect(await page.frame('child').evaluate(async () => [order.length, await double(4), await where()])).toEqual([3, 8, 'child']);
  expect(await page.evaluate(() => fail().catch((error) => error.message))).toBe('refused');
  await page.addScriptTag({ url: site.at('/script', 'added = 1') });
  await page.addStyleTag({ content: 'body { color: red }' });
  expect(await page.evaluate(() => [added, getComputedStyle(document.body).color])).toEqual([1, 'rgb(255, 0, 0)']);
});

test('a page that replaces its built-ins does not disturb the locators', async ({ page, open }) => {
  await open(`<button onclick="this.textContent = 'done'">Go</button><script>
    setTimeout = requestAnimationFrame = getComputedStyle = MutationObserver = Node = Set = null;
    String.prototype.trim = String.prototype.toLowerCase = null;
  </script>`);
  await page.getByRole('button', { name: 'go' }).click();
  await expect(page.getByRole('button')).toHaveText('done');
});

test('a security policy holds for the page alone', async ({ page, browser, site }) => {
  await page.goto(`${site.origin}/strict`);
  expect(await page.evaluate('window.ran')).toBe(undefined);
  const lax = await browser.newPage({ bypassCSP: true });
  await lax.goto(`${site.origin}/strict`);
  expect(await lax.evaluate('window.ran')).toBe(true);
  await lax.close();
});

test('the console and uncaught errors reach the test', async ({ page, site, open }) => {
  const [messages, errors] = [[], []];
  page.on('console', (message) => messages.push(message));
  page.on('pageerror', (error) => errors.push(error));
  await open(`<script>
    console.log('a', 1, { b: 2, c: 'x', d: [] }, [3, 'y'], null, undefined); console.warn('w'); console.error(new Map([[1, 2]]));
    console.count(); console.assert(false, 'no'); console.group('g'); console.groupEnd();
    class Own extends Error { name = 'Own' }
    Promise.reject(new Own('rejected'));
    function thrower() { throw new TypeError('thrown') }
    thrower();
  </script>`);
  await page.evaluate(() => fetch('/gone'));
  await page.evaluate((url) => void new Worker(url), site.at('/script', 'console.log("from a worker", 1)'));
  await expect.poll(() => messages.map((message) => `${message.type()}: ${message.text()}`)).toEqual([
    'log: a 1 {b: 2, c: x, d: Array(0)} [3, y] null undefined',
    'warning: w',
    'error: Map(1)',
    'count: default: 1',
    'assert: no',
    'startGroup: g',
    'endGroup: console.groupEnd',
    'error: Failed to load resource: the server responded with a status of 404 (Not Found)',
    'log: from a worker 1',
  ]);
  expect(await messages[0].args()[2].jsonValue()).toEqual({ b: 2, c: 'x', d: [] });
  expect(messages[0].location()).toMatchObject({ url: page.url(), lineNumber: 1 });
  expect(errors.map((error) => `${error.name}: ${error.message}`)).toEqual(['TypeError: thrown', 'Own: rejected']);
  expect(errors[0].stack).toContain('at thrower');
});

test('page.clock fakes the timers and the date', async ({ page, open }) => {
  await page.clock.install({ time: new Date('2030-01-01T10:00:00Z') });
  await open(`<button onclick="setTimeout(() => this.textContent = new Date().toISOString(), 60000)">Wait</button>`);
  await page.clock.pauseAt(new Date('2030-01-01T12:00:00Z'));
  await page.getByRole('button').click();
  await page.clock.runFor('00:59');
  await expect(page.getByRole('button')).toHaveText('Wait');
  await page.clock.runFor(1000);
  await expect(page.getByRole('button')).toHaveText('2030-01-01T12:01:00.000Z');
});

test('what a policy or CORS blocks is an error in the console', async ({ page, site, open }) => {
  const messages = [];
  page.on('console', (message) => messages.push(`${message.type()}: ${message.text()}`));
  await open('');
  await page.evaluate((url) => fetch(url).catch(() => {}), `${site.other}/text`);
  await expect.poll(() => messages[0]).toMatch(/^error: Access to .* has been blocked by CORS policy/);
  await page.goto(`${site.origin}/strict`);
  await expect(page.addScriptTag({ content: 'ran = true' })).rejects.toThrow('Content Security Policy');
});

test("a thrown null is null, and a locator's error has no frames of the client's", async ({ page, open }) => {
  const [error] = await Promise.all([page.waitForEvent('pageerror'), open('<p></p><p></p><script>throw null</script>')]);
  expect(error.message).toBe('null');
  expect(await page.locator('p').click().catch(String)).not.toMatch(/^ +at /m);
});
