// Destructuring in every place that allows it, from sources that mostly fit the pattern.

import { allows, any, fresh, lines, mark, maybe, oneIn, pick, some } from './random.mjs';
import { guarded, iterable, strictness } from './values.mjs';

const fallback = () => pick(`${mark()}`, `note(${mark()})`, `note(${mark()})`, 'a', 'a++', 'function () {}', oneIn(2) && `fail(${mark()})`);

/** A pattern's `text` and a `source` for it. `target` makes what receives a value. */
function pattern(depth, target) {
  return pick(arrayPattern, objectPattern)(depth, target);
}

function element(depth, target) {
  if (depth <= 0 || !oneIn(3)) return { text: target() + maybe(` = ${fallback()}`), source: pick(`${mark()}`, `${mark()}`, 'undefined', 'null') };
  const { text, source } = pattern(depth - 1, target);
  return oneIn(3) ? { text: `${text} = ${source}`, source: 'undefined' } : { text, source: oneIn(12) ? 'null' : source };
}

function arrayPattern(depth, target) {
  const elements = some(0, 3, () => (oneIn(6) ? { text: '', source: '0' } : element(depth, target)));
  const texts = elements.map(({ text }) => `${text}, `).join('');
  const rest = oneIn(3) ? `...${oneIn(4) ? `[${target()}]` : target()}` : '';
  const items = [...elements.map(({ source }) => source), ...some(0, 2, mark)];
  return { text: `[${texts}${rest}]`, source: iterable(`[${items.slice(0, oneIn(5) && allows('short iterator') ? 1 : undefined).join(', ')}]`) };
}

function objectPattern(depth, target) {
  const hasRest = oneIn(3);
  const properties = some(0, 3, (index) => {
    const name = pick(['x', 'y', 'z'][index], allows('numeric key') && `${index}`);
    const { text, source } = element(depth, target);
    const mayCompute = allows(hasRest ? 'rest after a computed key' : 'computed key');
    return {
      text: `${pick(name, name, `"${name}"`, mayCompute && `[note("${name}")]`)}: ${text}`,
      source: pick(`${name}: ${source}`, `get ${name}() { note("get ${name}"); return ${source}; }`),
    };
  });
  const texts = [...properties.map(({ text }) => text), ...hasRest ? [`...${target({ isQuiet: true })}`] : []];
  return { text: `{ ${texts.join(', ')} }`, source: `{ ${[...properties.map(({ source }) => source), 'other: 1'].join(', ')} }` };
}

function binding() {
  const names = [];
  const { text, source } = pattern(2, () => names[names.push(fresh()) - 1]);
  const use = `note(${names.map((name) => `${name}, ${name}?.name`).join(', ')});`;
  const kind = pick('let', 'const', 'var');
  return pick(
    `${kind} ${text} = ${source}; ${use}`,
    `${kind} ${fresh()} = 1, ${text} = ${source}, ${fresh()} = 2; ${use}`,
    `(function (${text}) { ${use} })(${source});`,
    `((${text} = ${source}) => { ${use} })();`,
    `(function* (...[${text}]) { ${use} })(${source}).next();`,
    `watch("async", (async (${text}) => { ${use} })(${source}));`,
    `try { throw ${source}; } catch (${text}) { ${use} }`,
    `for (${kind} ${text} of ${iterable(`[${source}, ${source}]`)}) { ${use} }`,
    `for (${kind} ${text} = ${source}; ; ) { ${use} break; }`,
  );
}

function assignment() {
  // Node 20 evaluates the target of an object's rest before it refuses a null source, so that one notes nothing.
  const target = ({ isQuiet = false } = {}) => pick('a', 'b', 'o.m', 'o.s', ...!isQuiet ? ['o[note("k")]', 'note(o).n'] : [], oneIn(6) && 'fixed');
  const { text, source } = pattern(2, target);
  return `${any(
    () => `(${text} = ${source});`,
    () => `note(typeof (${text} = ${source}));`,
    () => `for (${text} of ${iterable(`[${source}]`)}) note(a);`,
  )} note(a, b, o);`;
}

export function destructuring() {
  const step = () => {
    const text = guarded(any(binding, binding, assignment));
    // An iterator that the pattern leaves behind would be taken for the loop's.
    return oneIn(3) ? `for (const round of steps([1, 2])) { ${text} }` : text;
  };
  return `${strictness()} (function () {
let a = 1, b = 2; const fixed = 3, o = { set s(value) { note("set", value); } };
${lines(2, 3, step)}
})();`;
}
