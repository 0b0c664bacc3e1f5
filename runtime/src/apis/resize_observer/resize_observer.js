// https://drafts.csswg.org/resize-observer/

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMRectReadOnly, Observations } = api;
  /** @typedef {{box: string, size?: string}} Observation */
  /** @typedef {Observations<{observer: ResizeObserver, callback: Function}, Observation>} Targets */
  /** @type {Set<Targets>} */
  const busy = new Set();
  const BOXES = ['border-box', 'content-box', 'device-pixel-content-box'];

  class ResizeObserverEntry {
    /** @param {Element} target @param {Metrics} metrics */
    constructor(target, metrics) {
      const {
        contentBox: content = new DOMRectReadOnly(),
        paddingBox: padding = content,
        borderBox: border = content,
      } = metrics ?? {};
      const size = (/** @type {DOMRectReadOnly} */ box, scale = 1) =>
        Object.freeze([{ inlineSize: box.width * scale, blockSize: box.height * scale }]);
      this.target = target;
      this.contentRect = new DOMRectReadOnly(
        content.x - padding.x,
        content.y - padding.y,
        content.width,
        content.height,
      );
      this.contentBoxSize = size(content);
      this.borderBoxSize = size(border);
      this.devicePixelContentBoxSize = size(content, devicePixelRatio);
    }
  }

  class ResizeObserver {
    /** @type {Targets} */
    #targets;

    /** @param {Function} callback */
    constructor(callback) {
      if (typeof callback !== 'function') throw new TypeError("Parameter 1 is not of type 'Function'.");
      this.#targets = new Observations(busy, { observer: this, callback });
    }

    /** @param {Element} target */
    observe(target, { box = 'content-box' } = {}) {
      if (!(target instanceof api.Element)) throw new TypeError("Parameter 1 is not of type 'Element'.");
      if (!BOXES.includes(box)) throw new TypeError(`'${box}' is not a kind of box.`);
      if (this.#targets.get(target)?.box !== box) this.#targets.add(target, { box });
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

  /** The targets whose size has changed. @param {Targets} targets */
  function changed(targets) {
    return targets.active().flatMap(({ target, state: observation }) => {
      const metrics = api.metrics(target);
      if (sizeOf(metrics, observation) !== observation.size) return [{ target, observation, metrics }];
      targets.settle(target);
      return [];
    });
  }

  // Each round goes deeper into the tree than the last, so it ends.
  api.atResizeStage(function* () {
    const depthOf = (/** @type {{metrics: Metrics}} */ it) => it.metrics?.depth ?? 1;
    for (let floor = 0; ;) {
      const found = Observations.inOrder(busy).map((targets) => ({
        ...targets.owner,
        targets,
        changes: changed(targets),
      }));
      const depths = found.flatMap((it) => it.changes).map(depthOf);
      if (depths.every((depth) => depth <= floor)) {
        if (!depths.length) return;
        const message = 'ResizeObserver loop completed with undelivered notifications.';
        yield [
          globalThis,
          api.event('error', 'ErrorEvent', { message, error: null, filename: api.document.URL, cancelable: true }),
        ];
        return api.requestFrame();
      }
      for (const { observer, callback, targets, changes } of found) {
        const active = changes.filter((it) => depthOf(it) > floor && targets.get(it.target));
        for (const it of active) it.observation.size = sizeOf(it.metrics, it.observation);
        if (active.length)
          yield () =>
            callback.call(
              observer,
              active.map((it) => new ResizeObserverEntry(it.target, it.metrics)),
              observer,
            );
      }
      floor = Math.min(...depths.filter((depth) => depth > floor));
    }
  });

  return { ResizeObserver, ResizeObserverEntry };
};
