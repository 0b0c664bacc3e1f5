// Transitions, CSS animations and `animate`.
//
// Each lasts either far less than a frame or far longer than the page, so no end falls near a frame.
// None is of a property that Chromium animates on another thread, which would choose its start time.

import { action, eventsOf, watched } from '../place.mjs';

/** @import { Area } from '../place.mjs' */

const DURATIONS = [1, 1, 100000];
const TRANSITION = 'transitionrun transitionstart transitionend transitioncancel';
const ANIMATION = 'animationstart animationiteration animationend animationcancel';
const PLAYBACK = eventsOf('player', 'finish cancel remove');

const PLAYER = `const actor = document.getElementById('actor');
  const animate = (timing) => (player = watch('player', 'finish cancel remove', actor.animate({ width: ['1px', '9px'] }, timing)));
  let player = watch('player', 'finish cancel remove', new Animation(new KeyframeEffect(actor, { width: ['1px', '9px'] }, 100000)));`;

/** @param {string} target */
const disturbances = (target) => [
  `${target}.toggleAttribute('hidden')`,
  `${target}.remove()`,
  `expose(${target})`,
  `${target}.getAnimations().length`,
  `${target}.getAnimations()[0]?.finish()`,
  `${target}.getAnimations()[0]?.cancel()`,
  `${target}.getAnimations()[0]?.finished`,
];

/** @type {Area} */
export const animations = {
  fixtures: (random) => [
    {
      ...watched('slider', '<div id="slider">slider</div>', TRANSITION),
      style: `#slider { width: 10px; transition: width ${random.pick(DURATIONS)}ms linear } #slider.on { width: 90px }`,
    },
    {
      ...watched('pulser', '<div id="pulser">pulser</div>', ANIMATION),
      style: `@keyframes pulse { to { width: 9px } } #pulser.on { animation: pulse ${random.pick(DURATIONS)}ms }`,
    },
    { name: '(actor|animate|player)', markup: '<div id="actor">actor</div>', script: PLAYER },
  ],
  moves: [
    action('frame', ["slider.classList.toggle('on')"], eventsOf('slider', TRANSITION)),
    action('frame', ["pulser.classList.toggle('on')"], eventsOf('pulser', ANIMATION)),
    action('frame', disturbances('slider'), eventsOf('slider', 'transitionend transitioncancel')),
    action('frame', disturbances('pulser'), eventsOf('pulser', 'animationend animationcancel')),
    action(
      'frame',
      ['animate(0)', 'animate(1).finished', 'animate(100000).ready', "animate({ duration: 1, fill: 'forwards' })"],
      PLAYBACK,
    ),
    action(
      'frame',
      ['player.play()', 'player.pause()', 'player.finish()', 'player.cancel()', '(player.currentTime = 200000)'],
      PLAYBACK,
    ),
    action('frame', ['player.ready', 'player.finished', 'player.playState', 'player.pending']),
  ],
};
