// Operators, assignments and templates whose operands change one another: the order of evaluation.

import { allows, any, below, lines, maybe, pick } from './random.mjs';
import { guarded, literal, strictness } from './values.mjs';

/** Locals, parameters, one that a closure holds, and globals: engines keep each differently. */
const variable = () => pick('a', 'b', 'c', 'd', 'p', 'q', 'held', 'globalVar', 'globalLet');
const place = (depth) => any(variable, variable, variable, () => pick('o.m', 'o.n', 'o.s', 'list[1]'), () => `o[key(${expression(depth)})]`);
const operator = () => pick('+', '+', '-', '*', '&', '|', '^', '<<', '>>', '>>>', '<', '>', '<=', '>=', '==', '!==', '&&', '||', '??', ',');

function expression(depth) {
  if (depth <= 0) return any(variable, variable, variable, literal, literal, () => `boxed(${literal()})`);
  const inner = () => expression(depth - 1 - below(2));
  const binary = () => `(${inner()} ${operator()} ${inner()})`;
  const assignment = () => `(${place(depth - 2)} ${pick('=', '=', '+=', '-=', '*=', '|=', '||=', '&&=', '??=')} ${inner()})`;
  const part = () => (allows('template order') ? any(inner, inner, () => pick('list', 'list.pop()')) : `"" + ${inner()}`);
  return any(
    binary, binary, binary, assignment, assignment,
    () => pick(`${place(0)}++`, `${place(0)}--`, `++${place(0)}`, `--${place(0)}`),
    () => `(${pick('-', '+', '!', '~', 'typeof', 'void')} ${inner()})`,
    () => `(${inner()} ? ${inner()} : ${inner()})`,
    () => pick(`(${inner()} / 2)`, `(${inner()} % 3)`, `((${inner()} & 7) ** 2)`),
    () => `${pick('note', 'o.f', 'o["f"]', '(0, o.f)', '(o?.f)', 'o.f?.')}(${inner()}, ${inner()})`,
    () => `[${inner()}, ...[${inner()}]]`,
    () => `({ m: ${inner()}, [key(${inner()})]: ${inner()}${maybe(', ...o', 4)} }).m`,
    () => `\`\${${part()}}:\${${part()}}\``,
    () => `tag\`x\${${inner()}}\\n\${${inner()}}\``,
    () => `${pick('o', 'null')}?.${pick('m', `f(${inner()})`, 'absent?.x', `[key(${inner()})]`)}`,
    () => `((x = ${inner()}) => ${inner()})(${maybe('1')})`,
    () => `new Pair(${inner()}, ${inner()}).${pick('first', 'second')}`,
    () => `([${place(0)}, ${place(0)} = ${inner()}] = [${inner()}, ${inner()}])`,
    () => pick(`(key(${inner()}) in o)`, `(delete o[key(${inner()})])`),
    () => `(list.length = ${below(4)}, list.push(${inner()}))`,
    () => (below(4) ? inner() : `fail(${inner()})`),
  );
}

function statement() {
  const value = () => expression(3);
  return any(
    () => `note(${value()});`,
    () => `${variable()} = ${value()};`,
    () => `${value()};`,
    () => `if (${value()}) note(${variable()}); else ${value()};`,
    () => `var ${pick('c', 'd', 'p', 'q')} = ${value()}, ${pick('c', 'p')};`,
    () => `${pick('let', 'const')} x = ${value()}, y = ${value()}; note(x, y);`,
    () => `switch (${value()}) { case ${value()}: note(1); default: note(2); break; case ${variable()}: note(3); }`,
    () => `for (let i = 0, n = 3; i < n; i++) { note(${value()}); ${maybe('n--;')} }`,
    allows('throwing update') && (() => `let x = ${pick('Symbol.iterator', '{ valueOf: fail }')}; ${guarded(pick('x++;', '--x;', 'a = x--;', 'x += 1;'))} note(typeof x);`),
  );
}

export function expressions() {
  return `${strictness()} globalVar = 5; globalLet = 8;
(function (${pick('p, q', 'p, q = 2', 'p, { q = 3 } = {}')}) {
let a = 1, b = "2", held = 6; var c = 3, d;
const list = [1, 2, 3], peek = () => held, tag = (texts, ...values) => note(values, texts, texts.raw);
const o = { m: 1, n: "2", f(x, y) { return note(x, y, this === o); }, get s() { return note("get"); }, set s(value) { note("set", value); } };
function Pair(first, second) { this.first = first; this.second = second; }
${lines(3, 5, () => guarded(statement()))}
note(a, b, c, d, p, q, peek(), globalVar, globalLet, o, list);
})(4);`;
}
