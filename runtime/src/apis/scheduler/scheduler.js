// https://wicg.github.io/scheduling-apis/

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {{signal?: AbortSignal, priority?: Priority}} State */
  /** Each signal's priority, and its queued tasks' ways to follow it. @type {WeakMap<object, {priority: Priority, moves: Set<() => void>, isChanging?: boolean}>} */
  const signals = new WeakMap();
  /** That of the running task, for `yield` to inherit. @type {State} */
  let running;
  /** What callbacks with a priority or a signal have returned. Each may be waiting to go on. @type {unknown[]} */
  let unfinished = [];

  /** @param {Priority} priority */
  function checked(priority) {
    if (!['user-blocking', 'user-visible', 'background'].includes(priority))
      throw new TypeError(`'${priority}' is not a priority.`);
    return priority;
  }

  /** @param {State} state @param {'' | ' continuation'} kind @param {number} delay @param {() => unknown} callback */
  function schedule(state, kind, delay, callback) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const followed = state.priority ? undefined : signals.get(state.signal);
    const source = () => /** @type {TaskSource} */ ((state.priority ?? followed?.priority ?? 'user-visible') + kind);
    const move = () => api.moveTask(task, source());
    const task = api.queueTask(
      source(),
      kind ? '`scheduler.yield` continuation' : '`scheduler.postTask` task',
      function* () {
        followed?.moves.delete(move);
        running = state;
        yield () => {
          try {
            const result = callback();
            const hasState = state.signal || (state.priority ?? 'user-visible') !== 'user-visible';
            if (hasState) unfinished = [...unfinished, result].filter(api.isPendingPromise);
            resolve(result);
          } catch (error) {
            reject(error);
          }
        };
        running = undefined;
        forget?.();
      },
      delay,
    );
    const abort = () => {
      api.cancelTask(task);
      reject(state.signal.reason);
    };
    const forget = state.signal && api.whenAborted(state.signal, abort);
    if (state.signal?.aborted) abort();
    followed?.moves.add(move);
    return promise;
  }

  class Scheduler {
    /** @param {() => unknown} callback @param {State & {delay?: number}} [options] */
    postTask(callback, { delay = 0, priority, signal } = {}) {
      try {
        if (typeof callback !== 'function') throw new TypeError('The callback is not a function.');
        return schedule(
          { signal, priority: priority === undefined ? undefined : checked(priority) },
          '',
          delay,
          callback,
        );
      } catch (error) {
        return Promise.reject(error);
      }
    }

    yield() {
      // Nothing tells us which callback an `await` in a later task belongs to.
      if (!running && unfinished.some(api.isPendingPromise)) {
        api.noteLack("scheduler.yield to inherit a task's priority or signal across another task");
      }
      const state = running ?? (api.isInIdleCallback() ? { priority: 'background' } : {});
      return schedule(state, ' continuation', 0, () => {});
    }
  }

  class TaskSignal extends api.AbortSignal {
    get priority() {
      return signals.get(this).priority;
    }
  }
  api.addHandlers(TaskSignal, 'prioritychange');
  // The one that it would inherit gives a signal with no priority.
  Object.defineProperty(TaskSignal, 'any', { value: undefined, writable: true, configurable: true });

  class TaskController extends api.AbortController {
    #signal = api.createSignal(TaskSignal);

    /** @param {{priority?: Priority}} [options] */
    constructor({ priority = 'user-visible' } = {}) {
      super();
      signals.set(this.#signal, { priority: checked(priority), moves: new Set() });
    }

    get signal() {
      return this.#signal;
    }

    /** @param {Priority} priority */
    setPriority(priority) {
      const [signal, state] = [this.#signal, signals.get(this.#signal)];
      const previousPriority = state.priority;
      if (state.isChanging) throw new api.DOMException('The priority is already being changed.', 'NotAllowedError');
      if (checked(priority) === previousPriority) return;
      Object.assign(state, { priority, isChanging: true });
      for (const move of state.moves) move();
      api.run(function* () {
        yield [signal, api.event('prioritychange', 'TaskPriorityChangeEvent', { previousPriority })];
      });
      state.isChanging = false;
    }
  }

  return { scheduler: new Scheduler(), TaskController, TaskSignal };
};
