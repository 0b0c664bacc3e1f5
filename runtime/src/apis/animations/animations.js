// `element.animate`: playing, pausing and finishing.
// https://drafts.csswg.org/web-animations-1/#the-animation-interface

/** @param {Api} api */
(api) => {
  'use strict';
  /** Those that run or have an effect, oldest first. @type {Set<Animation>} */
  const live = new Set();
  /** Each target's values from before it was animated. @type {Map<Element, Record<string, string>>} */
  const underlying = new Map();
  /** @type {Step[]} */
  const events = [];
  /** The timeline stands still through a frame. @type {number} */
  let frameTime;
  let lastFrameTime = -Infinity;
  // Script that runs just after a frame still sees that frame's time.
  const timelineTime = () => frameTime ?? (api.now() - lastFrameTime < 4 ? lastFrameTime : api.now());

  class DocumentTimeline {
    get currentTime() {
      return timelineTime();
    }
  }
  api.define(DocumentTimeline);
  const documentTimeline = api.wrap(new DocumentTimeline());

  /** @param {Animation} animation */
  function valuesOf(animation) {
    const { effect, currentTime, playbackRate } = animation;
    const base = (/** @type {string} */ property) => {
      const known = underlying.get(effect.target) ?? {};
      underlying.set(effect.target, known);
      if (!(property in known)) api.setAnimatedStyle(effect.target, '');
      return (known[property] ??= api.computedValue(effect.target, property));
    };
    return effect ? effect._sample(currentTime, playbackRate, effect.target && base) : {};
  }

  /** Later animations win. @param {Element} target @param {Animation[]} animations */
  function restyle(target, animations) {
    const values = Object.assign({}, ...animations.filter((it) => it.replaceState !== 'removed').map(valuesOf));
    api.setAnimatedStyle(
      target,
      Object.entries(values)
        .map(([name, value]) => `${name}:${value}`)
        .join(';'),
    );
    if (!animations.some((it) => it.playState === 'running')) underlying.delete(target);
  }

  class Animation {
    #id = '';
    /** @type {number} */
    #startTime = null;
    /** The current time while it does not follow the timeline. @type {number} */
    #holdTime = null;
    #rate = 1;
    /** @type {'idle' | 'running' | 'paused'} */
    #mode = 'idle';
    #hasFinished = false;
    /** @type {PromiseWithResolvers<Animation>} */
    #finished = Promise.withResolvers();
    /** While it waits for a frame. @type {PromiseWithResolvers<Animation>} */
    #pending;
    /** @type {Promise<Animation>} */
    #ready;
    /** @type {EffectState} */
    #effect = null;
    /** The element that it last styled. @type {Element} */
    #styled;
    /** @type {'active' | 'removed' | 'persisted'} */
    #replaceState = 'active';

    /** @param {unknown} [effect] @param {unknown} [timeline] */
    constructor(effect = null, timeline = documentTimeline) {
      this.effect = effect;
      this.timeline = timeline;
    }

    get id() {
      return this.#id;
    }

    set id(id) {
      this.#id = `${id}`;
    }

    /** @returns {EffectState} */
    get effect() {
      return this.#effect;
    }

    /** @param {unknown} given */
    set effect(given) {
      const effect = api.unwrap(given, 'KeyframeEffect') ?? null;
      if (given && !effect) throw new TypeError("The effect is not of type 'AnimationEffect'.");
      const update = () => live.has(this) && this.#changed();
      if (effect) effect.watcher = update;
      this.#effect = effect;
      update();
    }

    /** @returns {unknown} */
    get timeline() {
      return documentTimeline;
    }

    set timeline(timeline) {
      if (timeline === documentTimeline) return;
      throw new api.DOMException("jsloop has only the document's timeline.", 'NotSupportedError');
    }

    get replaceState() {
      return this.#replaceState;
    }

    get finished() {
      return this.#finished.promise;
    }

    get ready() {
      return (this.#ready ??= Promise.resolve(api.wrap(this)));
    }

    get pending() {
      return Boolean(this.#pending);
    }

    get #end() {
      return Number(this.effect?.getComputedTiming().endTime ?? 0);
    }

    get playState() {
      const isOver = this.#rate > 0 ? this.currentTime >= this.#end : this.#rate < 0 && this.currentTime <= 0;
      return this.#mode === 'running' && isOver ? 'finished' : this.#mode;
    }

    get startTime() {
      return this.#startTime;
    }

    set startTime(time) {
      [this.#startTime, this.#holdTime, this.#mode] =
        time === null ? [null, this.currentTime, 'paused'] : [Number(time), null, 'running'];
      this.#changed();
    }

    get currentTime() {
      if (this.#holdTime !== null || this.#startTime === null) return this.#holdTime;
      const time = (timelineTime() - this.#startTime) * this.#rate;
      return this.#rate > 0 ? Math.min(time, this.#end) : Math.max(time, 0);
    }

    set currentTime(time) {
      if (this.#mode === 'idle') this.#mode = 'paused';
      if (this.#startTime === null || !this.#rate) this.#holdTime = Number(time);
      else [this.#startTime, this.#holdTime] = [timelineTime() - time / this.#rate, null];
      // Seeking completes a pause.
      if (this.#mode === 'paused') this._tick();
      this.#changed();
    }

    get playbackRate() {
      return this.#rate;
    }

    set playbackRate(rate) {
      const time = this.currentTime;
      this.#rate = Number(rate);
      if (time !== null) this.currentTime = time;
    }

    /** @param {number} rate */
    updatePlaybackRate(rate) {
      this.playbackRate = rate;
    }

    play() {
      const [time, end] = [this.currentTime, this.#end];
      const isWithin = time !== null && (this.#rate < 0 ? time > 0 && time <= end : time >= 0 && time < end);
      if (!isWithin && this.#rate < 0 && end === Infinity)
        throw new api.DOMException('An endless animation has no end to start from.', 'InvalidStateError');
      if (!isWithin || this.#mode !== 'running') this.#hold(isWithin ? time : this.#rate < 0 ? end : 0, 'running');
    }

    pause() {
      if (this.#mode !== 'paused') this.#hold(this.currentTime ?? (this.#rate < 0 ? this.#end : 0), 'paused');
    }

    reverse() {
      this.playbackRate = -this.#rate;
      this.play();
    }

    finish() {
      if (!this.#rate || (this.#rate > 0 && this.#end === Infinity))
        throw new api.DOMException('The animation has no end.', 'InvalidStateError');
      [this.#holdTime, this.#mode] = [this.#rate > 0 ? this.#end : 0, 'running'];
      this._tick();
      this.#changed();
    }

    cancel() {
      if (this.#mode === 'idle') return;
      for (const it of [this.#finished, this.#pending]) {
        if (it) promiseThen(it.promise, undefined, () => {});
        it?.reject(new api.DOMException('The user aborted a request.', 'AbortError'));
      }
      [this.#startTime, this.#holdTime, this.#mode, this.#hasFinished] = [null, null, 'idle', false];
      [this.#finished, this.#pending, this.#ready] = [Promise.withResolvers(), undefined, undefined];
      this.#announce('cancel');
      this.#changed();
    }

    persist() {
      this.#replaceState = 'persisted';
      this.#changed();
    }

    commitStyles() {
      const { style } = /** @type {HTMLElement} */ (this.effect.target);
      for (const [name, value] of Object.entries(valuesOf(this))) style.setProperty(name, value);
    }

    /** @param {number} time @param {'running' | 'paused'} mode */
    #hold(time, mode) {
      [this.#startTime, this.#holdTime, this.#mode] = [null, time, mode];
      this.#ready = (this.#pending ??= Promise.withResolvers()).promise;
      this.#changed();
    }

    /** @param {string} type */
    #announce(type) {
      events.push([
        api.wrap(this),
        api.event(type, 'AnimationPlaybackEvent', { currentTime: this.currentTime, timelineTime: timelineTime() }),
      ]);
    }

    #changed() {
      if (this.#hasFinished && this.playState !== 'finished')
        [this.#hasFinished, this.#finished] = [false, Promise.withResolvers()];
      live.add(this);
      const targets = new Set([this.#styled, this.effect?.target].filter(Boolean));
      this.#styled = this.effect?.target;
      for (const target of targets)
        restyle(
          target,
          [...live].filter((it) => it.effect?.target === target),
        );
      api.requestFrame();
    }

    _remove() {
      this.#replaceState = 'removed';
      this.#announce('remove');
    }

    _tick() {
      if (this.#mode === 'running' && this.#holdTime !== null && this.#rate) {
        const isOver = this.playState === 'finished';
        this.#startTime = timelineTime() - this.#holdTime / this.#rate;
        if (!isOver) this.#holdTime = null;
      }
      this.#pending?.resolve(api.wrap(this));
      this.#pending = undefined;
      if (this.#hasFinished || this.playState !== 'finished') return;
      this.#hasFinished = true;
      this.#finished.resolve(api.wrap(this));
      this.#announce('finish');
    }
  }
  api.define(Animation, {
    isConstructible: true,
    handlers: ['cancel', 'finish', 'remove'],
    promises: ['finished', 'ready'],
  });

  /** @param {Animation} animation */
  function isRelevant({ effect, playState, replaceState }) {
    const isInEffect = () => (effect?.getComputedTiming().progress ?? null) !== null;
    return replaceState !== 'removed' && (playState === 'running' || playState === 'paused' || isInEffect());
  }

  /** https://drafts.csswg.org/web-animations-1/#removing-replaced-animations @param {Animation[]} animations */
  function removeReplaced(animations) {
    const finished = animations.filter((it) => it.playState === 'finished');
    const covered = new Set();
    const replaced = finished.toReversed().filter((animation) => {
      const properties = Object.keys(valuesOf(animation));
      const isCovered = properties.length > 0 && properties.every((name) => covered.has(name));
      for (const name of properties) covered.add(name);
      return isCovered && animation.replaceState === 'active';
    });
    replaced.toReversed().forEach((animation) => animation._remove());
  }

  api.atAnimationStage(function* (time) {
    frameTime = lastFrameTime = time;
    live.forEach((animation) => animation._tick());
    for (const [target, animations] of Map.groupBy(live, (it) => it.effect?.target)) {
      if (animations.length > 1) removeReplaced(animations);
      if (target) restyle(target, animations);
    }
    for (const it of live) if (!isRelevant(it)) live.delete(it);
    if ([...live].some((it) => it.playState === 'running')) api.requestFrame();
    // The promises' reactions come before the events.
    yield () => {};
    yield* events.splice(0);
    frameTime = undefined;
  });

  /** @param {Element} element @param {any} keyframes @param {any} [options] */
  function animate(element, keyframes, options) {
    const animation = new Animation(new api.KeyframeEffect(element, keyframes, options), options?.timeline);
    animation.id = options?.id ?? '';
    animation.play();
    return animation;
  }

  /** Of an element or of the document. @param {Node} root */
  function getAnimations(root, { subtree = root === api.document } = {}) {
    const all = [...api.cssAnimations(subtree), ...[...live].filter(isRelevant)];
    const isWanted = (/** @type {Element} */ target) => (subtree ? root.contains(target) : root === target);
    return all.filter(({ effect }) => isWanted(effect?.target ?? null)).map(api.wrap);
  }

  return { Animation, animate, getAnimations, timeline: () => documentTimeline };
};
