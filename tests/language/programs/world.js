// What generated programs may call, and the loop that runs them. Node and jsloop both run this
// script, followed by a call of `runPrograms`. Each program prints one line: all that it noted.

const MOST_NOTES = 400;
let notes = [];
let ticks = 0;
let program = null;
let pendingImport = null;

/** Calls no getter, and gives only the name of an error, since engines word them differently. */
function show(value, depth) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return value + 'n';
  if (typeof value === 'function') return 'function';
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Error) return value.name;
  if (value instanceof Promise) return 'promise';
  if (value === globalThis) return 'global';
  if (depth > 2) return '*';
  if (value instanceof Map || value instanceof Set) return show(Array.from(value), depth);
  const entries = Object.keys(value).map((key) => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    return key + ':' + ('value' in property ? show(property.value, depth + 1) : 'accessor');
  });
  return Array.isArray(value) ? '[' + entries + ';' + value.length + ']' : '{' + entries + '}';
}

/** Gives back its first argument. Once `countTicks` has run, it also notes the microtask. */
function note(...values) {
  if (notes.length < MOST_NOTES) notes.push((values.map((value) => show(value, 0)).join() || '()') + (ticks ? '@' + ticks : ''));
  return values[0];
}

function attempt(step) {
  try {
    note(step());
  } catch (error) {
    note('threw', error);
  }
}

function countTicks() {
  const tick = () => { if (++ticks < 120) Promise.resolve().then(tick) };
  tick();
}

function watch(name, promise) {
  promise.then((value) => note(name, value), (error) => note(name, 'rejected', error));
}

/** Throws with operands on the stack. */
function fail(value) {
  return [1, (() => { throw value })()];
}

/** These two meet an error that their caller never sees. */
function swallow() {
  try { fail('swallowed') } catch {}
}
async function rejected(value) {
  throw value;
}

const key = (value) => (value ? 'm' : 'k');

/** An object that notes each conversion. */
function boxed(value) {
  return { valueOf: () => note(value, 'valueOf'), toString: () => String(note(value, 'toString')) };
}

/** An iterable that notes each call. `quirk` names a way in which it misbehaves. */
function steps(items, quirk) {
  let index = 0;
  const iterator = {
    [Symbol.iterator]: () => iterator,
    next(sent) {
      note('next', sent);
      if (quirk === 'next throws' && index === 1) throw 'from next';
      if (quirk === 'next gives 1' && index === 1) return 1;
      if (quirk === 'value throws' && index === 1) return { get value() { throw 'from value' } };
      return { done: index >= items.length, value: items[index++] };
    },
    return(value) {
      note('return', value);
      if (quirk === 'return throws') throw 'from return';
      if (quirk === 'return swallows') swallow();
      return quirk === 'return gives 1' ? 1 : { done: quirk !== 'return goes on', value };
    },
    throw(error) {
      note('throw', error);
      return { done: false, value: 'recovered' };
    },
  };
  if (quirk === 'no return') iterator.return = undefined;
  return iterator;
}

function asyncSteps(items, quirk) {
  const inner = steps(items, quirk);
  const iterator = { [Symbol.asyncIterator]: () => iterator };
  ['next', 'return', 'throw'].forEach((name) => { iterator[name] = inner[name] && (async (value) => inner[name](value)) });
  return iterator;
}

function* yields(items) {
  try {
    for (let i = 0; i < items.length; i++) yield items[i];
  } finally {
    note('closed');
  }
}

async function* asyncYields(items) {
  try {
    for (let i = 0; i < items.length; i++) yield items[i];
  } finally {
    note('closed');
  }
}

const load = (name) => import('./' + program.name + '/' + name + '.mjs');

/** Notes how the import of a program's modules ends. The next program waits for that. */
function importing(promise) {
  pendingImport = promise.then((exports) => note('imported', exports), (error) => note('not imported', error));
}

// In Node, a file's declarations are not global.
Object.assign(globalThis, { note, attempt, countTicks, watch, fail, swallow, rejected, key, boxed, steps, asyncSteps, yields, asyncYields, load, importing });

function runScript(text) {
  if (globalThis.process) require('node:vm').runInThisContext(text);
  else document.head.appendChild(Object.assign(document.createElement('script'), { text })).remove();
}

/** Each program has a task of its own, so its microtasks are over when its line is printed. */
function runPrograms(programs) {
  const queueTask = globalThis.setImmediate ?? setTimeout;
  if (globalThis.process) process.on('unhandledRejection', () => {});
  else Object.assign(globalThis, { onunhandledrejection: () => false, onerror: (...report) => Boolean(note('uncaught', report[4])) });
  runScript('var globalVar; let globalLet;');

  function start(index) {
    if (index === programs.length) return;
    program = programs[index];
    notes = [];
    ticks = 0;
    queueTask(() => finish(index));
    // An engine may treat the code of `eval` differently, so some programs ask for that.
    const run = program.code.startsWith('// in eval') ? eval : runScript;
    run('attempt(function () { ' + program.code + '\n});');
  }

  function finish(index) {
    if (pendingImport) {
      pendingImport.then(() => queueTask(() => finish(index)));
      pendingImport = null;
      return;
    }
    console.log(program.name + ': ' + notes.join(' '));
    start(index + 1);
  }

  start(0);
}
