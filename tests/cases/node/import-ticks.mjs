// How long import() takes, in microtasks, and what each kind of module gives the other.
import tally, { next } from './support/tally.js';
import { createRequire } from 'node:module';
import { readFileSync } from 'fs';
async function ticks(name, start) {
  await new Promise(setImmediate);
  let [count, isOver] = [0, false];
  start().then(() => { isOver = true; console.log(name, count); });
  while (!isOver && count < 100) await null, count++;
  await new Promise((resolve) => setTimeout(resolve, 30));
}
console.log(tally.next === next, readFileSync(import.meta.filename, 'utf8').slice(0, 6));
setTimeout(() => console.log('timeout'));
setImmediate(() => console.log('immediate'));
await new Promise((resolve) => setTimeout(resolve, 30));
await ticks('built in', () => import('node:path'));
await ticks('again', () => import('node:path'));
await ticks('a module', () => import('./support/half.mjs'));
await ticks('again', () => import('./support/half.mjs'));
console.log(createRequire(import.meta.url)('./support/half.mjs').half(8));
await import('./support/absent.mjs').catch(({ code }) => console.log(code));
console.log('done');
