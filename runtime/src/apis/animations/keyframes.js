// What an animation shows at a given time.
// https://drafts.csswg.org/web-animations-1/#the-keyframeeffect-interface

/** @param {Api} api */
(api) => {
  'use strict';
  /** @typedef {{offset: number, computedOffset?: number, easing: string, values: Record<string, string>}} Frame */
  const DEFAULTS = {
    delay: 0,
    endDelay: 0,
    fill: 'auto',
    iterationStart: 0,
    iterations: 1,
    duration: 'auto',
    direction: 'normal',
    easing: 'linear',
  };
  const dashed = (/** @type {string} */ name) =>
    name.startsWith('--') ? name : name.replace(/[A-Z]/g, (it) => `-${it.toLowerCase()}`);

  /** @param {string} [operation] */
  function noteComposite(operation) {
    if (operation === 'add' || operation === 'accumulate') api.noteLack(`an animation with composite '${operation}'`);
  }

  /** @param {string} name @param {string} from @param {string} to @param {number} share */
  function valueBetween(name, from, to, share) {
    // A custom property has no type, so a browser too jumps from one of its values to the other.
    const value = name.startsWith('--') ? undefined : api.interpolate(from, to, share);
    if (value !== undefined) return value;
    const isQuantity = (/** @type {string} */ text) => /\d|var\(/.test(text) && !text.includes('url(');
    if (!name.startsWith('--') && isQuantity(from) && isQuantity(to)) {
      api.noteLack(`a gradual change between such values of ${dashed(name)}`);
    }
    return share < 0.5 ? from : to;
  }

  /** @param {Record<string, any>} given @returns {Frame} */
  function frameOf(given) {
    const { offset = null, easing = 'linear', composite, computedOffset: _computedOffset, ...values } = given;
    noteComposite(composite);
    if (offset !== null && !(offset >= 0 && offset <= 1))
      throw new TypeError('Offsets must be null or in the range [0,1].');
    api.parseEasing(easing);
    return {
      offset,
      easing,
      values: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, `${value}`])),
    };
  }

  /** @param {Frame[]} frames */
  function spaced(frames) {
    const offsets = api.spread(frames.map((it) => it.offset ?? NaN));
    if (offsets.some((it, index) => it < offsets[index - 1]))
      throw new TypeError('Offsets must be monotonically non-decreasing.');
    return frames.map((it, index) => ({ ...it, computedOffset: offsets[index] }));
  }

  /** Takes a list of frames, or lists of values by property. @param {any} given */
  function framesOf(given) {
    if (!given || Symbol.iterator in given) return spaced([...(given ?? [])].map(frameOf));
    const { offset = [], easing = [], composite, ...lists } = given;
    [composite].flat().forEach(noteComposite);
    const [offsets, easings] = [[offset].flat(), [easing].flat()];
    const framesFor = (/** @type {[string, unknown]} */ [name, values]) =>
      spaced(
        [values]
          .flat()
          .map((value, index) =>
            frameOf({ [name]: value, offset: offsets[index], easing: easings[index % easings.length] }),
          ),
      );
    return Object.entries(lists)
      .flatMap(framesFor)
      .sort((a, b) => a.computedOffset - b.computedOffset);
  }

  class KeyframeEffect {
    /** @type {Frame[]} */
    _frames;
    /** @type {any} */
    #timing = DEFAULTS;
    /** @type {number} */
    #time = null;
    #rate = 1;
    /** @type {Element} */
    #target;
    /** @type {string} */
    #pseudoElement = null;
    /** @type {() => void} */
    watcher;

    /** @param {any} target An element, or an effect to copy. @param {unknown} [keyframes] @param {any} [options] */
    constructor(target, keyframes = undefined, options = {}) {
      /** @type {KeyframeEffect} */
      const original = api.unwrap(target, 'KeyframeEffect');
      if (original) {
        [this.#target, this.#pseudoElement] = [original.target, original.pseudoElement];
        [this._frames, this.#timing] = [original._frames, original.getTiming()];
        return;
      }
      this.#target = target;
      this.setKeyframes(keyframes);
      this.updateTiming(typeof options === 'object' ? options : { duration: options });
      this.pseudoElement = options?.pseudoElement ?? null;
      noteComposite(options?.composite);
    }

    get target() {
      return this.#target;
    }

    set target(target) {
      this.#target = target;
      this.#changed();
    }

    get pseudoElement() {
      return this.#pseudoElement;
    }

    set pseudoElement(selector) {
      if (selector) api.noteLack('an animation of a pseudo-element by script');
      this.#pseudoElement = selector;
      this.#changed();
    }

    get composite() {
      return 'replace';
    }

    set composite(operation) {
      noteComposite(operation);
    }

    #changed() {
      this.watcher?.();
      api.requestFrame();
    }

    getKeyframes() {
      return this._frames.map(({ values, ...rest }) => ({ ...rest, composite: 'auto', ...values }));
    }

    /** @param {unknown} keyframes */
    setKeyframes(keyframes) {
      this._frames = framesOf(keyframes);
      this.#changed();
    }

    getTiming() {
      return { ...this.#timing };
    }

    /** @param {any} [changes] */
    updateTiming(changes = undefined) {
      const timing = Object.fromEntries(
        Object.entries(this.#timing).map(([name, old]) => [name, changes?.[name] ?? old]),
      );
      if (!(timing.iterations >= 0 && (timing.duration === 'auto' || timing.duration >= 0)))
        throw new TypeError('duration and iterations must be non-negative.');
      api.parseEasing(timing.easing);
      this.#timing = timing;
      this.#changed();
    }

    /** https://drafts.csswg.org/web-animations-1/#core-animation-effect-model */
    getComputedTiming() {
      const { delay, endDelay, iterationStart, iterations, direction, easing } = this.#timing;
      const [duration, fill] = [Number(this.#timing.duration) || 0, this.#timing.fill.replace('auto', 'none')];
      const activeDuration = duration && iterations && duration * iterations;
      const endTime = Math.max(delay + activeDuration + endDelay, 0);
      const timing = {
        ...this.#timing,
        duration,
        fill,
        activeDuration,
        endTime,
        localTime: this.#time,
        progress: null,
        currentIteration: null,
      };

      const elapsed = this.#time - delay;
      const isBefore = elapsed < 0 || (this.#rate < 0 && elapsed === 0);
      const isAfter = !isBefore && (elapsed > activeDuration || (this.#rate >= 0 && elapsed === activeDuration));
      if (this.#time === null || (isBefore && !/back|both/.test(fill)) || (isAfter && !/for|both/.test(fill)))
        return timing;
      const overall = iterationStart + (isBefore ? 0 : isAfter ? iterations : elapsed / duration);
      // The end of the last turn belongs to that turn, not to the start of another.
      const isAtEnd = !isBefore && elapsed >= activeDuration && iterations > 0 && overall % 1 === 0;
      const [turn, share] = isAtEnd ? [overall - 1, 1] : [Math.floor(overall), overall % 1];
      const isReversed = direction.includes('reverse') !== (direction.startsWith('alternate') && turn % 2 === 1);
      return { ...timing, progress: api.parseEasing(easing)(isReversed ? 1 - share : share), currentIteration: turn };
    }

    /** @param {string} name @param {number} progress @param {() => string} underlying */
    #valueAt(name, progress, underlying) {
      const frames = this._frames
        .filter((it) => name in it.values)
        .map((it) => ({ at: it.computedOffset, easing: it.easing, value: it.values[name] }));
      if (frames[0].at > 0) frames.unshift({ at: 0, easing: 'linear', value: underlying() });
      if (frames.at(-1).at < 1) frames.push({ at: 1, easing: 'linear', value: underlying() });
      const index = Math.min(
        Math.max(
          frames.findLastIndex((it) => it.at <= progress),
          0,
        ),
        frames.length - 2,
      );
      const [from, to] = frames.slice(index);
      const share = to.at > from.at ? api.parseEasing(from.easing)((progress - from.at) / (to.at - from.at)) : 1;
      return share === 0 ? from.value : share === 1 ? to.value : valueBetween(name, from.value, to.value, share);
    }

    /** @type {EffectState['_sample']} */
    _sample(time, rate, underlying) {
      [this.#time, this.#rate] = [time, rate];
      const { progress } = this.getComputedTiming();
      if (progress === null || !underlying || this.#pseudoElement) return {};
      const names = new Set(this._frames.flatMap((frame) => Object.keys(frame.values)));
      return Object.fromEntries(
        [...names].map((name) => [dashed(name), this.#valueAt(name, progress, () => underlying(dashed(name)))]),
      );
    }
  }
  api.define(KeyframeEffect, { isConstructible: true });

  return { KeyframeEffect };
};
