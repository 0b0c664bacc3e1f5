// The seeded choices from which a program is made.

import { AVOIDED } from './avoided.mjs';

let state;
let names;

export function startFrom(seed) {
  state = Math.imul(seed, 2654435761);
  names = 0;
}

export function below(end) {
  state = (state + 0x9e3779b9) | 0;
  const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % end;
}

export const oneIn = (odds) => below(odds) === 0;

/** One of the choices, passing over any that is `false`. */
export function pick(...choices) {
  const open = choices.filter((choice) => choice !== false);
  return open[below(open.length)];
}

/** Picks a function, and calls it. */
export const any = (...makers) => pick(...makers)();
export const maybe = (text, odds = 2) => (oneIn(odds) ? text : '');
export const some = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, index) => make(index));
export const lines = (least, most, make) => some(least, most, make).join('\n');

/** A name, or a number, that the program has not used yet. */
export const fresh = (prefix = 'v') => `${prefix}${++names}`;
export const mark = () => ++names;

/** Whether programs may go into a corner of the language that has this name. */
export const allows = (corner) => !AVOIDED.has(corner);
