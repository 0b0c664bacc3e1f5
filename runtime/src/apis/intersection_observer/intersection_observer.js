// https://w3c.github.io/IntersectionObserver/

/** @param {Api} api */
(api) => {
  'use strict';
  const { DOMRectReadOnly, Observations } = api;
  /** @typedef {Observations<{update(time: number): boolean, notify(): void}, {passed: number}>} Targets */
  /** @type {Set<Targets>} */
  const busy = new Set();

  /** Null if they do not even touch. @param {Area} a @param {Area} b @returns {Area} */
  function overlap(a, b) {
    if (!a || !b) return null;
    const x = Math.max(a.x, b.x);
    const y = Math.max(a.y, b.y);
    const width = Math.min(a.x + a.width, b.x + b.width) - x;
    const height = Math.min(a.y + a.height, b.y + b.height) - y;
    return width >= 0 && height >= 0 ? { x, y, width, height } : null;
  }

  /** @param {Area} area */
  const rectOf = (area) => new DOMRectReadOnly(area?.x, area?.y, area?.width, area?.height);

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

  /**
   * What is left of a rectangle after the boxes between the target and the root have clipped it.
   * @param {Element} target @param {Area} rect @param {Element | null} root
   */
  function clipped(target, rect, root) {
    const clippers = api.clippersBetween(target, root);
    clippers?.forEach((around) => {
      if (isContainedBy(target, around)) rect = overlap(rect, api.clipOf(around));
    });
    return clippers && rect;
  }

  /** Its rectangles are made as they are read, since most never are. */
  class IntersectionObserverEntry {
    #areas;
    /** @type {{root: object, bounds: object, part: object}} */
    #made = { root: undefined, bounds: undefined, part: undefined };

    /**
     * @param {number} time @param {Element} target @param {boolean} isIntersecting
     * @param {{root: Area, bounds: Area, part: Area}} areas
     */
    constructor(time, target, isIntersecting, areas) {
      this.time = time;
      this.target = target;
      this.intersectionRatio = ratioOf(areas.part, areas.bounds);
      this.isIntersecting = isIntersecting;
      this.#areas = areas;
    }

    get rootBounds() {
      return (this.#made.root ??= this.#areas.root && rectOf(this.#areas.root));
    }

    get boundingClientRect() {
      return (this.#made.bounds ??= rectOf(this.#areas.bounds));
    }

    get intersectionRect() {
      return (this.#made.part ??= rectOf(this.#areas.part));
    }
  }
  api.define(IntersectionObserverEntry, { readonly: ['time', 'target', 'intersectionRatio', 'isIntersecting'] });

  /** How much of the bounds the part covers. @param {Area} part @param {Area} bounds */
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
      const root = this.#rootElement;
      const box = root ? (api.clipOf(root) ?? api.boundsOf(root)) : api.viewport();
      if (!box) return null;
      const [top, right, bottom, left] = this.#margins.map(
        (it, side) => parseFloat(it) * (it.endsWith('%') ? (side % 2 ? box.width : box.height) / 100 : 1),
      );
      return { x: box.x - left, y: box.y - top, width: box.width + left + right, height: box.height + top + bottom };
    }

    /** @param {number} time */
    #update(time) {
      const root = this.#rootBounds();
      const rootElement = this.#rootElement;
      this.#targets.active().forEach(({ target, state }) => {
        const bounds = api.boundsOf(target);
        const part = overlap(clipped(target, bounds, rootElement), root);
        const ratio = ratioOf(part, bounds);
        const passed = part ? this.#thresholds.filter((it) => it <= ratio).length : 0;
        this.#targets.settle(target);
        if (passed === state.passed) return;
        state.passed = passed;
        // Deviation: as in Chromium, a target below the lowest threshold is not intersecting.
        this.#entries.push(new IntersectionObserverEntry(time, target, passed > 0, { root, bounds, part }));
      });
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
