// A graph of modules, with cycles, live bindings and `await` at the top level.

import { allows, any, lines, mark, maybe, oneIn, pick } from './random.mjs';
import { guarded } from './values.mjs';

const NAMES = ['a', 'b', 'c'];

/** The line that begins each module in a program's text. */
export const MODULE_HEADING = /^\/\/ module (\w+)\n/m;

function use(other) {
  const [count, shrink] = [`${other}Count`, `${other}Shrink`];
  return guarded(any(
    () => `note(${count}, ${shrink}(), ${count});`,
    () => `note(${count} + ${shrink}() + ${count}, \`\${${count}}\`);`,
    allows('live import in a loop') && (() => `for (let i = 0; i < ${count}; i++) note(i, ${shrink}());`),
    () => pick(`${count} = 1;`, `${other}All.count = 1;`, `note(delete ${other}All.count);`),
    () => `note(${other}All.count, ${other}Default.name, Object.keys(${other}All));`,
    () => `note(typeof ${count}, (() => ${count})(), eval("${count}"), this);`,
  ));
}

function module(name, { hasCycles, awaits }) {
  const others = NAMES.filter((other) => (other > name ? !oneIn(4) : hasCycles && oneIn(3)));
  const imports = others.map((other) => `import ${other}Default, { count as ${other}Count, shrink as ${other}Shrink } from "./${other}.mjs"; import * as ${other}All from "./${other}.mjs";`);
  const step = () => (others.length ? use(pick(...others)) : `note(${mark()});`);
  return `// module ${name}
${imports.join('\n')}
note("${name} starts"); ${step()}
export ${pick('let', allows('exported var') && 'var')} count = 4;
export function shrink() { return --count; }
export default ${pick('function () {}', 'class {}', '() => {};', 'function named() {}')}
${others.length && oneIn(3) ? `export ${pick('*', '{ count as borrowed }', '* as all')} from "./${pick(...others)}.mjs";` : ''}
${awaits ? maybe(pick('await 0;', 'await 0; await 0;')) : ''}
${lines(1, 2, step)}
${maybe(`fail("${name} fails");`, 15)} note("${name} ends");`;
}

/** Ticks are not counted, since loading takes as many as the host likes. */
export function modules() {
  const hasCycles = oneIn(2);
  const graph = { hasCycles, awaits: !hasCycles || allows('cycle that awaits') };
  return `importing(load("a").then(() => load("${pick(...NAMES)}")).then((all) => all.count));\n${NAMES.map((name) => module(name, graph)).join('\n')}`;
}
