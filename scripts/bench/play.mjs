// How long the playground takes from a press of Run to the first step.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { JSLOOP, launchChromium, printTable } from '../tools.mjs';
import { median } from './measure.mjs';

/** It is timed within the page, up to the frame after the one that shows the step. */
const PRESS_RUN = `new Promise((resolve) => {
  const start = performance.now();
  document.getElementById('run').click();
  const afterPaint = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  new MutationObserver(afterPaint).observe(document.getElementById('position'), { childList: true });
})`;

/** @param {number} runs */
export async function play(runs) {
  const server = spawn(JSLOOP, ['play', '--port', '0'], { env: { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '' } });
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const [url] = await once(server.stdout, 'data');
  await page.goto(String(url).trim());
  const rows = [];
  for (const name of (await page.locator('#examples option').allTextContents()).slice(1)) {
    await page.selectOption('#examples', name);
    const times = [];
    while (times.length < runs) {
      times.push(Number(await page.evaluate(PRESS_RUN)));
      await page.waitForSelector('#stop', { state: 'hidden' });
    }
    rows.push([name, `${median(times).toFixed(0)} ms`]);
  }
  printTable(['Example', 'From Run to the first step'], rows);
  await browser.close();
  server.kill();
}
