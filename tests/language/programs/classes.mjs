// A class with members of every kind, whose code reaches for `this`, `super` and the class itself.

import { allows, any, below, fresh, lines, mark, maybe, oneIn, pick, some } from './random.mjs';
import { attempt, strictness } from './values.mjs';

const BASE = `class Base {
constructor(x) { this.made = note(x, new.target === Base); }
hello() { return "instance"; } get count() { return note(1, "get"); } set count(value) { note("set", value); }
static hello() { return "static"; } static get count() { return 2; } static set count(value) { note("static set", value); }
}`;

/** Members call only `#helper` and what is inherited, so nothing recurses. */
function expression({ isStatic, isField }, depth = 2) {
  const inner = () => expression({ isStatic, isField }, depth - 1);
  const own = isStatic ? 'this.#total' : 'this.#secret';
  const mayWriteClass = !isField || allows('field writes its class');
  const maySuper = !isField || allows('super in a field');
  const place = () => pick('this.x', own, own, 'outer', !isStatic && 'this.#both', mayWriteClass && pick('C.next', 'C.#total'), maySuper && pick('super.count', allows('super update') && 'super["count"]'));
  if (depth === 0) return any(mark, place, place, () => pick('typeof this', '(this === C)', 'typeof new.target', '(#secret in this)', 'C.name', 'KEY'));
  return any(
    inner,
    () => pick(`${place()}++`, `--${place()}`),
    () => `(${place()} ${pick('=', '+=', '??=', '||=', '&&=')} ${inner()})`,
    () => `note(${inner()})`,
    () => `(${inner()} + ${inner()})`,
    () => pick(`(() => ${inner()})()`, `(() => () => ${inner()})()()`),
    () => `([${place()}] = [${inner()}])[0]`,
    () => (isStatic ? `C.#make(${inner()})` : `this${pick('.', '?.')}#helper(${inner()})`),
    maySuper && (() => pick('super.hello()', 'super["hello"]()', 'super.hello?.()', 'super.absent?.()')),
    allows('eval in a method') && oneIn(3) && (() => `eval(${JSON.stringify(expression({ isStatic, isField }, 0))})`),
    oneIn(3) && (() => `new (class { inner = ${mark()}; [note(${inner()}, "key") && "k"] = 1; })().inner`),
    oneIn(6) && (() => pick('fail(0)', 'Base.#secret', '(C = 1)', '(this.#helper = 1)')),
  );
}

/** A member's `text`, and a `use` of it from outside. */
function member() {
  const isStatic = oneIn(3);
  const name = fresh('m');
  const [key, access] = pick(
    [name, `.${name}`], [name, `.${name}`], [`"${name}"`, `.${name}`], [`[note("${name}")]`, `.${name}`],
    allows('computed method') && pick([`[KEY + "${name}"]`, `.k${name}`], [`[(() => KEY)() + "${name}"]`, `.k${name}`], ['[SYMBOL]', '[SYMBOL]']),
  );
  const [prefix, target] = isStatic ? ['static ', `Made${access}`] : ['', `first${access}`];
  const [initial, result] = [expression({ isStatic, isField: true }), expression({ isStatic, isField: false })];
  const losesName = key.startsWith('[') && /super|eval/.test(initial) && !allows('name of a function');
  return pick(
    { text: `${prefix}${key} = ${initial};`, use: attempt(target) },
    { text: `${prefix}${key} = ${initial};`, use: attempt(target) },
    { text: `${prefix}${key};`, use: attempt(target) },
    { text: `${prefix}${key} = () => ${losesName ? 0 : initial};`, use: attempt(`[${target}(), ${target}.name]`) },
    { text: `${prefix}#${name} = ${initial};`, use: '' },
    { text: `${prefix}${key}(x = ${result}) { return x; }`, use: attempt(`[${target}(), ${target}.name]`) },
    { text: `${prefix}${key}() { return ${result}; }`, use: attempt(`${target}${maybe('.call', 5)}()`) },
    { text: `${prefix}get ${key}() { return ${result}; }`, use: attempt(target) },
    { text: `${prefix}set ${key}(value) { note(value, ${result}); }`, use: attempt(`${target} = 5`) },
    { text: `${prefix}*${key}() { yield ${result}; }`, use: attempt(`[...${target}()]`) },
    { text: `${prefix}async ${key}() { await 0; return ${result}; }`, use: attempt(`watch("${name}", ${target}())`) },
    { text: `static { var local = ${expression({ isStatic: true, isField: true })}; note(local); }`, use: '' },
  );
}

function constructor(isDerived) {
  const after = `note(${expression({ isStatic: false, isField: false })});`;
  const start = pick(
    'super(x);', 'super(x);', 'super(...arguments);', 'note(super(x).made);', '(() => super(x))();', 'if (x > 1) super(1); else super(2);',
    'try { this.x; } catch (error) { note(error); } super(x);', 'super(x); try { super(x); } catch (error) { note(error); }',
    'try { note(0); } finally { super(x); }', allows('eval in a method') && 'eval("super(x)");',
  );
  const end = maybe(pick('return;', 'return this;', 'return 1;', 'return { other: 1 };'), 6);
  return `constructor(${pick('x', 'x = outer', 'x, outer = 50')}) { ${isDerived ? start : ''} ${after} ${end} }`;
}

export function classes() {
  const isDerived = !oneIn(4);
  const members = some(2, 5, member);
  const texts = members.map(({ text }) => text);
  if (oneIn(2)) texts.splice(below(texts.length), 0, constructor(isDerived));
  const definition = `class C ${isDerived ? `extends ${pick('Base', 'Base', 'note(Base)', '(class extends Base {})')}` : ''} {
static next = 0; static #total = 10; #secret = 20; x = 30;
#helper(x) { return x; } static #make(x) { return x; } get #both() { return this.#secret; } set #both(value) { this.#secret = value; }
${texts.join('\n')}
}`;
  const declaration = pick(`${definition} const Made = C;`, `const Made = ${definition};`, `const Made = (() => ${definition})();`);
  return `${strictness()} (function () {
const KEY = "k", SYMBOL = Symbol("s"); let outer = 40, first;
${BASE}
${declaration}
${attempt(`first = new ${pick('Made', 'Made', '(class extends Made { last = this.x; })')}(1)`)}
${members.map(({ use }) => use).join(' ')}
${lines(1, 2, () => attempt(pick('new Made(2)', 'new Made()', 'Reflect.construct(Made, [3], Base)', 'Made()')))}
note(first, { ...Made }, Object.getOwnPropertyNames(Made.prototype), outer);
})();`;
}
