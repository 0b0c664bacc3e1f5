// https://drafts.csswg.org/resize-observer/

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMRectReadOnly } = api;
  /** @typedef {{box: string, size?: string}} Observation */
  /** In order of creation. @type {{observer: ResizeObserver, callback: Function, targets: Map<Element, Observation>}[]} */
  const all = [];

  class ResizeObserverEntry {
    /** @param {Element} target @param {Metrics} metrics */
    constructor(target, metrics) {
      const { contentBox: content = new DOMRectReadOnly(), paddingBox: padding = content, borderBox: border = content } = metrics ?? {};
      const size = (/** @type {DOMRectReadOnly} */ box, scale = 1) => Object.freeze([{ inlineSize: box.width * scale, blockSize: box.height * scale }]);
      this.target = target;
      this.contentRect = new DOMRectReadOnly(content.x - padding.x, content.y - padding.y, content.width, content.height);
      this.contentBoxSize = size(content);
      this.borderBoxSize = size(border);
      this.devicePixelContentBoxSize = size(content, devicePixelRatio);
    }
  }

  class ResizeObserver {
    /** @type {Map<Element, Observation>} */
    #targets = new Map();

    /** @param {Function} callback */
    constructor(callback) {
      if (typeof callback !== 'function') throw new TypeError("Parameter 1 is not of type 'Function'.");
      all.push({ observer: this, callback, targets: this.#targets });
    }

    /** @param {Element} target */
    observe(target, { box = 'content-box' } = {}) {
      if (!(target instanceof api.Element)) throw new TypeError("Parameter 1 is not of type 'Element'.");
      if (this.#targets.get(target)?.box !== box) this.#targets.set(target, { box });
      api.requestFrame();
    }

    /** @param {Element} target */
    unobserve(target) {
      this.#targets.delete(target);
    }

    disconnect() {
      this.#targets.clear();
    }
  }

  /** @param {Metrics} metrics @param {Observation} observation */
  function sizeOf(metrics, { box }) {
    const it = box === 'border-box' ? metrics?.borderBox : metrics?.contentBox;
    return `${it?.width ?? 0} ${it?.height ?? 0}`;
  }

  /** The targets whose size has changed. @param {Map<Element, Observation>} targets */
  const changed = (targets) =>
    [...targets]
      .map(([target, observation]) => ({ target, observation, metrics: api.metrics(target) }))
      .filter((it) => sizeOf(it.metrics, it.observation) !== it.observation.size);

  // Each round goes deeper into the tree than the last, so it ends.
  api.atStage('resize observations', function* () {
    const depthOf = (/** @type {{metrics: Metrics}} */ it) => it.metrics?.depth ?? 1;
    for (let floor = 0; ; ) {
      const found = all.map((it) => ({ ...it, changes: changed(it.targets) }));
      const depths = found.flatMap((it) => it.changes).map(depthOf);
      if (depths.every((depth) => depth <= floor)) {
        if (!depths.length) return;
        const message = 'ResizeObserver loop completed with undelivered notifications.';
        yield [globalThis, api.event('error', 'ErrorEvent', { message, error: null, filename: api.document.URL, cancelable: true })];
        return api.requestFrame();
      }
      for (const { observer, callback, targets, changes } of found) {
        const active = changes.filter((it) => depthOf(it) > floor && targets.has(it.target));
        for (const it of active) it.observation.size = sizeOf(it.metrics, it.observation);
        if (active.length) yield () => callback.call(observer, active.map((it) => new ResizeObserverEntry(it.target, it.metrics)), observer);
      }
      floor = Math.min(...depths.filter((depth) => depth > floor));
    }
  });

  return { ResizeObserver, ResizeObserverEntry };
};
