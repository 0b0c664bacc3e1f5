// What `getAnimations` gives for the transitions and animations of CSS. They can be awaited, but
// only style controls them.
// https://drafts.csswg.org/css-transitions-2/#the-CSSTransition-interface

/** @param {Api} api */
(api) => {
  'use strict';
  /** By serial number. @type {Map<number, {animation: StyledAnimation, finished: PromiseWithResolvers<StyledAnimation>}>} */
  const running = new Map();

  /** @type {(animation: StyledAnimation, outcome: string) => void} */
  let setOutcome;

  function refuse() {
    throw new api.DOMException('jsloop lets script only await a CSS animation.', 'NotSupportedError');
  }

  class StyledAnimation extends api.EventTarget {
    id = '';
    /** @type {string} */
    #outcome;
    ready = Promise.resolve(this);

    /** @param {{target: Element, pseudoElement: string}} effect @param {Promise<StyledAnimation>} finished */
    constructor(effect, finished) {
      super();
      this.effect = effect;
      this.finished = finished;
    }

    get playState() {
      if (this.#outcome || !('animationName' in this) || this.effect.pseudoElement) return this.#outcome ?? 'running';
      const listed = (/** @type {string} */ property) => api.computedValue(this.effect.target, property).split(', ');
      const states = listed('animation-play-state');
      const index = listed('animation-name').indexOf(`${this.animationName}`);
      return states[index % states.length] ?? 'running';
    }

    static {
      setOutcome = (animation, outcome) => (animation.#outcome = outcome);
    }
  }
  for (const name of ['cancel', 'commitStyles', 'finish', 'pause', 'play', 'reverse', 'updatePlaybackRate']) {
    Object.defineProperty(StyledAnimation.prototype, name, { value: refuse, writable: true, configurable: true });
  }
  for (const name of ['currentTime', 'playbackRate', 'startTime']) {
    const get = name === 'playbackRate' ? () => 1 : refuse;
    Object.defineProperty(StyledAnimation.prototype, name, { get, set: refuse, configurable: true });
  }
  api.addHandlers(StyledAnimation, 'cancel finish');

  class CSSAnimation extends StyledAnimation {}
  class CSSTransition extends StyledAnimation {}

  /** @type {Api['cssAnimations']} */
  function cssAnimations(withPseudoElements) {
    const wanted = api.runningCssAnimations().filter((it) => withPseudoElements || !it.pseudoElement);
    return wanted.map(({ serial, target, isTransition, name, pseudoElement }) => {
      if (!running.has(serial)) {
        const finished = /** @type {PromiseWithResolvers<StyledAnimation>} */ (Promise.withResolvers());
        const animation = new (isTransition ? CSSTransition : CSSAnimation)(
          { target, pseudoElement: pseudoElement || null },
          finished.promise,
        );
        running.set(serial, {
          animation: Object.assign(animation, { [isTransition ? 'transitionProperty' : 'animationName']: name }),
          finished,
        });
      }
      return running.get(serial).animation;
    });
  }

  /** @param {number} serial @param {boolean} hasEnded @returns {Steps} */
  function* settleCssAnimation(serial, hasEnded) {
    const { animation, finished } = running.get(serial) ?? {};
    if (!running.delete(serial)) return;
    setOutcome(animation, hasEnded ? 'finished' : 'idle');
    yield () => {
      if (hasEnded) return finished.resolve(animation);
      finished.promise.catch(() => {});
      return finished.reject(new api.DOMException('The user aborted a request.', 'AbortError'));
    };
    yield [animation, api.event(hasEnded ? 'finish' : 'cancel', 'AnimationPlaybackEvent')];
  }

  return { CSSAnimation, CSSTransition, cssAnimations, settleCssAnimation };
};
