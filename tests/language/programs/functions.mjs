// Runs nests of statements as plain functions, generators, async functions and async generators.

import { allows, any, lines, mark, maybe, pick, some } from './random.mjs';
import { awaitable, statement } from './statements.mjs';
import { attempt, strictness } from './values.mjs';

/** Declares `f`, and `later` for the closures that its loops make. */
function declare(depth, { yields = false, awaits = false }) {
  const body = `{\n${lines(1, 2, () => statement(depth, { jumps: [], yields, awaits }))}\nreturn "end";\n}`;
  const [prefix, star] = [awaits ? 'async ' : '', yields ? '*' : ''];
  const plain = `${prefix}function${star} (turn) ${body}`;
  const form = pick(plain, plain, `{ ${prefix}${star}method(turn) ${body} }.method`, !yields && `${prefix}(turn) => ${body}`);
  return `${strictness()} const later = [], f = ${form};`;
}

const NOTE_CLOSURES = 'note(later.map((read) => read()));';

export function jumps() {
  return `${declare(4, {})}
for (const turn of [0, 1, 2]) ${attempt('f(turn)')}
${NOTE_CLOSURES}`;
}

const request = (argument) => `g.${pick('next', 'next', 'next', 'next', 'return', 'throw')}(${argument})`;

export function generators() {
  const use = (turn) => any(
    () => `{ const g = f(${turn}); ${attempt('g.next()')} ${some(2, 5, () => attempt(request(mark()))).join(' ')} }`,
    () => `{ const g = f(${turn}); ${attempt('g.next()')} ${some(2, 5, () => attempt(request(mark()))).join(' ')} }`,
    () => attempt(`[...f(${turn})]`),
    () => `attempt(() => { for (const item of f(${turn})) if (note(item) % 2) ${pick('break', 'return 1', 'throw 1')}; });`,
    () => `attempt(() => { const [first, second] = (function* () { yield* f(${turn}); })(); return [first, second]; });`,
  );
  return `${declare(3, { yields: true })}\n${lines(3, 3, use)}\n${NOTE_CLOSURES}`;
}

export function asyncFunctions() {
  return `${declare(3, { awaits: true })}
countTicks();
${lines(2, 3, (turn) => `watch("call ${turn}", f(${turn}));`)}`;
}

export function asyncGenerators() {
  const queued = () => `watch(${mark()}, ${request(pick(mark(), awaitable()))});`;
  const awaited = () => `try { note(await ${request(mark())}); } catch (error) { note(error); }`;
  const use = (turn) => any(
    () => `{ const g = f(${turn}); watch("first", g.next()); ${some(2, 4, queued).join(' ')} }`,
    () => `watch("caller", (async (g) => { note(await g.next()); ${some(2, 4, awaited).join(' ')} })(f(${turn})));`,
    () => `watch("loop", (async () => { for await (const item of f(${turn})) if (note(item) % 2) ${pick('break', 'return 1', 'throw 1', 'continue')}; })());`,
  );
  const text = `${declare(2, { yields: true, awaits: true })}\ncountTicks();\n${lines(2, 2, use)}`;
  // Node 20 and Chromium differ on a rejection that `return` sends through `yield*`.
  return text.includes('yield*') ? text.replaceAll('g.return(rejected(', 'g.return((') : text;
}

function promise(depth) {
  const kind = () => pick('Promise', 'Promise', allows('promise subclass') && pick('Plain', 'Noted'));
  if (depth === 0) return pick(`${kind()}.resolve(${mark()})`, `${kind()}.resolve(${mark()})`, `${kind()}.reject(${mark()})`, `new ${kind()}((resolve) => resolve(${awaitable()}))`);
  const inner = () => promise(depth - 1);
  const reaction = () => `(value) => (note(${mark()}, value), ${any(awaitable, inner, () => `fail(${mark()})`)})`;
  return any(
    () => `${inner()}.${pick('then', 'then', 'catch', 'finally')}(${reaction()})`,
    () => `${inner()}.then(${reaction()}, ${reaction()})`,
    () => `${kind()}.${pick('all', 'race', 'any', 'allSettled')}([${inner()}, ${awaitable()}])`,
    () => `${kind()}.resolve(${inner()})`,
    () => `(async () => ${maybe('await ')}${inner()})()`,
  );
}

export function promises() {
  const chain = () => `{ const p = ${promise(3)}; note(p instanceof Plain, p instanceof Noted); watch(${mark()}, p); }`;
  return `class Plain extends Promise {}
class Noted extends Promise { constructor(start) { super(start); note("made"); } ${maybe('then(a, b) { note("then"); return super.then(a, b); }')} }
countTicks();
${lines(2, 3, chain)}
${maybe('{ const cycle = Promise.resolve().then(() => cycle); watch("cycle", cycle); }', 8)}`;
}

/** A runaway recursion whose RangeError is caught. How deep it got is never noted. */
export function recursion() {
  const dive = pick(
    'function dive() { return dive() + 1; }',
    'const deep = { get x() { return this.x + 1; } }, dive = () => deep.x;',
    'function dive() { [1].forEach(dive); }',
    'class Deep { constructor() { new Deep(); } } const dive = () => new Deep();',
  );
  const caught = pick('try { dive(); } catch (error) { note(error); }', 'try { dive(); } finally { note("finally"); }', allows('overflow in a loop') && 'for (const item of steps([1])) dive();');
  return `${dive}\n${pick(
    `attempt(() => { ${caught} });`,
    `watch("async", (async () => { ${maybe('await 0;')} ${caught} })());`,
    `watch("generator", (async function* () { ${maybe('await 0;')} ${caught} })().next());`,
    `watch("then", Promise.resolve().then(() => { ${caught} }));`,
  )}\nnote("after");`;
}
