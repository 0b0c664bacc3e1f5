// https://wicg.github.io/scheduling-apis/

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {{signal?: AbortSignal, priority?: Priority}} State */
  /** Each signal's priority, and its queued tasks' ways to follow it. @type {WeakMap<object, {priority: Priority, moves: Set<() => void>, isChanging?: boolean}>} */
  const signals = new WeakMap();
  /** That of the running task, for `yield` to inherit. @type {State} */
  let running = {};

  /** @param {Priority} priority */
  function checked(priority) {
    if (!['user-blocking', 'user-visible', 'background'].includes(priority)) throw new TypeError(`'${priority}' is not a priority.`);
    return priority;
  }

  /** @param {State} state @param {'' | ' continuation'} kind @param {number} delay @param {() => unknown} callback */
  function schedule(state, kind, delay, callback) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const followed = state.priority ? undefined : signals.get(state.signal);
    const source = () => /** @type {TaskSource} */ ((state.priority ?? followed?.priority ?? 'user-visible') + kind);
    const move = () => api.moveTask(task, source());
    const task = api.queueTask(source(), kind ? '`scheduler.yield` continuation' : '`scheduler.postTask` task', function* () {
      followed?.moves.delete(move);
      running = state;
      yield () => {
        try {
          resolve(callback());
        } catch (error) {
          reject(error);
        }
      };
      running = {};
      forget?.();
    }, delay);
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
        return schedule({ signal, priority: priority === undefined ? undefined : checked(priority) }, '', delay, callback);
      } catch (error) {
        return Promise.reject(error);
      }
    }

    yield() {
      return schedule(running, ' continuation', 0, () => {});
    }
  }

  class TaskSignal extends api.AbortSignal {
    get priority() {
      return signals.get(this).priority;
    }
  }
  api.addHandlers(TaskSignal, 'prioritychange');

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
