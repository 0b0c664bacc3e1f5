// Objects and prototypes that change between the runs of one access, where engines keep caches.

import { allows, any, lines, mark, maybe, oneIn, pick } from './random.mjs';
import { attempt, strictness } from './values.mjs';

const name = () => pick('x', 'y', 'z');
const object = () => pick('root', 'base', 'base', 'child', 'child', 'twin');

function descriptor() {
  const flags = ['enumerable', 'configurable'].filter(() => oneIn(2)).map((flag) => `${flag}: ${pick(true, true, false)}`);
  const kind = pick(`value: ${mark()}`, `value: ${mark()}, writable: true`, 'writable: false', `get() { return ${mark()}; }`, 'set(value) { note("set", value); }', '');
  return `{ ${[...flags, kind].join(', ')} }`;
}

function change() {
  const [target, key] = [object(), name()];
  const replace = pick(`Object.defineProperty(this, "${key}", { value: ${mark()}, configurable: true })`, `delete ${target}.${key}`);
  return any(
    () => `${target}.${key} = ${mark()}`,
    () => `${target}.${key} = ${mark()}`,
    allows('delete') && (() => pick(`delete ${target}.${key}`, `delete ${target}["${key}"]`, `Reflect.deleteProperty(${target}, "${key}")`)),
    allows('delete') && (() => `delete ${target}.${key}`),
    () => `Object.defineProperty(${target}, "${key}", ${descriptor()})`,
    () => `Reflect.defineProperty(${target}, "${key}", ${descriptor()})`,
    allows('getter replaces itself') && (() => `Object.defineProperty(${target}, "${key}", { get() { ${replace}; return "first"; }, configurable: true })`),
    () => `Object.setPrototypeOf(${pick('child', 'twin', 'base')}, ${pick('root', 'root', 'base', 'null', `{ z: ${mark()}, y: ${mark()} }`)})`,
    () => `Object.${pick('freeze', 'seal', 'preventExtensions')}(${target})`,
    () => `Object.assign(${target}, { ${key}: ${mark()}, extra: 1 })`,
  );
}

function access() {
  const key = name();
  return pick(
    `o.${key}`, `o.${key}`, `o.${key}`, `o?.${key}`, `o["${key}"]`, `(o.${key} = ++count)`, `o.${key}++`, `"${key}" in o`,
    allows('change in another script') && `(({ ${key} }) => ${key})(o)`, `{ __proto__: o, read() { return super.${key}; } }.read()`, `inOrder({ ...o })`,
    `keysOf(${pick('o', 'o', allows('for-in of a proxy') && 'new Proxy(o, {})')})`,
  );
}

const SETUPS = [
  'const root = { z: "root z" }, base = { __proto__: root, x: "x", y: "y" }, child = Object.create(base), twin = Object.create(base);',
  'const root = { x: "root x" }, base = Object.assign(Object.create(root), { x: "x", y: "y", z: "z" }), child = { __proto__: base, own: 1 }, twin = { y: 1, x: 2, z: 3 };',
  'function F() { this.y = "own"; } const root = {}, base = Object.assign(F.prototype, { x: "x", y: "y", z: "z" }), child = new F(), twin = new F();',
  'class A { get z() { return "z"; } } class B extends A { get x() { return "x"; } get y() { return "y"; } } const root = A.prototype, base = B.prototype, child = new B(), twin = new B();',
];

export function shapes() {
  // An indirect `eval` makes the change in a script of its own, away from the accesses.
  const elsewhere = (text) => `(0, eval)(${JSON.stringify(`(root, base, child, twin) => ${text}`)})(root, base, child, twin)`;
  const sorting = allows("order of a prototype's keys") ? '' : '.sort()';
  const step = () => `${attempt(`void (${allows('change in another script') && oneIn(4) ? elsewhere(change()) : change()})`)} visit();`;
  return `${strictness()} (function () {
${pick(...SETUPS)}
let count = 100;
const keysOf = (o) => { const keys = []; for (const key in o) keys.push(key); return keys${sorting}.join(); };
const inOrder = (o) => Object.keys(o)${sorting}.map((key) => [key, Object.getOwnPropertyDescriptor(o, key).value].join());
const sites = [${lines(2, 3, () => `(o) => (${access()}),`)}];
const visit = () => sites.forEach((site) => [child, ${pick('twin', 'base', 'child')}].forEach((o) => attempt(() => site(o))));
visit(); ${maybe('visit();')}
${lines(3, 6, step)}
[root, base, child, twin].forEach((o) => ["x", "y", "z"].forEach((key) => note(Object.getOwnPropertyDescriptor(o, key))));
note([root, base, child, twin].map(inOrder));
})();`;
}
