import { expect, test } from './fixtures.mjs';

/** The size of a picture, and its colours at these points. The browser itself decodes it. */
const read = (page, picture, points) =>
  page.evaluate(async ([data, points]) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${data}` });
    await image.decode();
    const context = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height }).getContext('2d');
    context.drawImage(image, 0, 0);
    return [image.width, image.height, ...points.map(([x, y]) => context.getImageData(x, y, 1, 1).data.slice(0, 3).join())];
  }, [picture.toString('base64'), points]);

test('the viewport has the size that is asked for', async ({ page, open }) => {
  await open(`<style>@media (max-width: 500px) { p { display: none } }</style><p>Wide</p><script>onresize = () => resized = innerWidth</script>`);
  expect(await page.evaluate(() => [innerWidth, innerHeight, screen.width, devicePixelRatio, navigator.webdriver])).toEqual([1280, 720, 1280, 1, true]);
  await page.setViewportSize({ width: 400, height: 300 });
  await expect(page.getByText('Wide')).toBeHidden();
  await expect.poll(() => page.evaluate('window.resized')).toBe(400);
});

test.describe(() => {
  test.use({ colorScheme: 'dark', locale: 'de-DE', timezoneId: 'Asia/Tokyo', userAgent: 'Own/1.0', reducedMotion: 'reduce' });

  test('the colour scheme holds in sheets and queries, and can change', async ({ page, open }) => {
    await open(`<style>p { color: blue } @media (prefers-color-scheme: dark) { p { color: red } } @media print { p { color: lime } }
      b { color-scheme: light dark; color: light-dark(blue, red) }</style><p>Text</p><b>Bold</b>
      <script>query = matchMedia('(prefers-color-scheme: dark)'); query.onchange = (event) => changed = event.matches</script>`);
    for (const tag of ['p', 'b']) await expect(page.locator(tag)).toHaveCSS('color', 'rgb(255, 0, 0)');
    expect(await page.evaluate(() => matchMedia('(prefers-reduced-motion)').matches)).toBe(true);
    await page.emulateMedia({ colorScheme: 'light' });
    for (const tag of ['p', 'b']) await expect(page.locator(tag)).toHaveCSS('color', 'rgb(0, 0, 255)');
    await expect.poll(() => page.evaluate('window.changed')).toBe(false);
    await page.emulateMedia({ media: 'print' });
    await expect(page.locator('p')).toHaveCSS('color', 'rgb(0, 255, 0)');
  });

  test('the locale, the zone and the user agent hold in pages, workers and requests', async ({ page, site, open }) => {
    await open('');
    const facts = `[navigator.userAgent, (1234.5).toLocaleString(), new Date(0).toLocaleString(), new Date(0).getHours(), new Date(2020, 0).getTime(), Intl.DateTimeFormat().resolvedOptions().timeZone]`;
    const expected = ['Own/1.0', '1.234,5', '1.1.1970, 09:00:00', 9, 1577804400000, 'Asia/Tokyo'];
    expect(await page.evaluate(facts)).toEqual(expected);
    expect(await page.evaluate(() => [navigator.language, new Intl.Collator().resolvedOptions().locale.slice(0, 2), Temporal.Now.timeZoneId()])).toEqual(['de-DE', 'de', 'Asia/Tokyo']);
    const fromWorker = (url) => new Promise((resolve) => (new Worker(url).onmessage = (event) => resolve(event.data)));
    expect(await page.evaluate(fromWorker, site.at('/script', `postMessage(${facts})`))).toEqual(expected);
    const { headers } = await page.evaluate(() => fetch('/echo').then((response) => response.json()));
    expect([headers['user-agent'], headers['accept-language']]).toEqual(['Own/1.0', 'de-DE']);
  });
});

test.describe(() => {
  test.use({ viewport: { width: 200, height: 100 }, deviceScaleFactor: 2 });

  test('screenshots are of the viewport, the whole page, a part or an element', async ({ page, open }) => {
    await open(`<body style="margin:0;background:yellow"><div style="height:150px;background:red"></div><div id=tall style="height:250px;width:50px;background:blue"></div>`);
    const [red, blue, yellow] = ['255,0,0', '0,0,255', '255,255,0'];
    await page.evaluate(() => scrollTo(0, 100));
    expect(await read(page, await page.screenshot(), [[9, 9], [9, 190], [300, 190]])).toEqual([400, 200, red, blue, yellow]);
    expect(await read(page, await page.screenshot({ fullPage: true }), [[9, 9], [9, 790], [300, 790]])).toEqual([400, 800, red, blue, yellow]);
    expect(await page.evaluate('scrollY')).toBe(100);
    const clip = { x: 40, y: 60, width: 20, height: 10 };
    expect(await read(page, await page.screenshot({ clip, scale: 'css' }), [[2, 2], [17, 2]])).toEqual([20, 10, blue, yellow]);
    expect(await read(page, await page.locator('#tall').screenshot(), [[0, 0], [99, 499]])).toEqual([100, 500, blue, blue]);
    expect([...(await page.screenshot({ type: 'jpeg' })).subarray(0, 2)]).toEqual([0xff, 0xd8]);
  });
});

test('masks cover their elements beyond the viewport, however the page is scrolled', async ({ page, open }) => {
  await page.setViewportSize({ width: 200, height: 100 });
  await open(`<style>body { margin: 0; height: 400px } div { height: 20px; background: red }</style>
    <div></div><div style="position:sticky;top:30px"></div><div style="margin-top:260px"></div>`);
  for (const top of [0, 150]) {
    await page.evaluate((top) => scrollTo(0, top), top);
    const picture = await page.locator('body').screenshot({ mask: [page.locator('div')], maskColor: 'blue' });
    const points = [10, top + 40, 310, 100].map((y) => [50, y]);
    expect(await read(page, picture, points)).toEqual([200, 400, '0,0,255', '0,0,255', '0,0,255', '255,255,255']);
  }
});

test('computed shorthands have the forms that tests compare with', async ({ page, open }) => {
  await open(`<p style="color:red">Plain</p>
    <a href=/ style="border:1px solid red;border-left:0;background:url(data:,a,b) no-repeat;list-style:none">Link</a>
    <s style="text-decoration:line-through wavy red">Gone</s>`);
  for (const [selector, name, value] of [
    ['p', 'text-decoration', 'none'],
    ['p', 'outline', 'rgb(255, 0, 0) none 3px'],
    ['p', 'border', '0px none rgb(255, 0, 0)'],
    ['p', 'list-style', 'outside none disc'],
    ['p', 'flex-flow', 'row nowrap'],
    ['a', 'text-decoration', 'underline'],
    ['a', 'border', ''],
    ['a', 'border-top', '1px solid rgb(255, 0, 0)'],
    ['a', 'background', 'rgba(0, 0, 0, 0) url("data:,a,b") no-repeat scroll 0% 0% / auto padding-box border-box'],
    ['s', 'text-decoration', 'line-through wavy rgb(255, 0, 0)'],
  ])
    await expect(page.locator(selector)).toHaveCSS(name, value);
});

test('a field of a percentage width fills a box that has one too', async ({ page, open }) => {
  const within = (markup) => `<div style="display:flex;width:600px"><div style="flex:auto"><div style="display:inline-flex;width:100%"><div style="flex:auto">${markup}</div></div></div></div>`;
  const field = '<input style="width:100%;box-sizing:border-box">';
  await open(within(field) + within(`<div style="position:relative"><div style="position:absolute;width:100%">${field}</div></div>`));
  expect(await page.locator('input').evaluateAll((all) => all.map((it) => it.offsetWidth))).toEqual([600, 600]);
});

test("a chart's label is seen and clicked, and links and fields have their cursors", async ({ page, open }) => {
  await open(`<svg><text y=20><tspan onclick="this.textContent = 'February'">January</tspan></text></svg><a href=/>Link</a><input><button>Go</button>`);
  await page.getByText('January').click();
  await expect(page.getByText('February')).toBeVisible();
  for (const [tag, cursor] of Object.entries({ a: 'pointer', input: 'text', button: 'default' })) await expect(page.locator(tag)).toHaveCSS('cursor', cursor);
});
