// Each row says which of the values another is equal to: strictly, loosely alone, or not at all.
const { deepEqual } = require('assert'), { isDeepStrictEqual } = require('util');
const symbol = Symbol();
const values = () => [
  0, -0, NaN, '', '0', null, undefined, false, 1n, [], [,], [undefined], [0], ['0'], {}, { a: undefined }, { 0: 0 }, Object.create(null),
  new (class A {})(), { [symbol]: 1 }, new Date(0), new Date(1), /a/, /a/g, new Error('a'), new Error('b'), new TypeError('a'),
  new Error('a', { cause: 1 }), new Number(0), new String('0'), new Set([0]), new Set(['0']), new Set([{}, []]), new Set([[], {}]),
  new Map([[{}, 1]]), new Map([[{}, 2]]), new Uint8Array(1), new Int8Array(1), Buffer.alloc(1), new Float64Array([-0]), new Float64Array(1),
  new ArrayBuffer(1), new DataView(new ArrayBuffer(1)), new URL('a:b'), new URL('a:c'), new Proxy([0], {}), () => {},
];
const isLooselyEqual = (a, b) => { try { return !deepEqual(a, b, 'no'); } catch { return false; } };
for (const a of values()) console.log(values().map((b) => (isDeepStrictEqual(a, b) ? 'S' : isLooselyEqual(a, b) ? 'l' : '.')).join(''));
console.log('done');
