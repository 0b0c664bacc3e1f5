// Words that are keywords only in places, and forms that parsers get wrong.

import { allows, any, lines, pick } from './random.mjs';

const word = () => pick('of', 'async', 'get', 'set', 'static', 'from', 'as', 'await', 'yield', 'target', 'accessor', 'using', allows('let as a name') && 'let');
const keyword = () => any(word, word, () => pick('class', 'new', 'in', 'default', 'function', 'null', 'if'));

function asName() {
  const name = word();
  return pick(
    `var ${name} = 2; note(${name} + 1, { ${name} }, typeof ${name}, ${name}++);`,
    allows('division of a keyword') && `var ${name} = 2; note(${name} / 2);`,
    `note((${name} => ${name})(1), ((${name}) => ${name})(2));`,
    `var { ${name} = 3 } = {}; note(${name});`,
    `${name}: for (const item of [1, 2]) { note(item); continue ${name}; }`,
    `for (var ${name} of [1]) note(${name}); for (${name} in { a: 1 }) note(${name});`,
    `function ${name}() { return 1; } note(${name}());`,
    allows('name of a function') && `function ${name}() {} note(${name}.name, (function ${name}() {}).name);`,
  );
}

function asKey() {
  const key = keyword();
  return pick(
    `note({ ${key}: 1 }.${key}, { ${key}() { return 2; } }?.${key}(), { get ${key}() { return 3; } }.${key});`,
    `class C { ${key} = 1; static ${key}() {} #${key} = 2; read() { return this.#${key}; } } note(new C(), new C().read(), C.${key}.name);`,
    `class C { static async *${key}() {} ${key}; } note(new C(), C.${key}.name);`,
    allows('bare field') && `class C { ${key}\n other() {} } note(new C(), Object.getOwnPropertyNames(C.prototype));`,
    allows('bare field') && `note(new (class { ${key} })());`,
  );
}

function oddForm() {
  return pick(
    'var a = 4, g = 2; note(a /2/ g, /=/.test("="), a++ / 2, /[/]/.source); if (a) /x/.test("x");',
    'var a = 1, b = 2; a\n++\nb\nnote(a, b, (() => { return\n1 })());',
    'note(1..toFixed(1), 1_0.0_1, .5e1, 0b11, 0O17, 017, 08.5, true?.5:1);',
    'note("\\u{61}\\x62\\143\\\n", `\\u0061\r\n${`${1}`}`, String.raw`\\u{`); var \\u0061b = 1; note(ab);',
    'do note(1); while (0) note(2); if (0); else function f() {} note(typeof f);',
    'for (var a = ("x" in {}), f = () => 1; !a; a = true) note(a); for (var b = 1 in {}); note(b);',
    'function F() { return F; } note(new new F()() === F, new F instanceof F, (-2) ** 2, 2 ** -1);',
    'note(eval("1; if (0) 2;"), eval("3; do { 4; break; } while (0)"), eval("5; try { 6 } finally { 7 }"), eval("8; var z"));',
    'var a, b; (a) = function () {}; b = class {}; note(a.name, b.name, { ["c"]: () => {} }.c.name); a = null; a ??= () => {}; note(a.name);',
    'var a = 1 <!-- 2\nnote(a);\n--> 3',
    'note(((a, b,) => b)(1, 2,), (async (a = 1, { b } = {}, ...c) => {}).length, (a => b => a)(1)(2));',
    allows('call as a target') && `function f() { note("called"); } if (note(${pick(0, 1)})) ${pick('f() = 1', 'f()++', 'f() += 1')};`,
    allows('bracketed target') && `var a, o = {}; ${pick('[(a)] = [1]', '[(o.x) = 2] = []', '({ x: (a) } = { x: 3 })')}; note(a, o);`,
  );
}

/** Each piece is compiled by itself, so that one refusal hides no other. */
export const syntax = () => lines(3, 5, () => `attempt(() => Function(${JSON.stringify(any(asName, asKey, oddForm))})());`);
