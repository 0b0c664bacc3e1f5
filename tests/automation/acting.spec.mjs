import { utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from './fixtures.mjs';

const LOG = `<script>
  log = [];
  listen = (kinds, say) => kinds.split(' ').forEach((kind) => addEventListener(kind, (event) => log.push(kind + ' ' + say(event))));
</script>`;

test('locators find by role, label, text and more', async ({ page, open }) => {
  await open(`<h1>Title</h1><nav aria-label=Main><a href=#a>First</a><a href=#b hidden>Second</a></nav>
    <label>Name <input placeholder="Your name" value=Ann></label><input type=checkbox id=c checked><label for=c>Agree</label>
    <button disabled title=Tip>Save</button><img alt=Logo width=9 height=9><p data-testid=p class="a b" style="color:blue">Some <b>bold</b> text</p>
    <div id=host></div><script>host.attachShadow({ mode: 'open' }).innerHTML = '<button>Inside</button>'</script>
    <div style="margin-top:2000px">Far</div>`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Title');
  await expect(page.getByRole('navigation', { name: 'Main' }).getByRole('link')).toHaveCount(1);
  await expect(page.getByText('Second')).toBeHidden();
  await expect(page.getByLabel('Name')).toHaveValue('Ann');
  await expect(page.getByPlaceholder('Your name')).toBeEditable();
  await expect(page.getByLabel('Agree')).toBeChecked();
  await expect(page.getByTitle('Tip')).toBeDisabled();
  await expect(page.getByAltText('Logo')).toBeVisible();
  await expect(page.getByTestId('p')).toHaveClass('a b');
  await expect(page.getByText('Some bold text')).toHaveCSS('color', 'rgb(0, 0, 255)');
  await expect(page.getByRole('button', { name: 'Inside' })).toHaveAccessibleName('Inside');
  await expect(page.locator('//p/b')).toHaveText(/^bold$/, { useInnerText: true });
  await expect(page.getByText('Far')).not.toBeInViewport();
  await page.getByText('Far').scrollIntoViewIfNeeded();
  await expect(page.getByText('Far')).toBeInViewport();
  await expect(page.locator('nav')).toMatchAriaSnapshot('- navigation "Main":\n  - link "First"');
  await expect(page.getByRole('button').click()).rejects.toThrow('strict mode violation');
});

test('the mouse gives the events that it would', async ({ page, open }) => {
  await open(`${LOG}<body style=margin:0><div id=box style="width:100px;height:50px;margin:10px"></div><div style=height:3000px></div>
    <script>listen('mousedown click dblclick contextmenu auxclick', (e) => [e.button, e.detail, e.shiftKey, e.clientX, e.clientY])</script>`);
  const box = page.locator('#box');
  expect(await box.boundingBox()).toEqual({ x: 10, y: 10, width: 100, height: 50 });
  await box.click();
  await box.click({ modifiers: ['Shift'], position: { x: 1, y: 2 } });
  await box.dblclick();
  await box.click({ button: 'right' });
  expect(await page.evaluate('log')).toEqual([
    'mousedown 0,1,false,60,35', 'click 0,1,false,60,35', 'mousedown 0,1,true,11,12', 'click 0,1,true,11,12',
    'mousedown 0,1,false,60,35', 'click 0,1,false,60,35', 'mousedown 0,2,false,60,35', 'click 0,2,false,60,35', 'dblclick 0,2,false,60,35',
    'mousedown 2,1,false,60,35', 'contextmenu 2,0,false,60,35', 'auxclick 2,1,false,60,35',
  ]);
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate('scrollY')).toBe(300);
});

test('a click waits until its element is still and uncovered', async ({ page, open }) => {
  await open(`<style>@keyframes in { from { margin-left: 300px } } .menu:not(:hover) a { display: none }</style>
    <button style="animation: in .3s" onclick="this.textContent = [getComputedStyle(this).marginLeft, !window.cover]">Go</button>
    <div class=menu>Menu <a href=#chosen>Item</a></div>
    <div id=cover style="position:fixed;inset:0"></div><script>setTimeout(() => cover.remove(), 100)</script>`);
  await page.getByRole('button').click();
  await expect(page.getByRole('button')).toHaveText('0px,true');
  await page.getByText('Menu').hover();
  await page.getByText('Item').click();
  await expect(page).toHaveURL(/#chosen$/);
});

test('the keyboard types, edits and moves the focus', async ({ page, open }) => {
  await open(`${LOG}<form onsubmit="event.preventDefault(); log.push('submit')"><input id=a><textarea id=b></textarea></form><div contenteditable>old</div>`);
  await page.locator('#a').pressSequentially('Hi é!');
  await page.keyboard.press('Shift+ArrowLeft');
  await page.keyboard.press('Backspace');
  await expect(page.locator('#a')).toHaveValue('Hi é');
  await page.evaluate(() => listen('keydown keypress input keyup', (e) => [e.key ?? e.data, e.code, e.keyCode]));
  await page.keyboard.press('Shift+KeyA');
  await page.keyboard.press('Enter');
  expect(await page.evaluate('log')).toEqual([
    'keydown Shift,ShiftLeft,16', 'keydown A,KeyA,65', 'keypress A,KeyA,65', 'input A,,', 'keyup A,KeyA,65', 'keyup Shift,ShiftLeft,16',
    'keydown Enter,Enter,13', 'keypress Enter,Enter,13', 'submit', 'keyup Enter,Enter,13',
  ]);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+x');
  await page.keyboard.press('Tab');
  await expect(page.locator('#b')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+v');
  await page.keyboard.type('\nmore');
  await expect(page.locator('#b')).toHaveValue('Hi éA\nmore');
  await page.locator('div').fill('new');
  await expect(page.locator('div')).toHaveText('new');
});

test('a form is filled in and posted', async ({ page, open }) => {
  await open(`<form method=post action=/echo><input name=t value=old><input name=e value=gone><input name=d type=date><input name=c type=checkbox>
    <input name=r type=radio value=1 checked><input name=r type=radio value=2>
    <select name=s multiple><option>a<option value=B>b<option>c</select><button>Send</button></form>`);
  await page.locator('[name=t]').fill('new text');
  await page.locator('[name=e]').clear();
  await page.locator('[name=d]').fill('2020-02-03');
  await page.getByRole('checkbox').check();
  await page.getByRole('radio').last().check();
  expect(await page.getByRole('listbox').selectOption(['a', { label: 'b' }].map((it) => it.label ?? it))).toEqual(['a', 'B']);
  const [response] = await Promise.all([page.waitForResponse('**/echo'), page.getByRole('button').click()]);
  expect((await response.json()).body).toBe('t=new+text&e=&d=2020-02-03&c=on&r=2&s=a&s=B');
});

test('a drag carries its data', async ({ page, open }) => {
  await open(`<p id=from draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'load')">From</p>
    <p id=to ondragover="event.preventDefault()" ondrop="event.preventDefault(); this.textContent = event.dataTransfer.getData('text/plain')">To</p>`);
  await page.locator('#from').dragTo(page.locator('#to'));
  await expect(page.locator('#to')).toHaveText('load');
});

test('a file input is set from a path, from bytes and by its chooser', async ({ page, open }, info) => {
  await open(`<input type=file multiple onchange="Promise.all([...files].map(async (f) => [f.name, f.type, await f.text()])).then((all) => out.value = all)">
    <button onclick="previousElementSibling.click()">Pick</button><output id=out></output>`);
  const path = info.outputPath('notes.txt');
  writeFileSync(path, 'saved');
  await page.locator('input').setInputFiles(path);
  await expect(page.locator('output')).toHaveText('notes.txt,text/plain,saved');
  await page.locator('input').setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from('1') });
  await expect(page.locator('output')).toHaveText('a.csv,text/csv,1');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Pick').click()]);
  expect(chooser.isMultiple()).toBe(true);
  await chooser.setFiles([]);
  await expect(page.locator('output')).toHaveText('');
});

test('the clipboard can be read once that is granted', async ({ page, context, open }) => {
  await open(`<button onclick="navigator.clipboard.writeText('copied').then(() => this.remove())">Copy</button>`);
  await context.grantPermissions([]);
  await expect(page.evaluate(() => navigator.clipboard.readText())).rejects.toThrow('NotAllowedError');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button').click();
  await expect(page.getByRole('button')).toHaveCount(0);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('copied');
});

test('a file keeps the time at which it was changed', async ({ page, open }, info) => {
  await open('<input type=file>');
  const path = info.outputPath('old.txt');
  writeFileSync(path, '');
  utimesSync(path, 1000, 2000);
  await page.locator('input').setInputFiles(path);
  expect(await page.evaluate(() => document.querySelector('input').files[0].lastModified)).toBe(2000_000);
});

test('what has no box of its own is brought into view and clicked', async ({ page, open }) => {
  await open(`<div style="height:2000px"></div><div>Before <button style="display:contents" onclick="this.remove()">Loose</button></div>
    <div id=long onclick="this.remove()"><div style="height:2000px"></div>Last</div><article style="display:contents"><div></div>Within</article>`);
  await expect(page.locator('article')).toBeVisible();
  await page.getByText('Loose').click();
  await (await page.evaluateHandle(() => long.lastChild)).click();
  await expect(page.locator('button, #long')).toHaveCount(0);
});

test("a select's list is not in the way", async ({ page, open }) => {
  await open(`<select><option>First and long<option>Second</select><div><button onclick="this.remove()">Go</button></div>`);
  await page.locator('select').click();
  await page.locator('select').selectOption('Second');
  await page.getByRole('button').click();
  await expect(page.getByRole('button')).toHaveCount(0);
});

test('three clicks select a paragraph of a textarea', async ({ page, open }) => {
  await open(`<textarea rows=3>one one\ntwo two two two two\nthree</textarea>`);
  await page.locator('textarea').click({ clickCount: 3 });
  expect(await page.locator('textarea').evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd))).toBe('two two two two two\n');
});

test('a drag enters its target once', async ({ page, open }) => {
  await open(`${LOG}<p id=from draggable=true>From</p><p id=to ondragover="event.preventDefault()">To</p>
    <script>listen('dragstart dragenter dragover drop dragend', (event) => event.target.id)</script>`);
  await page.locator('#from').dragTo(page.locator('#to'));
  expect(await page.evaluate('log')).toEqual(['dragstart from', 'dragenter to', 'dragover to', 'drop to', 'dragend from']);
});

test('a key says where it is', async ({ page, open }) => {
  await open(`${LOG}<script>listen('keydown', (event) => event.location === KeyboardEvent.DOM_KEY_LOCATION_RIGHT)</script>`);
  for (const key of ['ShiftLeft', 'ShiftRight']) await page.keyboard.press(key);
  expect(await page.evaluate('log')).toEqual(['keydown false', 'keydown true']);
});
