// https://dom.spec.whatwg.org/#aborting-ongoing-activities

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  /** @type {WeakMap<object, {aborted: boolean, reason?: unknown, steps: Set<() => Steps>, dependents: object[]}>} */
  const states = new WeakMap();
  let isCreating = false;

  /** @param {object} signal */
  function stateOf(signal) {
    if (!states.has(signal)) throw new TypeError("The signal is not of type 'AbortSignal'.");
    return states.get(signal);
  }

  /** @template T @param {new () => T} Kind */
  function createSignal(Kind) {
    isCreating = true;
    return new Kind();
  }

  /** @param {object} signal @param {unknown} reason @returns {Generator<Step, void>} */
  function* abortSignal(signal, reason = new DOMException('signal is aborted without reason', 'AbortError')) {
    // Dependents are aborted before any listener runs.
    const all = new Set([signal]);
    for (const it of all) {
      if (stateOf(it).aborted) all.delete(it);
      else
        Object.assign(stateOf(it), { aborted: true, reason }).dependents.forEach(
          (other) => stateOf(other).aborted || all.add(other),
        );
    }
    for (const it of all) {
      for (const steps of stateOf(it).steps) api.run(steps);
      stateOf(it).steps.clear();
      yield [/** @type {AbortSignal} */ (it), api.event('abort')];
    }
  }

  class AbortSignal extends api.EventTarget {
    constructor() {
      if (!isCreating) throw new TypeError('Illegal constructor');
      isCreating = false;
      super();
      states.set(this, { aborted: false, steps: new Set(), dependents: [] });
    }

    get aborted() {
      return stateOf(this).aborted;
    }

    get reason() {
      return stateOf(this).reason;
    }

    throwIfAborted() {
      if (this.aborted) throw this.reason;
    }

    /** @param {unknown} [reason] */
    static abort(reason) {
      const signal = createSignal(AbortSignal);
      api.run(() => abortSignal(signal, reason));
      return signal;
    }

    /** @param {number} delay */
    static timeout(delay) {
      if (!(delay >= 0 && delay < Infinity)) throw new TypeError('The timeout is out of range.');
      const signal = createSignal(AbortSignal);
      api.queueTask(
        'timer',
        '`AbortSignal.timeout` task',
        () => abortSignal(signal, new DOMException('signal timed out', 'TimeoutError')),
        delay,
      );
      return signal;
    }

    /** @param {Iterable<AbortSignal>} signals */
    static any(signals) {
      const sources = [...signals].map(stateOf);
      const aborted = sources.find((it) => it.aborted);
      const signal = aborted ? AbortSignal.abort(aborted.reason) : createSignal(AbortSignal);
      for (const source of sources) source.dependents.push(signal);
      return signal;
    }
  }
  api.addHandlers(AbortSignal, 'abort');

  class AbortController {
    #signal = createSignal(AbortSignal);

    get signal() {
      return this.#signal;
    }

    /** @param {unknown} [reason] */
    abort(reason) {
      api.run(() => abortSignal(this.signal, reason));
    }
  }

  /** @type {Api['whenAborted']} */
  function whenAborted(signal, steps) {
    const state = stateOf(signal);
    if (state.aborted) return undefined;
    state.steps.add(steps);
    return () => state.steps.delete(steps);
  }

  return { AbortController, AbortSignal, abortSignal, createSignal, whenAborted };
};
