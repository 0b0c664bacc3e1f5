// Checks that the JavaScript inside jsloop depends on nothing that a page can replace, and that its lines are short.
// It prints each breach, and fails if there is one. Any arguments are the starts of the paths to check.
//
// The engine gives our scripts the built-ins as they were at the start: the names that `intrinsics/` lists, a
// function written out as `Object.keys` or `Object.prototype.toString`, and a method that is called with a dot.
// Where a standard, Chromium or Node does read what the page has put there, say so in a comment that begins
// "Observable:". It covers the statement or member that follows it.

import assert from 'node:assert';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const repository = fileURLToPath(new URL('..', import.meta.url));
const read = (/** @type {string} */ path) => readFileSync(join(repository, path), 'utf8');

const WIDEST_LINE = 120;
/** The folders whose scripts run in the page's realm. */
const BESIDE_THE_PAGE = ['crates/engine/', 'runtime/src/'];
/** No page can change these. */
const FIXED_NAMES = ['arguments', 'undefined', 'NaN', 'Infinity'];
const INSTEAD_OF_METHOD = new Map([
  ['then', 'promiseThen'],
  ['catch', 'promiseThen'],
  ['finally', 'promiseThen'],
  ['next', 'generatorNext'],
]);
/** These look up `then`, `resolve` or `next` themselves. */
const UNSAFE_STATICS = /^(Promise\.(all|allSettled|any|race)|Array\.fromAsync)$/;

function namesThatTheEngineBinds() {
  const [, globals] = read('crates/engine/src/intrinsics/saved.rs').match(/const GLOBALS: &str = "([^"]*)"/);
  const [, helpers] = read('crates/engine/src/intrinsics/helpers.rs').match(/const HELPERS: .*=([^;]*);/);
  return new Set([...globals.match(/\w+/g), ...helpers.match(/(?<=")\w+(?=")/g)]);
}

/** The web's interfaces and namespaces, as TypeScript lists them, and Node's one global class. */
function classesThatThePageSees() {
  const declarations = read('scripts/node_modules/typescript/lib/lib.dom.d.ts');
  return new Set([...declarations.match(/(?<=^declare (var|namespace) )[A-Z]\w+/gm), 'Buffer']);
}

const boundNames = namesThatTheEngineBinds();
const publicClasses = classesThatThePageSees();

/** Whether it names a variable, and not a property or a label. @param {ts.Identifier} name */
function isReference(name) {
  const parent = /** @type {ts.Node & { name?: ts.Node, propertyName?: ts.Node, label?: ts.Node }} */ (name.parent);
  return ts.isShorthandPropertyAssignment(parent) || ![parent.name, parent.propertyName, parent.label].includes(name);
}

/** The expression with any brackets round it. @param {ts.Node} node @returns {ts.Node} */
const withBrackets = (node) => (ts.isParenthesizedExpression(node.parent) ? withBrackets(node.parent) : node);

/** Whether its properties are taken by a pattern or by a computed key. @param {ts.Node} value */
function isTakenApart(value) {
  const whole = withBrackets(value);
  const { parent } = whole;
  if (ts.isElementAccessExpression(parent)) return parent.expression === whole;
  return ts.isVariableDeclaration(parent) && !ts.isIdentifier(parent.name);
}

/** @param {ts.Identifier} name @returns {string | undefined} */
function faultOfFreeName(name) {
  if (FIXED_NAMES.includes(name.text)) return undefined;
  if (!boundNames.has(name.text)) return `${name.text} is the page's; take it from \`api\`, or from the host`;
  const { parent } = withBrackets(name);
  const path = ts.isPropertyAccessExpression(parent) ? parent : undefined;
  if (name.text === 'globalThis') {
    const isSearched = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword;
    return path || isSearched || isTakenApart(name) ? "the properties of globalThis are the page's" : undefined;
  }
  if (isTakenApart(path?.name.text === 'prototype' ? path : name)) {
    return `write out each function of ${name.text} with dots, so that the engine can bind it`;
  }
  return path && UNSAFE_STATICS.test(path.getText()) ? `${path.getText()} calls the page's methods` : undefined;
}

/** @param {ts.Identifier} name @param {ts.TypeChecker} checker */
const declarationOf = (name, checker) =>
  checker.resolveName(name.text, name, ts.SymbolFlags.Value, true)?.declarations?.[0];

/**
 * Whether it is `api.URL`, or the `URL` of `const { URL } = api`.
 * @param {ts.Node} node @param {ts.TypeChecker} checker
 */
function isClassFromApi(node, checker) {
  if (ts.isPropertyAccessExpression(node)) {
    return node.expression.getText() === 'api' && publicClasses.has(node.name.text);
  }
  if (!ts.isIdentifier(node) || !publicClasses.has(node.text)) return false;
  const declaration = declarationOf(node, checker);
  const taker = declaration && ts.isBindingElement(declaration) ? declaration.parent.parent : undefined;
  return taker?.initializer?.getText() === 'api';
}

/** @param {ts.PropertyAccessExpression} callee @param {ts.TypeChecker} checker @returns {string | undefined} */
function faultOfCall(callee, checker) {
  const method = callee.name.text;
  if (INSTEAD_OF_METHOD.has(method)) return `use ${INSTEAD_OF_METHOD.get(method)}, and not .${method}`;
  return isClassFromApi(callee.expression, checker) ? `the page can replace ${callee.getText()}` : undefined;
}

/** @param {ts.Node} node @param {ts.TypeChecker} checker @returns {string | undefined} */
function faultOf(node, checker) {
  if (ts.isIdentifier(node) && isReference(node)) {
    return declarationOf(node, checker) ? undefined : faultOfFreeName(node);
  }
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    return faultOfCall(node.expression, checker);
  }
  if (ts.isForInStatement(node)) return 'use Object.keys, since for…in lists what the page adds to Object.prototype';
  const awaits = ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier);
  return awaits ? "use promiseThen, since await reads the promise's constructor" : undefined;
}

/** @param {ts.Node} node @param {string} text */
function isMarkedObservable(node, text) {
  const comments = ts.getLeadingCommentRanges(text, node.getFullStart()) ?? [];
  return comments.some((comment) => text.startsWith('// Observable: ', comment.pos));
}

/** @param {string} path @param {string} text */
function dependenciesOnThePage(path, text) {
  const options = { allowJs: true, noLib: true, types: /** @type {string[]} */ ([]) };
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file };
  const checker = ts.createProgram([path], options, host).getTypeChecker();
  /** @type {string[]} */
  const breaches = [];
  /** @param {ts.Node} node */
  function visit(node) {
    if (isMarkedObservable(node, text)) return;
    const fault = faultOf(node, checker);
    if (fault) breaches.push(`${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${fault}`);
    ts.forEachChild(node, visit);
  }
  ts.forEachChild(file, visit);
  return breaches;
}

/** @param {string} path @param {string} text */
function wideLines(path, text) {
  const widths = text.split('\n').map((line) => [...line].length);
  return widths.flatMap((width, index) => (width > WIDEST_LINE ? [`${path}:${index + 1}: ${width} columns`] : []));
}

/** @param {string} path @param {string} text */
function breachesIn(path, text) {
  const isBesideThePage = path.endsWith('.js') && BESIDE_THE_PAGE.some((folder) => path.startsWith(folder));
  return [...(isBesideThePage ? dependenciesOnThePage(path, text) : []), ...wideLines(path, text)];
}

/** Statements, each with a part of the one complaint that it must draw, or with nothing if it must pass. */
const EXAMPLES = [
  ['new Map(Object.entries({ a: undefined })).get(Object.prototype.toString.call([]))'],
  ['const fetch = (location) => ({ document: location }).document; fetch()'],
  ['promiseThen(Promise.resolve(globalThis), () => generatorNext(new api.URL()))'],
  ['const { Observations } = api; Observations.inOrder()'],
  ['// Observable: the standard awaits.\nawait api.then()'],
  ['// Observable: the standard awaits.\nawait 1; await 2', 'await reads'],
  ['new URL()', "URL is the page's"],
  ['return { document }', "document is the page's"],
  ['globalThis.Map', 'properties of globalThis'],
  ["(globalThis)['Map']", 'properties of globalThis'],
  ["'Map' in globalThis", 'properties of globalThis'],
  ['const { keys } = Object', 'with dots'],
  ["Array.prototype['push']", 'with dots'],
  ['Promise.all([])', "calls the page's methods"],
  ['api.URL.canParse()', 'can replace api.URL.canParse'],
  ['const { Response } = api; Response.json()', 'can replace Response.json'],
  ['api.ready.then()', 'use promiseThen'],
  ['api.steps?.next()', 'use generatorNext'],
  ['for await (const item of []);', 'await reads'],
  ['for (const key in api);', 'use Object.keys'],
  [`// ${'wide '.repeat(24)}`, '123 columns'],
];

/** A rule that had stopped working would pass every file, so each run first tries the examples. */
function checkTheRules() {
  for (const [statements, complaint] of EXAMPLES) {
    const breaches = breachesIn('runtime/src/example.js', `async (api) => {\n${statements}\n};`);
    const isRight = complaint ? breaches.length === 1 && breaches[0].includes(complaint) : breaches.length === 0;
    assert(isRight, `the rules gave ${JSON.stringify(breaches)} for the example ${statements}`);
  }
}

/** @param {string} folder */
function scriptsIn(folder) {
  const names = readdirSync(join(repository, folder), { recursive: true, encoding: 'utf8' });
  const own = names.filter((name) => !name.includes('node_modules'));
  return own.filter((name) => /\.(js|d\.ts)$/.test(name)).map((name) => `${folder}/${name}`);
}

checkTheRules();
const wanted = process.argv.length > 2 ? process.argv.slice(2) : [''];
const shipped = ['crates', 'runtime/src'].flatMap(scriptsIn);
const paths = shipped.filter((path) => wanted.some((start) => path.startsWith(start)));
assert(paths.length, 'no script has such a path; give it from the root of the repository');

const breaches = paths.flatMap((path) => breachesIn(path, read(path)));
breaches.forEach((breach) => console.error(breach));
process.exitCode = breaches.length ? 1 : 0;
