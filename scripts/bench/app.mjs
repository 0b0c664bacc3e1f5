// Writes a page shaped like a large app's first load: 700 KB of markup, a sheet of 300 KB and 400 small
// <style> elements, with scripts between them that read geometry.

import { writeFileSync } from 'node:fs';
import { SCRATCH } from './measure.mjs';

const COMPONENTS = 400;
const RULES = 3000;

/** @param {number} count @param {(index: number) => string} each */
const repeat = (count, each) => Array.from({ length: count }, (_, index) => each(index)).join('\n');

/** @param {number} i */
function rule(i) {
  const selector = [
    `.u${i}`,
    `.card .u${i}:hover, .dark .u${i}`,
    `.list > .u${i}:first-child`,
    `.u${i} + .row a`,
    `[data-kind="k${i}"] .u${i}::after`,
  ][i % 5];
  const body = `color: rgb(${i % 200} 60 90); padding: ${i % 4}px ${i % 7}px; border-bottom: 1px solid var(--line)`;
  return i % 20 ? `${selector} { ${body} }` : `@media (min-width: ${400 + (i % 900)}px) { ${selector} { ${body} } }`;
}

/** @param {number} i */
function component(i) {
  const row = (/** @type {number} */ j) => `<li class="row u${(i * 7 + j) % RULES}" data-kind="k${j}">
  <span class="name c${i}-name">Item ${i}.${j} of the list, with its own words</span> <a href="#item-${i}-${j}">details</a>
  <button type="button" aria-label="Remove item ${i}.${j}">Remove</button></li>`;
  return `<style>.c${i} { margin: ${i % 9}px } .c${i} .c${i}-name { font-weight: ${i % 2 ? 700 : 400} }</style>
<section class="card c${i}" id="card${i}"><h2>Card ${i}</h2><ul class="list">${repeat(7, row)}</ul></section>
${i % 10 === 9 ? `<script>measure(card${i})</script>` : ''}`;
}

/** @returns {string} Its path. */
export function writeApp() {
  writeFileSync(
    `${SCRATCH}/app.css`,
    `:root { --line: #ddd } .row { display: flex; gap: 8px }\n${repeat(RULES, rule)}`,
  );
  const page = `<!doctype html>
<link rel="stylesheet" href="app.css">
<script>
  let placed = 0;
  function measure(card) {
    if (getComputedStyle(card).display === 'block' && card.getBoundingClientRect().height > 0) placed++;
    card.dataset.width = card.offsetWidth;
  }
  onload = () => requestAnimationFrame(() => { console.log(placed); console.log('done') });
</script>
<body>${repeat(COMPONENTS, component)}`;
  writeFileSync(`${SCRATCH}/app.html`, page);
  return `${SCRATCH}/app.html`;
}
