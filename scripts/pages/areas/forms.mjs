// Submitting, resetting and validating a form.

import { action, eventsOf } from '../place.mjs';

/** @import { Area } from '../place.mjs' */

const MARKUP =
  '<form id="form"><input id="entry" name="entry" value="text" size="2" required><input id="tick" type="checkbox">' +
  '<label id="caption" for="tick">tick</label><button id="submitter">go</button></form>';
const SCRIPT = `const form = watch('form', 'submit reset formdata');
  const entry = watch('entry', 'keydown input change invalid focus blur');
  const tick = watch('tick', 'click input change focus');
  const caption = watch('caption', 'click');
  const submitter = watch('submitter', 'click focus');
  form.addEventListener('submit', (event) => event.preventDefault());
  entry.addEventListener('invalid', (event) => event.preventDefault());`;
const SUBMISSION = ['form submit', 'submitter click', 'entry invalid'];
const TICKING = eventsOf('tick', 'click input change');

/** @type {Area} */
export const forms = {
  fixtures: () => [{ name: '(form|entry|tick|caption|submitter)', markup: MARKUP, script: SCRIPT }],
  moves: [
    action('task', ['form.requestSubmit()', 'form.requestSubmit(submitter)', 'submitter.click()'], SUBMISSION),
    action('task', ['form.reset()'], ['form reset']),
    action('task', ['[...new FormData(form)].join()'], ['form formdata']),
    action('task', ['tick.click()', 'caption.click()', 'tick.checked'], TICKING),
    action('task', ["(entry.value = '')", "(entry.value = 'set')", 'form.checkValidity()'], ['entry invalid']),
  ],
  gestures: [
    { target: 'submitter', action: 'click', events: SUBMISSION },
    { target: 'tick', action: 'click', events: TICKING },
    { target: 'caption', action: 'click', events: [...TICKING, 'caption click'] },
    { target: 'tick', action: 'press Space', events: TICKING },
    { target: 'entry', action: 'press a', events: eventsOf('entry', 'keydown input') },
    { target: 'entry', action: 'press Enter', events: [...SUBMISSION, 'entry change'] },
  ],
};
