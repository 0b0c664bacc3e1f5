// What `getAnimations` gives for the transitions and animations of CSS. They can be awaited, but
// only style controls them.
// https://drafts.csswg.org/css-transitions-2/#the-CSSTransition-interface

/** @param {Api} api */
(api) => {
  'use strict';
  /** By serial number. @type {Map<number, StyledAnimation>} */
  const running = new Map();

  function refuse() {
    throw new api.DOMException('jsloop lets script only await a CSS animation.', 'NotSupportedError');
  }

  class StyledAnimation {
    #id = '';
    /** @type {string} */
    #outcome;
    /** @type {PromiseWithResolvers<object>} */
    #finished = Promise.withResolvers();
    finished = this.#finished.promise;
    ready = Promise.resolve(api.wrap(this));

    /** @param {{target: Element, pseudoElement: string}} effect @param {string} name Of the keyframes or property. */
    constructor(effect, name) {
      this.effect = effect;
      this.name = name;
    }

    get id() {
      return this.#id;
    }

    set id(id) {
      this.#id = `${id}`;
    }

    get playState() {
      if (this.#outcome) return this.#outcome;
      if (this instanceof CSSTransition || this.effect.pseudoElement) return 'running';
      const listed = (/** @type {string} */ property) => api.computedValue(this.effect.target, property).split(', ');
      const states = listed('animation-play-state');
      const index = listed('animation-name').indexOf(this.name);
      return states[index % states.length] ?? 'running';
    }

    /** @param {boolean} hasEnded @returns {Steps} */
    *_settle(hasEnded) {
      this.#outcome = hasEnded ? 'finished' : 'idle';
      yield () => {
        if (hasEnded) return this.#finished.resolve(api.wrap(this));
        promiseThen(this.finished, undefined, () => {});
        return this.#finished.reject(new api.DOMException('The user aborted a request.', 'AbortError'));
      };
      yield [api.wrap(this), api.event(hasEnded ? 'finish' : 'cancel', 'AnimationPlaybackEvent')];
    }
  }
  for (const name of ['cancel', 'commitStyles', 'finish', 'pause', 'play', 'reverse', 'updatePlaybackRate']) {
    Object.defineProperty(StyledAnimation.prototype, name, { value: refuse });
  }
  for (const name of ['currentTime', 'playbackRate', 'startTime']) {
    const get = name === 'playbackRate' ? () => 1 : refuse;
    Object.defineProperty(StyledAnimation.prototype, name, { get, set: refuse });
  }
  /** @type {Declaration<StyledAnimation>} */
  const DECLARATION = { readonly: ['effect', 'finished', 'ready'], handlers: ['cancel', 'finish'] };

  class CSSAnimation extends StyledAnimation {
    get animationName() {
      return this.name;
    }
  }
  api.define(CSSAnimation, DECLARATION);

  class CSSTransition extends StyledAnimation {
    get transitionProperty() {
      return this.name;
    }
  }
  api.define(CSSTransition, DECLARATION);

  /** @type {Api['cssAnimations']} */
  function cssAnimations(withPseudoElements) {
    const wanted = api.runningCssAnimations().filter((it) => withPseudoElements || !it.pseudoElement);
    return wanted.map(({ serial, target, isTransition, name, pseudoElement }) => {
      const Kind = isTransition ? CSSTransition : CSSAnimation;
      if (!running.has(serial)) running.set(serial, new Kind({ target, pseudoElement: pseudoElement || null }, name));
      return running.get(serial);
    });
  }

  /** @param {number} serial @param {boolean} hasEnded @returns {Steps} */
  function settleCssAnimation(serial, hasEnded) {
    const animation = running.get(serial);
    running.delete(serial);
    return animation?._settle(hasEnded);
  }

  return { CSSAnimation, CSSTransition, cssAnimations, settleCssAnimation };
};
