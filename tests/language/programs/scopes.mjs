// Declarations that shadow one another, and code that reads and writes them from every kind of scope.
//
// `x` and `y` are lexical, `u` and `w` are `var`s, and `g` and `h` are functions, so that no
// declaration clashes with another. A `site` says whether its code `isStrict`.

import { allows, any, fresh, mark, maybe, oneIn, pick, some } from './random.mjs';
import { guarded, strictness } from './values.mjs';

const name = () => pick('x', 'y', 'u', 'w');

function use(site) {
  const target = name();
  const read = pick(target, target, `typeof ${target}`, `${pick('g', 'h')}()`, `typeof ${pick('g', 'h')}`, 'arguments[0]', 'arguments.length', 'typeof this');
  // A write comes after a read, unless a write to what is not yet initialised is allowed.
  const write = pick(`${target} += 100`, `${target}++`, allows('write before let') && `${target} = ${mark()}`, `arguments[0] = ${mark()}`);
  const evaluated = (code) => (code.includes('arguments') && !allows('arguments in eval') ? target : code);
  return any(
    () => `note(${read});`,
    () => `note(${read});`,
    () => `${write};`,
    () => `later.push(() => ${pick(read, write)});`,
    () => `note((() => ${pick(read, write)})());`,
    () => `note(${pick(`eval("${evaluated(read)}")`, `eval("${evaluated(write)}")`, `(0, eval)("typeof ${target}")`)});`,
    allows('eval in a method') && (() => `note({ read() { return ${pick(target, `eval("${target}")`)}; } }.read());`),
    () => `eval("${pick('let x', ...allows('var in eval') ? ['var u', 'var w'] : [])} = ${mark()}; note(${evaluated(read)})");`,
    !site.isStrict && oneIn(3) && (() => `note(${allows('early delete') ? '' : 'x, y, '}delete ${pick('x', 'y')});`),
  );
}

/** The statements of a scope, with its declarations anywhere among them. */
function body(depth, site, { lexical = ['x', 'y'], separator = () => '', isSwitch = false } = {}) {
  const statements = some(1, 3, () => statement(depth - 1, site));
  const declarations = [
    ...lexical.filter(() => oneIn(3)).map((each) => pick(`let ${each} = ${mark()};`, `let ${each};`, (!isSwitch || allows('early write to a constant')) && `const ${each} = ${mark()};`, allows('text of a class') && `class ${each} {}`)),
    ...oneIn(4) ? [`var ${pick('u', 'w')}${maybe(` = ${mark()}`)};`] : [],
    ...oneIn(4) && (!site.isStrict || allows('inherited strictness')) ? [`function ${pick('g', 'h')}() { return [${mark()}, ${name()}]; }`] : [],
  ];
  const mustLead = (declaration) => declaration.startsWith('const') && !allows('early write to a constant');
  for (const declaration of declarations.filter((each) => !mustLead(each))) statements.splice(pick(0, 0, 1, statements.length), 0, declaration);
  statements.unshift(...declarations.filter(mustLead));
  return statements.map((text) => separator() + text).join(' ');
}

function call(depth, site) {
  const withDefaults = allows('parameter defaults') ? [`u, w = ${pick('u', 'x', 'w')}`, 'u = w, w = 1', 'u, read = later.push(() => u)'] : [];
  const parameters = pick('', 'u', 'u', 'u, w', ...withDefaults, '...u', '{ length: u }');
  const isSimple = /^[\w, ]*$/.test(parameters);
  const directive = isSimple ? maybe('"use strict";', 4) : '';
  const inside = `{ ${directive} ${body(depth, { isStrict: site.isStrict || directive !== '' })} }`;
  const values = pick(`"a${mark()}"`, `"a${mark()}", ${mark()}`);
  return pick(
    `(function ${maybe(pick('x', 'w'), 3)}(${parameters}) ${inside})(${values});`,
    `((${parameters}) => ${inside})(${values});`,
    `({ method(${parameters}) ${inside} }).method(${values});`,
    `(function* (${parameters}) ${inside})(${values}).next();`,
  );
}

function statement(depth, site) {
  if (depth <= 0) return guarded(use(site));
  const counter = fresh();
  const cases = () => maybe(`case ${pick(0, 1, 2)}: `);
  return any(
    () => guarded(use(site)),
    () => `${maybe(`if (${pick('true', 'false')}) `)}{ ${body(depth, site)} }`,
    () => guarded(call(depth, site)),
    () => guarded(call(depth, site)),
    () => `for (let ${counter} = 0, x = ${mark()}${maybe(', first = later.push(() => x)')}; ${counter} < 2; ${counter}++, x++) { ${body(depth, site)} }`,
    () => guarded(`for (${pick('let x', 'const y', 'var u')} ${pick('of', 'in')} [1, ${pick('2', '2', 'x')}]) { ${body(depth, site)} }`),
    () => `switch (${pick(0, 1)}) { default: ${body(depth, site, { isSwitch: true, separator: allows('skipped let') ? cases : undefined })} }`,
    () => `try { throw ${mark()}; } catch (${pick('x', 'u')}) { ${body(depth, site, { lexical: ['y'] })} }`,
    !site.isStrict && (() => `with (note({ ${allows('constant within with') ? name() : pick('u', 'w')}: ${mark()}${maybe(', [Symbol.unscopables]: { x: true }', 4)} })) { ${body(depth, site)} }`),
  );
}

export function scopes() {
  const directive = strictness();
  return `${directive} (function (u) {
const later = []; let x = "x", y = "y"; var w = "w";
function g() { return "g"; } function h() { return "h"; }
${some(2, 3, () => statement(3, { isStrict: directive !== '' })).join('\n')}
later.forEach(attempt); note(x, y, u, w); attempt(g); attempt(h);
})("u");`;
}
