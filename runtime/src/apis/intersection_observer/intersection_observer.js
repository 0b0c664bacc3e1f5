// https://w3c.github.io/IntersectionObserver/

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMRectReadOnly, Observations } = api;
  /** @typedef {Observations<{update(time: number): boolean, notify(): void}, {passed: number}>} Targets */
  /** @type {Set<Targets>} */
  const busy = new Set();

  /** Null if they do not even touch. @param {DOMRectReadOnly} a @param {DOMRectReadOnly} b */
  function overlap(a, b) {
    if (!a || !b) return null;
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    const [width, height] = [Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top];
    return width >= 0 && height >= 0 ? new DOMRectReadOnly(left, top, width, height) : null;
  }

  /**
   * Whether the ancestor is in the chain of the element's containing blocks: a positioned box escapes the others.
   * @param {Element} element @param {Element} ancestor
   */
  function isContainedBy(element, ancestor) {
    let position = api.computedValue(element, 'position');
    for (let around = api.flatParent(element); ; around = api.flatParent(around)) {
      const own = api.computedValue(around, 'position');
      const isInFlow = position !== 'absolute' && position !== 'fixed';
      const isTransformed = () => api.computedValue(around, 'transform') !== 'none';
      const contains = isInFlow || (position === 'absolute' && own !== 'static') || isTransformed();
      if (around === ancestor) return contains;
      if (contains) position = own;
    }
  }

  class IntersectionObserverEntry {
    /** @param {globalThis.IntersectionObserverEntry} init */
    constructor(init) {
      this.time = init.time;
      this.target = init.target;
      this.rootBounds = init.rootBounds;
      this.boundingClientRect = init.boundingClientRect;
      this.intersectionRect = init.intersectionRect;
      this.intersectionRatio = init.intersectionRatio;
      this.isIntersecting = init.isIntersecting;
    }
  }
  api.define(IntersectionObserverEntry, {
    readonly: [
      'time',
      'target',
      'rootBounds',
      'boundingClientRect',
      'intersectionRect',
      'intersectionRatio',
      'isIntersecting',
    ],
  });

  /** How much of the bounds the part covers. @param {DOMRectReadOnly} part @param {DOMRectReadOnly} bounds */
  function ratioOf(part, bounds) {
    if (!part) return 0;
    const area = bounds.width * bounds.height;
    return area ? (part.width * part.height) / area : 1;
  }

  class IntersectionObserver {
    /** Each with the number of thresholds that it had passed. @type {Targets} */
    #targets;
    /** @type {IntersectionObserverEntry[]} */
    #entries = [];
    #root;
    /** @type {string[]} */
    #margins;
    #thresholds;

    /** @param {Function} callback @param {any} [options] */
    constructor(callback, options = undefined) {
      const { root = null, rootMargin = '0px', threshold = 0, delay, scrollMargin, trackVisibility } = options ?? {};
      if (delay || trackVisibility || /[1-9]/.test(scrollMargin)) {
        api.noteLack("an IntersectionObserver's delay, scrollMargin or trackVisibility");
      }

      const [top, right = top, bottom = top, left = right, extra] = `${rootMargin}`
        .trim()
        .split(/\s+/)
        .map((it) => it || '0px');
      this.#margins = [top, right, bottom, left];
      if (extra || !this.#margins.every((it) => /^[+-]?[\d.]+(px|%)$/.test(it))) {
        throw new api.DOMException('rootMargin must be specified in pixels or percent.', 'SyntaxError');
      }
      const thresholds = [threshold]
        .flat()
        .map(Number)
        .sort((a, b) => a - b);
      if (!thresholds.every((it) => it >= 0 && it <= 1))
        throw new RangeError('Threshold values must be numbers between 0 and 1');
      this.#thresholds = Object.freeze(thresholds.length ? thresholds : [0]);
      this.#root = root;
      const notify = () => this.#entries.length && callback.call(api.wrap(this), this.takeRecords(), api.wrap(this));
      this.#targets = new Observations(busy, { update: (time) => this.#update(time), notify });
    }

    get root() {
      return this.#root;
    }

    get rootMargin() {
      return this.#margins.join(' ');
    }

    get thresholds() {
      return this.#thresholds;
    }

    /** @param {Element} target */
    observe(target) {
      if (!this.#targets.get(target)) this.#targets.add(target, { passed: -1 });
      api.requestFrame();
    }

    /** @param {Element} target */
    unobserve(target) {
      this.#targets.delete(target);
    }

    disconnect() {
      this.#targets.clear();
      this.#entries = [];
    }

    takeRecords() {
      return this.#entries.splice(0).map(api.wrap);
    }

    get #rootElement() {
      return api.is(this.#root, 'Element') ? this.#root : null;
    }

    #rootBounds() {
      const metrics = this.#rootElement && api.metrics(this.#rootElement);
      const box = this.#rootElement ? (metrics?.clip ?? metrics?.bounds) : api.viewport();
      if (!box) return null;
      const [top, right, bottom, left] = this.#margins.map(
        (it, side) => parseFloat(it) * (it.endsWith('%') ? (side % 2 ? box.width : box.height) / 100 : 1),
      );
      return new DOMRectReadOnly(box.x - left, box.y - top, box.width + left + right, box.height + top + bottom);
    }

    /**
     * What is left of a rectangle after the boxes between the target and the root have clipped it.
     * @param {Element} target @param {DOMRectReadOnly} rect
     */
    #clip(target, rect) {
      for (let around = api.flatParent(target); around !== this.#rootElement; around = api.flatParent(around)) {
        if (!around) return null;
        // The overflow of these two is the viewport's.
        const clip =
          around === api.document.body || around === api.document.documentElement
            ? undefined
            : api.metrics(around)?.clip;
        if (clip && isContainedBy(target, around)) rect = overlap(rect, clip);
      }
      return rect;
    }

    /** @param {number} time */
    #update(time) {
      const rootBounds = this.#rootBounds();
      for (const { target, state } of this.#targets.active()) {
        const bounds = api.metrics(target)?.bounds;
        const rect = overlap(this.#clip(target, bounds), rootBounds);
        const intersectionRatio = ratioOf(rect, bounds);
        const passed = rect ? this.#thresholds.filter((it) => it <= intersectionRatio).length : 0;
        this.#targets.settle(target);
        if (passed === state.passed) continue;
        state.passed = passed;
        const [boundingClientRect, intersectionRect] = [bounds, rect].map(
          (it) => new DOMRectReadOnly(it?.x, it?.y, it?.width, it?.height),
        );
        // Deviation: as in Chromium, a target below the lowest threshold is not intersecting.
        const entry = {
          time,
          target,
          rootBounds,
          boundingClientRect,
          intersectionRect,
          intersectionRatio,
          isIntersecting: passed > 0,
        };
        this.#entries.push(new IntersectionObserverEntry(entry));
      }
      return this.#entries.length > 0;
    }
  }
  api.define(IntersectionObserver, {
    isConstructible: true,
    takes: { Function: ['constructor'], Element: ['observe', 'unobserve'] },
  });

  api.atIntersectionStage((time) => {
    const waiting = Observations.inOrder(busy)
      .map((it) => it.owner)
      .filter((it) => it.update(time));
    if (!waiting.length) return;
    api.queueTask('DOM manipulation', '`IntersectionObserver` delivery', function* () {
      yield* waiting.map((it) => it.notify);
    });
  });

  return { IntersectionObserver, IntersectionObserverEntry };
};
