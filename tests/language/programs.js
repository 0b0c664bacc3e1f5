// Generates programs from a seed, runs each, and prints what it did. Node and jsloop both run this
// file, and must print the same. Set FIRST and COUNT as globals beforehand to try other seeds.
// It keeps clear of the differences that the manual lists.

const { FIRST = 1, COUNT = 1500, SHOW = false } = globalThis;

let state;
function below(end) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % end;
}
const pick = (...choices) => choices[below(choices.length)];
const any = (...makers) => pick(...makers)();
const some = (most, make) => Array.from({ length: below(most + 1) }, make);

const variable = () => pick('a', 'b', 'c', 'd', 'p', 'q', 'G');
const literal = () => pick('0', '1', '2', '3', '7', '0.5', '"4"', '"x"', '""', 'null', 'undefined', 'true');
const place = (depth) => any(variable, variable, variable, () => pick('o.m', 'o.n', 'o.s', 'list[1]'), () => `o[key(${expression(depth)})]`);

function pattern(depth, target, restTarget = target) {
  const part = () => (depth > 0 && below(3) === 0 ? `${pattern(depth - 1, target, restTarget)} = ${pick('[1, 2]', '"uv"')}` : target() + pick('', ` = ${literal()}`));
  const rest = () => (below(2) ? [`...${restTarget()}`] : []);
  return any(
    () => `[${[...some(2, part), ...rest()].join(', ')}]`,
    () => `{ ${[...some(2, () => `${pick('0', 'z', 'w', '[key(1)]')}: ${part()}`), ...rest()].join(', ')} }`,
  );
}
const iterable = () => pick('list', '[[5], 6]', '"st"', 'new Set([[8]])', 'Object.assign([], { z: [9], y: 1 })');

function expression(depth) {
  if (depth <= 0) return any(variable, variable, literal);
  const inner = () => expression(depth - 1 - below(2));
  const binary = () => `(${inner()} ${pick('+', '+', '-', '*', '&', '|', '<<', '>>>', '<', '>=', '==', '!==', '&&', '||', '??', ',')} ${inner()})`;
  const assignment = () => `(${place(depth - 2)} ${pick('=', '=', '+=', '-=', '|=', '||=', '&&=', '??=')} ${inner()})`;
  return any(
    binary, binary, binary, assignment, assignment,
    () => pick(`${place(0)}++`, `${place(0)}--`, `++${place(0)}`, `--${place(0)}`),
    () => `(${pick('-', '+', '!', '~', 'typeof', 'void')} ${inner()})`,
    () => `(${inner()} ? ${inner()} : ${inner()})`,
    () => `(${inner()} ${pick('/ 2', '% 3', '** 2')})`,
    () => `note(${inner()}, ${inner()})`,
    () => `[${inner()}, ...[${inner()}]]`,
    () => `({ m: ${inner()}, [key(${inner()})]: ${inner()} }).m`,
    () => `\`\${${inner()}}:\${${inner()}}\``,
    () => `${pick('o', 'null')}?.${pick('m', `f(${inner()})`, 'absent?.x')}`,
    () => `((x = ${inner()}) => ${inner()})(${pick('', '1')})`,
    () => `(${pattern(1, () => place(0), variable)} = ${iterable()})`,
    () => `(cut(${below(4)}), list.push(${inner()}))`,
    () => (below(4) ? inner() : `fail(${inner()})`),
  );
}

let names;
const fresh = () => `v${names++}`;

function statement(depth, jumps) {
  const value = () => expression(3);
  const block = (...more) => `{ ${some(2, () => statement(depth - 1, [...jumps, ...more])).join(' ')} note(${variable()}); }`;
  const plain = [() => `note(${value()});`, () => `${variable()} = ${value()};`, () => `${value()};`];
  if (depth <= 0) return any(...plain);
  const [name, label] = [fresh(), fresh()];
  return any(
    ...plain,
    () => `if (${value()}) ${block()} else ${block()}`,
    () => `${label}: for (let ${name} = 0; ${name} < 2; ${name}++) ${block('break', 'continue', `continue ${label}`, `break ${label}`)}`,
    () => `for (const ${name} ${pick('of', 'in')} ${pick('[1, 2]', 'steps()')}) { later.push(() => ${name}); ${block('break', 'continue')} }`,
    () => `{ let ${name} = 2; do ${block('break', 'continue')} while (--${name}); }`,
    () => `switch (${value()}) { case 1: ${block('break')} default: ${block('break')} case ${value()}: ${block('break')} }`,
    () => `${label}: ${block(`break ${label}`)}`,
    () => `try ${block()} catch (error) { note(error); ${block()} }`,
    () => `try ${block()} ${pick('', `catch ${block()}`)} finally ${block()}`,
    () => `var ${pick('c', 'd', 'p', 'q')} = ${value()}, ${pick('c', 'p')};`,
    () => {
      const declared = [];
      const text = pattern(2, () => declared[declared.push(fresh()) - 1]);
      return `{ ${pick('let', 'const', 'var')} ${text} = ${iterable()}; note(${declared}); }`;
    },
    () => `if (${value()}) ${pick(...jumps)};`,
    () => `if (${value()}) ${pick(...jumps)};`,
  );
}

function program() {
  names = 0;
  const isGenerator = below(4) === 0;
  const jumps = [`return ${expression(1)}`, `throw ${expression(1)}`, ...(isGenerator ? [`a += yield ${variable()}`] : [])];
  const body = Array.from({ length: 4 }, () => statement(3, jumps)).join('\n');
  return `${pick('', '"use strict";')} var G = 5; (function${isGenerator ? '*' : ''} (${pick('p, q', 'p, q = 2', 'p, { q = 3 } = {}')}) {
    let a = 1, b = "2"; var c = 3, d; const cut = (n) => { list.length = n };
    ${body}
    return [a, b, c, d, p, q, G];
  })`;
}

function show(value, depth = 0) {
  if (value instanceof Error) return value.name;
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? `"${value}"` : Object.is(value, -0) ? '-0' : String(value);
  return depth > 2 ? '*' : `{${Object.entries(value).map(([name, it]) => `${name}:${show(it, depth + 1)}`)}}`;
}

for (let seed = FIRST; seed < FIRST + COUNT; seed++) {
  state = Math.imul(seed, 2654435761);
  const [code, log] = [program(), []];
  const note = (...values) => (log.push(values.map((it) => show(it)).join()), values[0]);
  Object.assign(globalThis, {
    note,
    list: [1, 2, 3],
    later: [],
    o: { m: 1, n: '2', f: note, get s() { return note('get') }, set s(value) { note('set', value) } },
    key: (value) => (value ? 'm' : 'k'),
    fail: (value) => [1, (() => { throw value })()],
    *steps() { try { yield 1; yield 2 } finally { note('closed') } },
  });
  try {
    const result = (0, eval)(code)(4);
    note(result?.next ? [result.next(), result.next(6), result.return(0)] : result);
  } catch (error) {
    note('threw', error);
  }
  note(list, later.map((it) => it()));
  console.log(SHOW ? `${code}\n${log.join('\n')}` : `${seed}: ${log.join(' ')}`);
}
