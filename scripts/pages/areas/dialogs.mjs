// Elements that open and close.

import { action, eventsOf, watched } from '../place.mjs';

/** @import { Area } from '../place.mjs' */

const DIALOG = `<dialog id="dialog"><button onfocus="saw('inner focus')" onblur="saw('inner blur')">inner</button></dialog>`;
const OPENING = ['dialog beforetoggle', 'dialog toggle', 'inner focus'];
const CLOSING = [...eventsOf('dialog', 'beforetoggle toggle close'), 'caller focus'];

/** @type {Area} */
export const dialogs = {
  fixtures: () => [
    { ...watched('dialog', DIALOG, 'beforetoggle toggle cancel close'), style: 'dialog { inset: 480px auto auto 0 }' },
    watched('details', '<details id="details"><summary>summary</summary></details>', 'toggle click'),
    watched('caller', '<button id="caller">call</button>', 'focus blur click'),
  ],
  moves: [
    action('frame', ['dialog.show()', 'dialog.showModal()', 'dialog.showModal()'], OPENING),
    action('frame', ['dialog.close()', "dialog.close('value')", 'dialog.requestClose()'], CLOSING),
    action('task', ['caller.focus()', 'caller.focus()', 'document.activeElement', 'dialog.open'], ['caller focus']),
    action('task', ["details.toggleAttribute('open')", 'details.firstChild.click()'], ['details toggle']),
  ],
  gestures: [
    { target: 'caller', action: 'click', events: eventsOf('caller', 'focus click') },
    { target: 'details', action: 'click', events: eventsOf('details', 'click toggle') },
    {
      target: 'caller',
      action: 'press Escape',
      events: ['dialog cancel', ...CLOSING],
      preparation: 'dialog.showModal();',
    },
    { target: 'caller', action: 'press Enter', events: ['caller click'] },
  ],
};
