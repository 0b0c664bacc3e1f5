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
    /** @param {number} width @param {number} height */
    constructor(width, height) {
      this.inlineSize = width;
      this.blockSize = height;
    }
  }
  api.define(ResizeObserverSize, { readonly: ['inlineSize', 'blockSize'] });

  /** @param {number} width @param {number} height */
  const sizeList = (width, height) => Object.freeze([api.wrap(new ResizeObserverSize(width, height))]);

  /** Its parts are made as they are read, since most never are. */
  class ResizeObserverEntry {
    #sizes;
    #scale = api.pixelRatio();
    /** @type {{rect?: object, content?: object, border?: object, device?: object}} */
    #made = { rect: undefined, content: undefined, border: undefined, device: undefined };

    /** @param {Element} target @param {BoxSizes} sizes */
    constructor(target, sizes) {
      this.target = target;
      this.#sizes = sizes;
    }

    get contentRect() {
      const { left, top, contentWidth, contentHeight } = this.#sizes;
      return (this.#made.rect ??= new DOMRectReadOnly(left, top, contentWidth, contentHeight));
    }

    get contentBoxSize() {
      return (this.#made.content ??= sizeList(this.#sizes.contentWidth, this.#sizes.contentHeight));
    }

    get borderBoxSize() {
      return (this.#made.border ??= sizeList(this.#sizes.borderWidth, this.#sizes.borderHeight));
    }

    get devicePixelContentBoxSize() {
      const { contentWidth, contentHeight } = this.#sizes;
      return (this.#made.device ??= sizeList(contentWidth * this.#scale, contentHeight * this.#scale));
    }
  }
  api.define(ResizeObserverEntry, { readonly: ['target'] });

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

  /** @param {BoxSizes} sizes @param {Observation} observation */
  function sizeOf(sizes, { box }) {
    if (box === 'border-box') return `${sizes.borderWidth} ${sizes.borderHeight}`;
    return `${sizes.contentWidth} ${sizes.contentHeight}`;
  }

  /** @typedef {{target: Element, observation: Observation, sizes: BoxSizes}} Change */

  /** Each observer that has targets whose size has changed, with those. */
  function gatherChanges() {
    const found = /** @type {{targets: Targets, changes: Change[]}[]} */ ([]);
    Observations.inOrder(busy).forEach((targets) => {
      const changes = /** @type {Change[]} */ ([]);
      targets
        .active()
        .forEach((/** @type {{target: Element, state: Observation}} */ { target, state: observation }) => {
          const sizes = api.boxSizes(target);
          if (sizeOf(sizes, observation) === observation.size) targets.settle(target);
          else changes.push({ target, observation, sizes });
        });
      if (changes.length) found.push({ targets, changes });
    });
    return found;
  }

  // Each round goes deeper into the tree than the last, so it ends.
  api.atResizeStage(function* () {
    const depthOf = (/** @type {{sizes: BoxSizes}} */ it) => it.sizes.depth;
    for (let floor = 0; ;) {
      const found = gatherChanges();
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
      for (const { targets, changes } of found) {
        const { observer, callback } = targets.owner;
        const active = changes.filter((it) => depthOf(it) > floor && targets.get(it.target));
        active.forEach((it) => (it.observation.size = sizeOf(it.sizes, it.observation)));
        const entries = active.map(({ target, sizes }) => api.wrap(new ResizeObserverEntry(target, sizes)));
        if (entries.length) yield () => callback.call(observer, entries, observer);
      }
      floor = depths.filter((depth) => depth > floor).reduce((least, depth) => Math.min(least, depth));
    }
  });

  return { ResizeObserver, ResizeObserverEntry };
};
