// Form controls and links, as tests use them.

import { expect, test } from './fixtures.mjs';

test("a field's scroll size is that of its text", async ({ page, open }) => {
  await open(`<style>textarea, input { font: 16px/20px Arial; padding: 3px }</style>
    <textarea style="height:0"></textarea><textarea>1\n2\n3\n4\n</textarea><textarea placeholder="1\n2\n3"></textarea>
    <input style="width:50px" value="a long text that overflows"><input value=short>`);
  const heights = () => page.locator('textarea').evaluateAll((all) => all.map((it) => it.scrollHeight));
  expect(await heights()).toEqual([26, 106, 66]);
  await page.locator('textarea').first().evaluate((it) => (it.value = 'a\nb'));
  await page.locator('textarea').nth(1).fill('');
  expect(await heights()).toEqual([46, 46, 66]);
  expect(await page.locator('input').evaluateAll((all) => all.map((it) => it.scrollWidth > it.clientWidth))).toEqual([true, false]);
});

test('a textarea is scrolled by script, by the wheel and by its caret', async ({ page, open }) => {
  await open(`<textarea style="font:16px/20px Arial;padding:0" onscroll="out.value = scrollTop">${'line\n'.repeat(9)}end</textarea><output id=out></output>`);
  const field = page.locator('textarea');
  expect(await field.evaluate((it) => it.scrollTop)).toBe(0);
  await field.evaluate((it) => (it.scrollTop = 999));
  await expect(page.locator('output')).toHaveText('160');
  await field.hover();
  await page.mouse.wheel(0, -100);
  await expect(page.locator('output')).toHaveText('60');
  await field.press('Control+End');
  await field.pressSequentially('\nmore');
  await expect.poll(() => field.evaluate((it) => it.scrollTop)).toBeGreaterThan(175);
});

test('typing chooses an option by the start of its text', async ({ page, open }) => {
  for (const [typed, chosen] of Object.entries({ Spain: 'Spain', s: 'Sweden', ss: 'Spain', sss: 'Sudan', 'New Y': 'New York', spx: 'Spain' })) {
    await open('<select><option>Sudan<option>Sweden<option disabled>Swiss<option>Spain<option>New Mexico<option>New York</select>');
    await page.locator('select').focus();
    // They are sent together, since a pause would begin a new search.
    await Promise.all([...typed].map((key) => page.keyboard.down(key)));
    await expect(page.locator('select')).toHaveValue(chosen);
  }
});

test('a number takes one point and one exponent, and a range leaps by a tenth', async ({ page, open }) => {
  await open('<input id=number type=number><input id=range type=range max=1000 step=7>');
  for (const [typed, value] of [['1.2.3', '1.23'], ['1e2e3', '1e23'], ['1e2.5', '1e25']]) {
    await page.locator('#number').clear();
    await page.locator('#number').pressSequentially(typed);
    await expect(page.locator('#number')).toHaveValue(value);
  }
  for (const [key, value] of [['PageUp', '595'], ['PageDown', '497']]) {
    await page.locator('#range').press(key);
    await expect(page.locator('#range')).toHaveValue(value);
  }
});

test('Control and the middle button open a link in another page', async ({ context, page, open }) => {
  await open('<a href=/text?far>Far</a>');
  const own = page.url();
  for (const options of [{ modifiers: ['Control'] }, { button: 'middle' }]) {
    const [other] = await Promise.all([context.waitForEvent('page'), page.getByRole('link').click(options)]);
    await expect(other.locator('body')).toHaveText('far');
    expect([page.url(), await other.evaluate('opener')]).toEqual([own, null]);
  }
});

test('going back restores the controls, but for secret ones, and reloading does not', async ({ page, site, open }) => {
  await open(`<input><input><input type=password><form autocomplete=off><input></form><textarea></textarea>
    <select><option>1<option>2</select><input type=checkbox><input type=radio name=r checked><input type=radio name=r>
    <script>held = () => [...document.querySelectorAll('input, select, textarea')].map((it) => it.checked || it.value).join();
    onload = () => atLoad = held()</script>`);
  const usual = await page.evaluate('held()');
  for (const field of (await page.locator('input, textarea').all()).slice(1, 5)) await field.fill('x');
  await page.locator('select').selectOption('2');
  await page.getByRole('checkbox').check();
  await page.getByRole('radio').last().check();
  await page.goto(site.page('Elsewhere'));
  await page.goBack();
  await expect.poll(() => page.evaluate('[atLoad, held()]')).toEqual([usual, ',x,,,x,2,true,on,true']);
  await page.reload();
  expect(await page.evaluate('held()')).toBe(usual);
});

test('text that is filled in is fitted to its field', async ({ page, open }) => {
  await open('<input maxlength=3 value=ab><textarea maxlength=3></textarea><input id=line>');
  for (const [selector, text, value] of [['[value]', 'wxyz', 'wxy'], ['textarea', 'abcdef', 'abc'], ['#line', 'a\nb\n', 'a b']]) {
    await page.locator(selector).fill(text);
    await expect(page.locator(selector)).toHaveValue(value);
  }
});

test("a control's validity is the user's once it is changed or submitted, and until a reset", async ({ page, open }) => {
  await open(`<style>p { display: none } :user-invalid + p { display: block }</style>
    <form><input id=a required><p>Required</p><input id=b><button>Go</button><button type=reset>Reset</button></form>`);
  const matches = () => page.evaluate(() => [':user-valid', ':user-invalid'].map((state) => [...document.querySelectorAll(state)].map((it) => it.id).join()));
  await page.locator('#b').fill('x');
  await page.locator('#b').blur();
  expect(await matches()).toEqual(['b', '']);
  await page.getByText('Go').click();
  await expect(page.getByText('Required')).toBeVisible();
  await page.getByText('Reset').click();
  expect(await matches()).toEqual(['', '']);
});

test('a link to a fragment moves the focus, and opens what hides its target', async ({ page, open }) => {
  await open(`<a href=#main>Skip</a><a href=#plain>Plain</a><a href=#deep>Deep</a><main id=main tabindex=-1>Main</main>
    <p id=plain><button>Within</button></p><details><summary>More</summary><p id=deep>Hidden</p></details>
    <script>log = []; for (const kind of ['focusin', 'popstate', 'hashchange']) addEventListener(kind, () => log.push(kind))</script>`);
  await page.getByText('Skip').press('Enter');
  await expect(page.getByRole('main')).toBeFocused();
  await expect.poll(() => page.evaluate('log')).toEqual(['focusin', 'popstate', 'focusin', 'hashchange']);
  await page.getByText('Plain').press('Enter');
  await page.keyboard.press('Tab');
  await expect(page.getByText('Within')).toBeFocused();
  await page.getByText('Deep').click();
  await expect(page.getByText('Hidden')).toBeVisible();
});
