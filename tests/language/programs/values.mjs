// Pieces that several families use.

import { any, maybe, oneIn, pick } from './random.mjs';

export const literal = () => pick('0', '1', '2', '3', '7', '0.5', '"4"', '"x"', '""', 'null', 'undefined', 'true');

export const strictness = () => maybe('"use strict";');

/** A statement that notes an expression's value or its error, and goes on. */
export const attempt = (expression) => `attempt(() => (${expression}));`;

export const guarded = (statement) => `try { ${statement} } catch (error) { note(error); }`;

/** The last argument of `steps`, if any. */
export function quirk() {
  if (!oneIn(3)) return '';
  return `, "${pick('next throws', 'next gives 1', 'value throws', 'return throws', 'return gives 1', 'return swallows', 'return goes on', 'no return')}"`;
}

export const iterable = (items) => any(() => items, () => `steps(${items}${quirk()})`, () => `steps(${items}${quirk()})`, () => `yields(${items})`);
