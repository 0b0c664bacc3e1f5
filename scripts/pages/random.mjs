// Choices that a seed decides.

import { createHash } from 'node:crypto';

export class Random {
  #seed;
  #drawn = 0;

  /** @param {number} seed */
  constructor(seed) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  fraction() {
    return createHash('sha1').update(`${this.#seed} ${this.#drawn++}`).digest().readUInt32BE() / 2 ** 32;
  }

  /** @param {number} probability */
  chance(probability) {
    return this.fraction() < probability;
  }

  /** Both ends are included. @param {number} least @param {number} most */
  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** @template T @param {readonly T[]} items */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** No item is taken twice. @template T @param {readonly T[]} items @param {number} count */
  sample(items, count) {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.between(0, left.length - 1), 1)[0],
    );
  }

  /** @template T @param {number} least @param {number} most @param {() => T} make */
  several(least, most, make) {
    return Array.from({ length: this.between(least, most) }, make);
  }
}
