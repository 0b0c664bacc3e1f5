// Built-ins that call back into script, which then throws or changes what they are working on.

import { allows, any, below, lines, maybe, oneIn, pick, some } from './random.mjs';
import { attempt, iterable, strictness } from './values.mjs';

/** A statement that does one of these things, or throws, at one of the first calls only. */
const meddle = (...deeds) => `if (++calls === ${1 + below(3)}) ${pick(...deeds, ...deeds, 'throw "stop"', 'swallow()')};`;
const converted = (value, ...deeds) => `{ [Symbol.toPrimitive]() { note("convert"); ${pick(...deeds, ...deeds, 'throw "stop"')}; return ${value}; } }`;

function onList(deeds, more) {
  const callback = () => `(item, index) => { note(item, index); ${meddle(...deeds)} return ${pick('item', 'item > 2', 'false', 'true')}; }`;
  const index = () => pick(`${below(5) - 1}`, converted(below(5) - 1, ...deeds));
  return any(
    () => `r.${pick('forEach', 'map', 'filter', 'some', 'every', 'find', 'findIndex', 'findLast', 'findLastIndex', 'reduce', 'reduceRight')}(${callback()})`,
    () => `r.${pick('slice', 'copyWithin', 'includes', 'indexOf', 'lastIndexOf')}(${index()}, ${index()})`,
    () => `r.${pick('at', 'join')}(${index()})`,
    () => `Array.from(r, ${callback()})`,
    () => `(() => { for (const item of r${pick('', '.keys()', '.entries()')}) { note(item); ${meddle(...deeds)} } })()`,
    ...more(callback, index),
  );
}

function array() {
  const deeds = ['r.length = 1', 'r.pop()', 'r.shift()', 'r.push(8)', 'r.unshift(9)', 'delete r[2]', 'r[1] = 0.5', 'r.reverse()', 'r.splice(1, 1)'];
  const use = onList(deeds, (callback, index) => [
    () => `r.flatMap(${callback()})`,
    () => `r.${pick('splice', 'toSpliced', 'with')}(${index()}, ${index()})`,
    () => `r.splice(${below(5) - 1}, ${below(3)}, 7)`,
    () => `(Object.defineProperty(r, 1, { get() { ${meddle('r.length = 2', 'r[3] = 6')} return 5; }, configurable: true }), ${pick('[...r]', 'r.concat(r)', 'r.flat()', 'r.join()', 'r.toReversed()', 'Math.max(...r)')})`,
  ]);
  return [pick('[1, 2, 3, 4]', '[1, , 3, undefined]', '[0.5, "b", 3, null]'), use];
}

function typedArray() {
  const use = onList(['r.fill(9)', 'r[2] = 300', 'r.reverse()', 'r.set([7], 1)', 'r.sort()'], (callback, index) => [
    () => `r.fill(${index()}, ${index()})`,
    () => `r.subarray(${index()}, ${index()})`,
    () => `r.set([${index()}, ${index()}], 1)`,
    () => `r.constructor.from(${iterable('[1, 2]')}, ${callback()})`,
  ]);
  return [`new ${pick('Uint8', 'Int32', 'Float64')}Array([4, 2, 3, 1])`, use];
}

/** Which pairs are compared is left to the engine, and so is the order if the answers conflict. */
function sorting() {
  const items = `${pick('Array', 'Array', 'Int32Array')}.from({ length: ${pick(3, 12, 30, 52)} }, (_, i) => i * 37 % 53)`;
  const sort = pick('sort', 'toSorted');
  const conflicting = pick('calls++ % 3 - 1', '(calls = (calls * 75 + 74) % 65537) % 2 - 0.5', 'a > b', '1', '-1', 'a % 3 - b % 5');
  return ['null', any(
    () => `${items}.${sort}((a, b) => ${pick('a % 5 - b % 5', 'b - a', 'NaN', '(swallow(), a - b)', '({ valueOf: () => a - b })')}).join()`,
    () => `${items}.${sort}((a, b) => ++calls === 2 ? fail("stop") : a - b)`,
    () => `[3, undefined, , "10", 2, null].${sort}()`,
    allows('inconsistent sort') && (() => `${items}.${sort}((a, b) => ${conflicting}).sort((a, b) => a - b).join()`),
  )];
}

function collection() {
  const isMap = oneIn(2);
  const add = (key) => (isMap ? `r.set(${key}, 0)` : `r.add(${key})`);
  const deeds = ['r.delete(1)', 'r.delete(2)', add(9), `r.delete(1), ${add(1)}`, ...allows('clear') ? ['r.clear()', `r.clear(), ${add(8)}`] : []];
  const pairs = pick('[[1, 2], [3, 4]]', '[[1, 2], 3]');
  const step = () => pick(...deeds, 'note(cursor.next())', 'note(cursor.next())', 'r.delete(r.keys().next().value)', 'note(r.size)');
  return [isMap ? 'new Map([[1, "a"], [2, "b"], [3, "c"]])' : 'new Set([1, 2, 3])', any(
    () => `r.forEach((value, key) => { note(value, key); ${meddle(...deeds)} })`,
    () => `(() => { for (const item of r) { note(item); ${meddle(...deeds)} } })()`,
    () => `((cursor) => (${some(3, 6, step).join(', ')}, [...cursor]))(r.${pick('keys', 'values', 'entries')}())`,
    () => `new ${pick('Map', 'Set', 'WeakSet')}(${iterable(pairs)})`,
    // V8 closes the iterator here even when `next` fails, so it never does.
    () => `Object.fromEntries(steps(${pairs}))`,
    allows('weak symbols') && (() => `((key) => new WeakMap([[key, 1]]).get(key))(${pick('Symbol()', 'Symbol.for("s")', 'Symbol.iterator', '{}')})`),
  )];
}

function object() {
  const deeds = ['delete r.b', 'r.c = 7', 'r.d = 8', 'r.b = undefined'];
  const visitor = (...more) => `function (key, value) { note(key); ${meddle(...more)} return ${pick('value', 'value', 'key === "b" ? undefined : value')}; }`;
  return [`{ get a() { ${meddle(...deeds)} return 1; }, b: [2, { toJSON(key) { ${meddle(...deeds)} return key; } }], c: 3 }`, any(
    () => `JSON.stringify(r, ${pick('null', '["c", "a"]', visitor(...deeds))}${maybe(', 1')})`,
    () => `JSON.parse('{"a":[1,2],"b":{"c":-0},"d":4}', ${visitor('delete this.d', 'this[1] = [5]', 'this.b = 6')})`,
    () => pick('Object.entries(r)', 'Object.values(r)', 'Object.assign({}, r)', '{ ...r }', '(({ a, ...rest }) => rest)(r)'),
  )];
}

function regexp() {
  const atom = (depth) => (depth > 0 && oneIn(2) ? `(${pick('', '', '?:')}${sequence(depth - 1)}${maybe(`|${sequence(depth - 1)}`, 3)})` : pick('a', 'a', 'b', '.', '[ab]', '\\w'));
  const sequence = (depth) => some(1, 2, () => atom(depth) + pick('', '', '*', '+', '?', '*?', '{1,2}')).join('');
  const source = maybe('^', 5) + sequence(allows('nested repeats') ? 2 : 1) + maybe(pick('$', 'b', '(?=c)', '(?<!a)'), 3);
  const text = pick('"aab"', '"ac"', '"abcab"', '""');
  const deeds = ['r.lastIndex = 1', 'r.test("b")', '"ab".replace(r, "")'];
  return [`new RegExp(${JSON.stringify(source)}, "${pick('', 'g', 'g', 'y', 'gi', 'gu')}")`, any(
    () => `${text}.replace(r, (...found) => { note(found); ${meddle(...deeds)} return "$&"; })`,
    () => `${text}.replace(r, ${pick('"[$1$&]"', converted('"$`"', ...deeds))})`,
    () => `${text}.${pick('match', 'split', 'search')}(r)`,
    () => `[r.exec(${text}), r.lastIndex, r.exec(${converted(text, ...deeds)}), r.lastIndex]`,
    () => `[...${text}.matchAll(r)]`,
  )];
}

/** An argument whose conversion uses the receiver again. */
function reentry() {
  return any(
    () => ['new Date(0)', `r.${pick('setTime', 'setUTCHours', 'setUTCMonth', 'setUTCFullYear')}(${converted(5, 'r.getTime()', 'r.toJSON()')})`],
    () => ['new DataView(new ArrayBuffer(8))', `[r.setInt16(${converted(1, 'r.getInt8(0)')}, ${converted(258, 'r.setInt8(0, 1)')}), r.getInt32(0)]`],
    () => ['new ArrayBuffer(8)', `r.slice(${converted(1, 'r.slice(1)', 'new Uint8Array(r).fill(1)')}).byteLength`],
    () => ['"abcabc"', `r.${pick('slice', 'padEnd', 'indexOf', 'split', 'replaceAll', 'substring', 'concat')}(${converted(pick('"b"', 8), '0')}, ${converted(2, '0')})`],
    allows('Intl reentry') && (() => ['new Intl.NumberFormat("en")', `r.format(${converted(1234.5, 'r.format(5)', 'r.resolvedOptions()')})`]),
    allows('Intl reentry') && (() => ['new Intl.Collator("en")', `r.compare(${converted('"a"', 'r.compare("a", "b")')}, "b")`]),
    allows('Intl reentry') && (() => ['new Intl.ListFormat("en")', 'r.format((function* () { r.used = true; yield "a"; yield r.format(["b"]); })())']),
  );
}

function borrowedMethod() {
  const receiver = pick('{ length: 2, 0: "a", 1: "b" }', '{ length: "1", 0: 5 }', '(function () { return arguments; })(1, 2)', allows('join of a string') && pick('"a"', '"ab"'));
  return [receiver, `[].${pick('join.call(r)', 'join.call(r, "-")', 'slice.call(r, 1)', 'map.call(r, note)', 'includes.call(r, "a")', 'toReversed.call(r)', 'flat.call(r)')}`];
}

export function builtins() {
  const step = () => {
    const [receiver, use] = any(array, array, array, typedArray, sorting, collection, collection, object, regexp, regexp, reentry, borrowedMethod);
    return `{ let calls = 0; const r = ${receiver}; ${attempt(`["before", ${use}, "after"]`)} note(r); }`;
  };
  return `${strictness()}\n${lines(2, 4, step)}`;
}
