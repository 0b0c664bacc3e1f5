// Entries of the session history that stay within the page.

import { Block, code } from '../code.mjs';
import { action } from '../place.mjs';

/** @import { Area, Place } from '../place.mjs' */

const EVENTS = ['history popstate', 'history hashchange'];
const NEW_ENTRIES = ["history.pushState('pushed', '')", "history.pushState(null, '', '#pushed')"];

/** It goes back only over entries that it has just made, and so never leaves the page. @param {Place} place */
function traversal(place) {
  const entries = place.random.several(1, 2, () => `${place.random.pick(NEW_ENTRIES)};`);
  const inner = place.after('load');
  return code`${entries.join('\n')}${new Block(inner.listeners(['history hashchange']))}
    on('history popstate', awaited(${inner.callback('traversed')}));
    history.go(${-place.random.between(1, entries.length)});`;
}

/** @type {Area} */
export const history = {
  fixtures: () => [{ name: '(history|location)', script: "watch('history', 'popstate hashchange', window);" }],
  openings: [{ write: traversal }],
  moves: [
    action('task', ["(location.hash = 'one')", "(location.hash = 'two')", "location.replace('#one')"], EVENTS),
    action('task', ["location.assign('#two')", "(location.href = '#one')"], EVENTS),
    action('task', [...NEW_ENTRIES, "history.replaceState('replaced', '', '#one')"]),
    action('task', ['history.state', 'location.hash']),
  ],
};
