// Nests of loops, labels and `try`, left by every kind of jump.
//
// A `site` says what may stand at a place: `jumps` that have a target there, and whether the
// function `yields` or `awaits`. The function's variable `turn` makes conditions change.

import { allows, any, below, fresh, mark, maybe, oneIn, pick, some } from './random.mjs';
import { iterable, quirk } from './values.mjs';

const condition = () => `turn++ % ${2 + below(2)} ${pick('===', '===', '!==')} ${below(2)}`;
const within = (site, ...jumps) => ({ ...site, jumps: [...site.jumps, ...jumps] });

export function awaitable() {
  const value = mark();
  return pick(
    `${value}`, `${value}`, `Promise.resolve(${value})`, `(async () => ${value})()`,
    `{ then(resolve) { note("then"); resolve(${value}); } }`,
    allows('promise subclass') && `(class extends Promise {}).resolve(${value})`,
    oneIn(2) && `rejected(${value})`,
  );
}

/** An iterable for `for await`, or for `yield*` in an async generator. */
function asyncIterable() {
  // Node 20 and Chromium differ on closing a synchronous iterator that fails, so those never do.
  return pick(`asyncSteps([1, 2]${quirk()})`, `asyncYields([1, ${awaitable()}])`, `${pick('', 'steps', 'yields')}([1, Promise.resolve(2)])`);
}

function value(site) {
  const yielded = () => `(yield ${site.awaits ? awaitable() : mark()})`;
  const delegated = () => `(yield* ${site.awaits ? pick(`asyncSteps([1, 2]${quirk()})`, 'asyncYields([1, 2])') : iterable('[1, 2]')})`;
  const awaited = () => `(await ${awaitable()})`;
  return any(mark, () => `note(${mark()})`, site.yields && yielded, site.yields && yielded, site.yields && site.mayDelegate !== false && delegated, site.awaits && awaited, site.awaits && awaited);
}

function jump(site) {
  const leave = () => any(() => `return ${value(site)};`, () => 'return;', () => `throw ${value(site)};`, () => `fail(${mark()});`, () => 'null.x;');
  const text = site.jumps.length && !oneIn(3) ? `${pick(...site.jumps)};` : leave();
  return oneIn(3) ? text : `if (${condition()}) ${text}`;
}

function simple(site) {
  const name = fresh();
  return any(
    () => `note(${mark()}, ${value(site)});`,
    () => `note(${mark()}, ${value(site)});`,
    () => jump(site),
    () => jump(site),
    () => jump(site),
    () => pick('swallow();', 'rejected(0);', 'try { fail(0); } catch {}', 'new Promise(fail);', 'attempt(() => [1].map(fail));'),
    () => `{ const [${name} = ${value({ ...site, mayDelegate: !site.awaits || allows('delegation in a pattern') })}] = ${iterable(pick('[1, 2]', '[undefined, 2]'))}; note(${name}); }`,
  );
}

function block(depth, site) {
  return `{ ${maybe(`note(${mark()});`)} ${some(1, 2, () => statement(depth - 1 - below(2), site)).join(' ')} }`;
}

function loop(depth, site) {
  const name = fresh();
  const labels = some(0, allows('two labels') && oneIn(3) ? 3 : 1, () => fresh('L'));
  const inside = within(site, 'break', 'continue', ...labels.flatMap((label) => [`break ${label}`, `continue ${label}`]));
  const labelled = labels.map((label) => `${label}: `).join('');
  const kind = pick('const', 'let', 'var');
  const body = oneIn(5) ? statement(depth - 1, inside) : `{ ${pick(`note(${name});`, `later.push(() => ${name});`)} ${block(depth, inside)} }`;
  const overItems = () => `${labelled}for (${kind} ${name} of ${iterable('[1, 2]')}) ${body}`;
  const overAwaited = () => `${labelled}for await (${kind} ${name} of ${asyncIterable()}) ${body}`;
  return any(
    overItems, overItems, site.awaits && overAwaited, site.awaits && overAwaited,
    () => `${labelled}for (${kind} ${name} in { p: 1, q: 2 }) ${body}`,
    () => `${labelled}for (let ${name} = 0; ${name} < 2; ${name}++) ${body}`,
    () => `{ let ${name} = 2; ${labelled}while (${name}-- > 0) ${body} }`,
    () => `{ let ${name} = 2; ${labelled}do ${body} while (--${name} > 0); }`,
  );
}

function tryStatement(depth, site) {
  const handler = () => pick(`catch ${block(depth, site)}`, `catch (error) { note(error); ${block(depth, site)} ${maybe('throw error;')} }`);
  const finalizer = () => `finally ${block(depth, site)}`;
  return `try ${block(depth, site)} ${any(handler, finalizer, () => `${handler()} ${finalizer()}`)}`;
}

export function statement(depth, site) {
  if (depth <= 0) return simple(site);
  const label = fresh('L');
  const arm = () => block(depth - 1, within(site, 'break'));
  return any(
    () => tryStatement(depth, site), () => tryStatement(depth, site), () => tryStatement(depth, site),
    () => loop(depth, site), () => loop(depth, site), () => loop(depth, site),
    () => `${label}: ${pick(block, tryStatement)(depth, within(site, `break ${label}`))}`,
    () => `if (${condition()}) ${block(depth, site)} else ${block(depth - 1, site)}`,
    () => `switch (turn++ % 3) { case 0: ${arm()} default: ${arm()} case 1: ${arm()} }`,
  );
}
