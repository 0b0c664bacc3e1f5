// Gives a test a page in Chromium, and fails if the page throws or reaches anywhere that it should not.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

export async function inChromium(mayRequest, test) {
  const executablePath = process.env.PATH.split(path.delimiter).map((it) => path.join(it, 'chromium')).find(existsSync);
  assert(executablePath, 'chromium is not on PATH');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-background-networking'] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: 'en-US' });
    const problems = [];
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => problems.push(error));
    page.on('request', (request) => request.url().startsWith('data:') || mayRequest(request) || problems.push(request.url()));
    await test(page, {
      texts: (selector) => page.locator(`${selector}:visible`).allTextContents(),
      step: async () => Number(await page.inputValue('#scrub')),
      fitsTheScreen: () => page.evaluate('document.documentElement.scrollHeight <= 720 && document.documentElement.scrollWidth <= 1280'),
    });
    assert.deepEqual(problems, []);
    console.log('passed');
  } finally {
    await browser.close();
  }
}
