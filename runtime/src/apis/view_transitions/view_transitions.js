// https://drafts.csswg.org/css-view-transitions/#algorithms

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMException } = api;
  /** How long Chromium lets an update take. */
  const PATIENCE_MS = 4000;
  const ignore = () => {};
  /** @type {ViewTransition | null} */
  let active = null;
  /** Those whose update has yet to be called. @type {ViewTransition[]} */
  const updateQueue = [];

  class ViewTransition {
    /** @type {'pending-capture' | 'update-callback-called' | 'animating' | 'done'} */
    #phase = 'pending-capture';
    #update;
    #promises = {
      updateCallbackDone: Promise.withResolvers(),
      ready: Promise.withResolvers(),
      finished: Promise.withResolvers(),
    };
    #isUpdateScheduled = false;
    #duration = 0;
    /** The time of its first frame. @type {number | undefined} */
    #start;

    /** @param {Function | null} update */
    constructor(update) {
      this.#update = update;
    }

    get updateCallbackDone() {
      return this.#promises.updateCallbackDone.promise;
    }

    get ready() {
      return this.#promises.ready.promise;
    }

    get finished() {
      return this.#promises.finished.promise;
    }

    skipTransition() {
      this._skip(new DOMException('Transition was skipped', 'AbortError'));
    }

    /** https://drafts.csswg.org/css-view-transitions/#skip-the-view-transition @param {unknown} reason */
    _skip(reason) {
      if (this.#phase === 'done') return;
      this.#scheduleUpdate();
      this.#end();
      this.#promises.ready.reject(reason);
      const { resolve, reject } = this.#promises.finished;
      promiseThen(this.updateCallbackDone, () => resolve(undefined), reject);
    }

    #end() {
      this.#phase = 'done';
      if (active !== this) return;
      active = null;
      api.suppressRendering(false);
      api.fadeOldState(1);
    }

    #scheduleUpdate() {
      if (this.#isUpdateScheduled) return;
      this.#isUpdateScheduled = true;
      updateQueue.push(this);
      api.queueTask('DOM manipulation', 'update of a view transition', flushUpdateQueue);
    }

    /** https://drafts.csswg.org/css-view-transitions/#call-the-update-callback */
    _callUpdate() {
      const { updateCallbackDone, ready } = this.#promises;
      if (this.#phase !== 'done') this.#phase = 'update-callback-called';
      const giveUp = () =>
        this._skip(new DOMException('Transition was aborted because of timeout in DOM update', 'TimeoutError'));
      const timeout = api.queueTask('DOM manipulation', 'time limit of a view transition', giveUp, PATIENCE_MS);
      const update = this.#update;
      const fulfilled = () => {
        api.cancelTask(timeout);
        updateCallbackDone.resolve(undefined);
        this.#activate();
      };
      const rejected = (/** @type {unknown} */ reason) => {
        api.cancelTask(timeout);
        updateCallbackDone.reject(reason);
        promiseThen(ready.promise, ignore, ignore);
        this._skip(reason);
      };
      promiseThen(new Promise((resolve) => resolve(update?.())), fulfilled, rejected);
    }

    /** https://drafts.csswg.org/css-view-transitions/#activate-view-transition */
    #activate() {
      if (this.#phase === 'done') return;
      api.suppressRendering(false);
      this.#duration = api.viewTransitionDuration();
      this.#phase = 'animating';
      this.#promises.ready.resolve(undefined);
      api.requestFrame();
    }

    /** https://drafts.csswg.org/css-view-transitions/#perform-pending-transition-operations @param {number} time */
    _takeFrame(time) {
      if (this.#phase === 'pending-capture' && !this.#isUpdateScheduled) {
        api.captureOldState();
        api.suppressRendering(true);
        this.#scheduleUpdate();
      } else if (this.#phase === 'animating') {
        this.#start ??= time;
        if (time - this.#start >= this.#duration) {
          this.#end();
          return this.#promises.finished.resolve(undefined);
        }
        api.fadeOldState((time - this.#start) / this.#duration);
        api.requestFrame();
      }
    }
  }
  api.define(ViewTransition);

  function* flushUpdateQueue() {
    for (const transition of updateQueue.splice(0)) yield () => transition._callUpdate();
  }

  api.atViewTransitionStage(function* (time) {
    if (active) yield () => active._takeFrame(time);
  });

  /** @param {Document} document @param {any} [given] */
  function startViewTransition(document, given = undefined) {
    const update = (typeof given === 'function' ? given : given?.update) ?? null;
    const isDictionary = given === undefined || typeof given === 'object' || typeof given === 'function';
    if (!isDictionary || (update !== null && typeof update !== 'function'))
      throw new TypeError('The update is not a function.');
    if (given?.types) api.noteLack("a view transition's types");
    const transition = new ViewTransition(update);
    if (document !== api.document || api.isHidden()) {
      transition._skip(new DOMException('Transition was aborted because of invalid state', 'InvalidStateError'));
      return transition;
    }
    active?.skipTransition();
    active = transition;
    api.requestFrame();
    return transition;
  }

  const activeViewTransition = (/** @type {Document} */ document) => (document === api.document ? active : null);

  return { ViewTransition, activeViewTransition, startViewTransition };
};
