// The parts of ElementInternals that are collections.

/** @param {Api} api */
(api) => {
  'use strict';

  /** https://html.spec.whatwg.org/multipage/custom-elements.html#customstateset */
  class CustomStateSet {
    #element;
    /** @type {Set<string>} */
    #states = new Set();

    /** @param {Element} element */
    constructor(element) {
      this.#element = element;
    }

    #publish() {
      api.setCustomStates(this.#element, [...this.#states]);
    }

    get size() {
      return this.#states.size;
    }

    /** @param {string} state */
    has(state) {
      return this.#states.has(`${state}`);
    }

    /** As in Chromium, it does not return the set. @param {string} state */
    add(state) {
      this.#states.add(`${state}`);
      this.#publish();
    }

    /** @param {string} state */
    delete(state) {
      const had = this.#states.delete(`${state}`);
      this.#publish();
      return had;
    }

    clear() {
      this.#states.clear();
      this.#publish();
    }

    /** @param {(value: string, key: string, set: unknown) => void} callback @param {unknown} [self] */
    forEach(callback, self = undefined) {
      for (const state of this.#states) callback.call(self, state, state, api.wrap(this));
    }

    entries() {
      return this.#states.entries();
    }

    keys() {
      return this.#states.keys();
    }

    values() {
      return this.#states.values();
    }
  }
  api.define(CustomStateSet, { iterator: 'values', takes: { Function: ['forEach'] } });

  return {
    CustomStateSet,
    customStateSet: (/** @type {Element} */ element) => new CustomStateSet(element),
    entriesOf: (/** @type {unknown} */ formData) => [...api.unwrap(formData, 'FormData').entries()],
  };
};
