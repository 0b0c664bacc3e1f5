// https://drafts.csswg.org/resize-observer/

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMRectReadOnly, Observations } = api;
  /** @typedef {{box: string, size?: string}} Observation */
  /** @typedef {Observations<{observer: object, callback: Function}, Observation>} Targets */
  /** @type {Set<Targets>} */
  const busy = new Set();
  const BOXES = ['border-box', 'content-box', 'device-pixel-content-box'];

  class ResizeObserverSize {
    /** @param {DOMRectReadOnly} box @param {number} scale */
    constructor(box, scale) {
      this.inlineSize = box.width * scale;
      this.blockSize = box.height * scale;
    }
  }
  api.define(ResizeObserverSize, { readonly: ['inlineSize', 'blockSize'] });

  class ResizeObserverEntry {
    /** @param {Element} target @param {Metrics} metrics */
    constructor(target, metrics) {
      const {
        contentBox: content = new DOMRectReadOnly(),
        paddingBox: padding = content,
        borderBox: border = content,
      } = metrics ?? {};
      const size = (/** @type {DOMRectReadOnly} */ box, scale = 1) =>
        Object.freeze([api.wrap(new ResizeObserverSize(box, scale))]);
      this.target = target;
      this.contentRect = new DOMRectReadOnly(
        content.x - padding.x,
        content.y - padding.y,
        content.width,
        content.height,
      );
      this.contentBoxSize = size(content);
      this.borderBoxSize = size(border);
      this.devicePixelContentBoxSize = size(content, api.pixelRatio());
    }
  }
  api.define(ResizeObserverEntry, {
    readonly: ['target', 'contentRect', 'contentBoxSize', 'borderBoxSize', 'devicePixelContentBoxSize'],
  });

  class ResizeObserver {
    /** @type {Targets} */
    #targets;

    /** @param {Function} callback */
    constructor(callback) {
      this.#targets = new Observations(busy, { observer: api.wrap(this), callback });
    }

    /** @param {Element} target */
    observe(target, { box = 'content-box' } = {}) {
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
  api.define(ResizeObserver, {
    isConstructible: true,
    takes: { Function: ['constructor'], Element: ['observe', 'unobserve'] },
  });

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
        const entries = active.map(({ target, metrics }) => api.wrap(new ResizeObserverEntry(target, metrics)));
        if (entries.length) yield () => callback.call(observer, entries, observer);
      }
      floor = Math.min(...depths.filter((depth) => depth > floor));
    }
  });

  return { ResizeObserver, ResizeObserverEntry };
};
