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
    /** @typedef {{target: Element, state: State, order: number}} Entry */
    /** @type {Map<Element, Entry>} */
    #active = new Map();
    /** It is made at need, since each WeakMap slows the collector. @type {WeakMap<Element, Entry> | undefined} */
    #resting;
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
      return (this.#active.get(target) ?? this.#resting?.get(target))?.state;
    }

    /** @param {Element} target @param {State} state */
    add(target, state) {
      this.#activate({ target, state, order: count++ });
    }

    /** @param {Entry} entry */
    #activate(entry) {
      this.#resting?.delete(entry.target);
      this.#active.set(entry.target, entry);
      this.#busy.add(this);
    }

    /** @param {Element} target */
    delete(target) {
      this.#resting?.delete(target);
      this.#active.delete(target);
    }

    clear() {
      this.#resting = undefined;
      this.#active.clear();
    }

    /** In the order in which they were added. */
    active() {
      const entries = /** @type {Entry[]} */ ([]);
      this.#active.forEach((entry) => entries.push(entry));
      return entries.length > 1 ? entries.sort((a, b) => a.order - b.order) : entries;
    }

    /** Called when all that there is to say of the target has been said. @param {Element} target */
    settle(target) {
      const entry = this.#active.get(target);
      if (!entry || target.isConnected) return;
      this.#active.delete(target);
      (this.#resting ??= new WeakMap()).set(target, entry);
      if (!wakers.has(target)) resting.push(new WeakRef(target));
      wakers.set(target, [
        ...(wakers.get(target) ?? []),
        () => this.#resting?.get(target) === entry && this.#activate(entry),
      ]);
    }
  }

  return { Observations };
};
