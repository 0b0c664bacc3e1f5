// Checks that the JavaScript inside jsloop depends on nothing that a page can replace, and that its lines are short.
// It prints each breach, and fails if there is one. Any arguments are the starts of the paths to check.
//
// The engine gives our scripts the built-ins as they were at the start: the names that `intrinsics.rs` lists, a
// function written out as `Object.keys` or `Object.prototype.toString`, and a method that is called with a dot.
// Where a standard, Chromium or Node does read what the page has put there, say so in a comment that begins
// "Observable:". It covers the statement or member that follows it.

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
  const rust = read('crates/engine/src/intrinsics.rs');
  const [, globals] = rust.match(/const GLOBALS: &str = "([^"]*)"/);
  const [, helpers] = rust.match(/const HELPERS: .*=([^;]*);/);
  return new Set([...globals.match(/\w+/g), ...helpers.match(/(?<=")\w+(?=")/g)]);
}

const boundNames = namesThatTheEngineBinds();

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

/** @param {ts.Node} node @param {ts.TypeChecker} checker @returns {string | undefined} */
function faultOf(node, checker) {
  if (ts.isIdentifier(node) && isReference(node)) {
    const isDeclared = checker.resolveName(node.text, node, ts.SymbolFlags.Value, true)?.declarations?.length;
    return isDeclared ? undefined : faultOfFreeName(node);
  }
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    const method = node.expression.name.text;
    return INSTEAD_OF_METHOD.has(method) ? `use ${INSTEAD_OF_METHOD.get(method)}, and not .${method}` : undefined;
  }
  const awaits = ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier);
  return awaits ? "use promiseThen, since await reads the promise's constructor" : undefined;
}

/** @param {ts.Node} node @param {string} text */
function isMarkedObservable(node, text) {
  const comments = ts.getLeadingCommentRanges(text, node.getFullStart()) ?? [];
  return comments.some((comment) => text.startsWith('// Observable: ', comment.pos));
}

/** @param {string} path @param {ts.Program} program */
function dependenciesOnThePage(path, program) {
  const file = program.getSourceFile(join(repository, path));
  /** @type {string[]} */
  const breaches = [];
  /** @param {ts.Node} node */
  function visit(node) {
    if (isMarkedObservable(node, file.text)) return;
    const fault = faultOf(node, program.getTypeChecker());
    if (fault) breaches.push(`${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${fault}`);
    ts.forEachChild(node, visit);
  }
  visit(file);
  return breaches;
}

/** @param {string} path */
function wideLines(path) {
  const widths = read(path)
    .split('\n')
    .map((line) => [...line].length);
  return widths.flatMap((width, index) => (width > WIDEST_LINE ? [`${path}:${index + 1}: ${width} columns`] : []));
}

/** @param {string} folder */
function scriptsIn(folder) {
  const names = readdirSync(join(repository, folder), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => /\.(js|d\.ts)$/.test(name)).map((name) => `${folder}/${name}`);
}

const isUnder = (/** @type {string[]} */ starts) => (/** @type {string} */ path) =>
  starts.some((start) => path.startsWith(start));

const wanted = process.argv.length > 2 ? process.argv.slice(2) : [''];
const shipped = ['crates', 'runtime/src'].flatMap(scriptsIn).filter(isUnder(wanted));
const besideThePage = shipped.filter((path) => path.endsWith('.js')).filter(isUnder(BESIDE_THE_PAGE));
const program = ts.createProgram(
  besideThePage.map((path) => join(repository, path)),
  { allowJs: true, noLib: true, types: [] },
);
// Making the checker gives each node its parent.
program.getTypeChecker();

const breaches = [
  ...besideThePage.flatMap((path) => dependenciesOnThePage(path, program)),
  ...shipped.flatMap(wideLines),
];
breaches.forEach((breach) => console.error(breach));
process.exitCode = breaches.length ? 1 : 0;
