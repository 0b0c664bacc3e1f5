#!/usr/bin/env node
// Shows a folder of pages beside Chromium's pictures, the most different first. Run `npm ci` in this folder first.

import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { JSLOOP, launchChromium, openPage, printTable, ROOT, serve } from './tools.mjs';

const USAGE = `usage: looks.mjs [--out FOLDER] [--keep] [--save] FOLDER [PART-OF-A-NAME...]
Takes a picture of each page in FOLDER and below it, in Chromium and in jsloop, about a second after it has loaded.
Prints the share of each picture's 8-pixel cells that differ, and writes index.html, which shows them.
  --out   where the pictures go; target/looks by default
  --keep  use the pictures of Chromium's that are there
  --save  put each of Chromium's pictures beside its page, as tests/looks has them`;

/** Clear of the timers that pages set for a second. */
const MOMENT_MS = 984;
/** That of the clock which Chromium's scripts are given. */
const FRAMES_A_SECOND = '62.5';
const CELL = 8;
/** Out of 255, in the mean of a channel. Edges are smoothed otherwise in each. */
const TOLERANCE = 12;

/** It goes at the top of each page, so that both draw the same numbers on the same date. */
const PRELUDE = `<script>{ let seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 }
document.currentScript.remove()</script>`;
const DATE = '2025-01-01T00:00:00Z';
/** Chromium's animations do not follow the clock that its scripts are given. */
const FREEZE = `for (const it of document.getAnimations()) { it.pause(); it.currentTime = ${MOMENT_MS} }
for (const it of document.querySelectorAll('svg')) { it.pauseAnimations(); it.setCurrentTime(${MOMENT_MS / 1000}) }`;

const {
  values: options,
  positionals: [folder, ...filters],
} = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string', default: path.join(ROOT, 'target/looks') },
    keep: { type: 'boolean' },
    save: { type: 'boolean' },
  },
});
if (!folder || !existsSync(folder)) {
  console.error(USAGE);
  process.exit(2);
}
const out = path.resolve(options.out);
const site = path.join(out, 'site');
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.html') && (!filters.length || filters.some((part) => name.includes(part))))
  .sort();
rmSync(site, { recursive: true, force: true });
mkdirSync(out, { recursive: true });
writeFileSync(path.join(out, 'index.html'), '');
cpSync(folder, site, { recursive: true });
for (const file of names.map((name) => path.join(site, name))) {
  const text = readFileSync(file, 'utf8');
  writeFileSync(file, text.replace(/^\s*(<!doctype[^>]*>)?/i, `$&${PRELUDE}`));
}

const [browser, { origin, close }] = await Promise.all([launchChromium(), serve(out)]);

/** @param {string} name @param {string} picture */
async function inChromium(name, picture) {
  const page = await openPage(browser, origin);
  await page.clock.install({ time: new Date(Date.parse(DATE) - 1000) });
  await page.clock.pauseAt(DATE);
  await page.goto(`${origin}/site/${name}`);
  await page.clock.runFor(MOMENT_MS);
  await page.evaluate(FREEZE);
  await page.screenshot({ path: picture }).finally(() => page.close());
}

/** Returns its notices. @param {string} name @param {string} picture */
async function inJsloop(name, picture) {
  rmSync(picture, { force: true });
  const flags = [
    '--headless',
    '--offline',
    '--root',
    '.',
    '--size',
    '800x600',
    '--refresh-rate',
    FRAMES_A_SECOND,
    '--until',
    `${MOMENT_MS}ms`,
  ];
  const running = promisify(execFile)(JSLOOP, [...flags, '--eval', FREEZE, '--screenshot', picture, name], {
    cwd: site,
  });
  /** @type {{stderr: string}} */
  const { stderr } = await running.catch((failure) => failure);
  return stderr.split('\n').filter((line) => line && !line.includes('cannot load'));
}

/** Runs in Chromium, which can decode the pictures. @param {[string[], number, number]} given */
async function shareThatDiffers([addresses, side, tolerance]) {
  const cellsOf = async (/** @type {string} */ address) => {
    const image = await createImageBitmap(await (await fetch(address)).blob());
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
    pen.drawImage(image, 0, 0);
    const [{ data }, columns] = [pen.getImageData(0, 0, image.width, image.height), image.width / side];
    const cells = Array.from({ length: (columns * image.height) / side }, () => [0, 0, 0, 0]);
    data.forEach((value, index) => {
      const [x, y] = [(index >> 2) % image.width, (index >> 2) / image.width].map((it) => Math.floor(it / side));
      cells[y * columns + x][index & 3] += value / side ** 2;
    });
    return cells;
  };
  const [first, second] = await Promise.all(addresses.map(cellsOf));
  const differing = first.filter((cell, index) =>
    cell.some((it, part) => Math.abs(it - second[index][part]) > tolerance),
  );
  return (100 * differing.length) / first.length;
}

const judge = await openPage(browser, origin);
await judge.goto(`${origin}/index.html`);
/** @type {{name: string, files: string[], notices: string[], share: number}[]} */
const results = [];
for (const name of names) {
  const files = ['chromium', 'jsloop'].map((who) => `${name.replace(/\W/g, '-')}.${who}.png`);
  const [theirs, ours] = files.map((file) => path.join(out, file));
  const [notices] = await Promise.all([
    inJsloop(name, ours),
    (options.keep && existsSync(theirs)) || inChromium(name, theirs),
  ]);
  if (options.save) cpSync(theirs, path.join(folder, name.replace(/html$/, 'png')));
  /** @type {[string[], number, number]} */
  const given = [files.map((file) => `${origin}/${file}`), CELL, TOLERANCE];
  results.push({ name, files, notices, share: existsSync(ours) ? await judge.evaluate(shareThatDiffers, given) : 100 });
}
await Promise.all([browser.close(), close()]);

results.sort((a, b) => b.share - a.share);
const asText = (/** @type {string} */ text) => text.replace(/[&<]/g, (it) => `&#${it.charCodeAt(0)};`);
const sections = results.map(({ name, files, notices, share }) => {
  const pictures = files.map((file) => `<img src="${file}" width="480">`).join(' ');
  return `<h2>${share.toFixed(1)}%: ${asText(name)}</h2>${pictures}<pre>${asText(notices.join('\n'))}</pre>`;
});
const heading =
  '<!doctype html><meta charset="utf-8"><style>img { border: 1px solid }</style><h1>Chromium, then jsloop</h1>';
writeFileSync(path.join(out, 'index.html'), [heading, ...sections].join('\n'));
printTable(
  ['Page', 'Cells that differ', 'Notices'],
  results.map(({ name, share, notices }) => [name, `${share.toFixed(1)}%`, notices.length]),
);
const under = (/** @type {number} */ most) => results.filter((it) => it.share < most).length;
console.log(
  `Of ${results.length} pages, ${under(3)} differ in under 3% of their cells, and ${under(1.5)} in under 1.5%.`,
);
