// What a ResizeObserver or an IntersectionObserver observes, kept so that a removed element can be freed.

() => {
  'use strict';
  let count = 0;
  /** The elements that are out of the document, and have been reported so. @type {WeakRef<Element>[]} */
  let resting = [];
  /** For each of those, the steps that observe it again. @type {WeakMap<Element, (() => void)[]>} */
  const wakers = new WeakMap();

  function wakeConnected() {
    resting = resting.filter((reference) => {
      const target = reference.deref();
      if (!target?.isConnected) return target;
      wakers.get(target).forEach((wake) => wake());
      wakers.delete(target);
      return false;
    });
  }

  /** @template Owner, State */
  class Observations {
    /** @typedef {{state: State, order: number}} Entry */
    /** @type {Map<Element, Entry>} */
    #active = new Map();
    /** @type {WeakMap<Element, Entry>} */
    #known = new WeakMap();
    #order = count++;
    #busy;

    /**
     * @param {Set<Observations<Owner, State>>} busy Those of one kind that have active targets.
     * @param {Owner} owner
     */
    constructor(busy, owner) {
      this.#busy = busy;
      this.owner = owner;
    }

    /** In order of creation. @template Owner, State @param {Set<Observations<Owner, State>>} busy */
    static inOrder(busy) {
      wakeConnected();
      busy.forEach((it) => it.#active.size || busy.delete(it));
      return [...busy].sort((a, b) => a.#order - b.#order);
    }

    /** @param {Element} target */
    get(target) {
      return this.#known.get(target)?.state;
    }

    /** @param {Element} target @param {State} state */
    add(target, state) {
      const entry = { state, order: count++ };
      this.#known.set(target, entry);
      this.#activate(target, entry);
    }

    /** @param {Element} target @param {Entry} entry */
    #activate(target, entry) {
      this.#active.set(target, entry);
      this.#busy.add(this);
    }

    /** @param {Element} target */
    delete(target) {
      this.#known.delete(target);
      this.#active.delete(target);
    }

    clear() {
      this.#known = new WeakMap();
      this.#active.clear();
    }

    /** In the order in which they were added. */
    active() {
      return [...this.#active]
        .sort((a, b) => a[1].order - b[1].order)
        .map(([target, { state }]) => ({ target, state }));
    }

    /** Called when all that there is to say of the target has been said. @param {Element} target */
    settle(target) {
      if (target.isConnected) return;
      const entry = this.#active.get(target);
      this.#active.delete(target);
      if (!wakers.has(target)) resting.push(new WeakRef(target));
      wakers.set(target, [
        ...(wakers.get(target) ?? []),
        () => this.#known.get(target) === entry && this.#activate(target, entry),
      ]);
    }
  }

  return { Observations };
};
