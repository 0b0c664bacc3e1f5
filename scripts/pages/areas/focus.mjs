// The focus, and the pointer and keys that move it.

import { action, eventsOf, watched } from '../place.mjs';

/** @import { Area } from '../place.mjs' */

const TARGETS = ['field', 'pusher', 'panel'];
const FOCUS = 'focus blur focusin focusout';
const POINTER = 'pointerdown mousedown pointerup mouseup click';
const CAPTURE = 'gotpointercapture lostpointercapture';
const KEYS = 'keydown keypress';
const EDITS = 'beforeinput input change';
const FOCUS_EVENTS = eventsOf(TARGETS.join(' '), FOCUS);

const AUTOFOCUS = `const latecomer = watch('latecomer', 'focus blur', Object.assign(document.createElement('input'), { autofocus: true }));
  const autofocusLater = () => document.body.append(latecomer);`;

/** @param {(target: string) => string} write */
const onEach = (write) => TARGETS.map(write);

/** @type {Area} */
export const focus = {
  fixtures: () => [
    watched('field', '<input id="field" value="text">', `${FOCUS} ${POINTER} ${KEYS} ${EDITS} select`),
    watched('pusher', '<button id="pusher">push</button>', `${FOCUS} ${POINTER} ${KEYS} pointerover pointerout`),
    watched('panel', '<div id="panel" tabindex="0">panel</div>', `${FOCUS} ${POINTER} ${KEYS} ${CAPTURE}`),
    { name: 'autofocusLater', script: AUTOFOCUS },
  ],
  moves: [
    action(
      'task',
      onEach((target) => `${target}.focus()`),
      FOCUS_EVENTS,
    ),
    action(
      'task',
      onEach((target) => `${target}.focus()`),
      FOCUS_EVENTS,
    ),
    action('task', [...onEach((target) => `${target}.blur()`), 'document.activeElement.blur()'], FOCUS_EVENTS),
    action('task', ['document.activeElement', 'pusher.click()', 'field.value'], ['pusher click']),
    action(
      'task',
      [...onEach((target) => `${target}.remove()`), ...onEach((target) => `expose(${target})`)],
      FOCUS_EVENTS,
    ),
    action(
      'frame',
      [
        ...onEach((target) => `${target}.toggleAttribute('hidden')`),
        "field.toggleAttribute('disabled')",
        '(panel.inert = true)',
      ],
      FOCUS_EVENTS,
    ),
    action('frame', ['field.select()', 'field.setSelectionRange(1, 2)', "(field.value = 'set')"], ['field select']),
    action('frame', ['autofocusLater()'], ['latecomer focus']),
  ],
  gestures: [
    ...TARGETS.map((target) => ({ target, action: 'click', events: eventsOf(target, `${POINTER} focus`) })),
    {
      target: 'pusher',
      action: 'click',
      events: eventsOf('panel', `${CAPTURE} pointerup click`),
      preparation:
        "pusher.addEventListener('pointerdown', ({ pointerId }) => panel.setPointerCapture(pointerId), { once: true });",
    },
    { target: 'pusher', action: 'hover', events: ['pusher pointerover'] },
    { target: 'field', action: 'press a', events: eventsOf('field', `${KEYS} beforeinput input`) },
    { target: 'field', action: 'press Backspace', events: eventsOf('field', 'keydown beforeinput input') },
    { target: 'field', action: 'press Enter', events: eventsOf('field', `${KEYS} change`) },
    { target: 'field', action: 'press Tab', events: eventsOf('field', 'keydown change blur') },
    { target: 'pusher', action: 'press Enter', events: eventsOf('pusher', `${KEYS} click`) },
    { target: 'pusher', action: 'press Space', events: ['pusher click'] },
  ],
};
