// Custom elements and slots.

import { action, eventsOf } from '../place.mjs';

/** @import { Area } from '../place.mjs' */

const REACTIONS = eventsOf('item', 'constructed connected disconnected changed');
const CLASS = `class Item extends HTMLElement {
    static observedAttributes = ['title'];
    constructor() { super(); saw('item constructed'); }
    connectedCallback() { saw('item connected', this.id + ' ' + this.isConnected); }
    disconnectedCallback() { saw('item disconnected', this.id + ' ' + this.isConnected); }
    attributeChangedCallback(name, before, now) { saw('item changed', this.id + ' ' + now); }
  }
  const define = () => customElements.define('x-item', Item);
  const shelf = document.getElementById('shelf');
  const [first, second] = shelf.children;`;
const SLOTS = `const host = document.getElementById('host');
  host.attachShadow({ mode: 'open' }).innerHTML = '<slot name="named"></slot><slot></slot>';
  const [named, unnamed] = host.shadowRoot.children;
  watch('named', 'slotchange', named);
  watch('unnamed', 'slotchange', unnamed);`;
const SLOT_CHANGES = eventsOf('named unnamed', 'slotchange');

/** @type {Area} */
export const elements = {
  fixtures: (random) => [
    {
      name: '(shelf|first|second|define|Item)',
      markup: '<div id="shelf"><x-item id="first" title="old"></x-item><x-item id="second"></x-item></div>',
      script: `${CLASS}\n${random.chance(0.7) ? 'define();' : ''}`,
    },
    { name: '(host|named|unnamed)', markup: '<div id="host"></div>', script: SLOTS },
  ],
  moves: [
    action('nothing', ['define()', "customElements.whenDefined('x-item').then((kind) => kind === Item)"], REACTIONS),
    action(
      'nothing',
      ['shelf.append(first)', 'shelf.append(second, first)', 'first.append(second)', 'second.remove()'],
      REACTIONS,
    ),
    action(
      'nothing',
      ["(first.title = 'new')", "second.toggleAttribute('title')", "first.removeAttribute('title')"],
      REACTIONS,
    ),
    action(
      'nothing',
      [
        "shelf.append(document.createElement('x-item'))",
        'shelf.append(first.cloneNode(true))',
        "shelf.insertAdjacentHTML('beforeend', '<x-item id=outer title=1><x-item id=inner></x-item></x-item>')",
        'shelf.replaceChildren()',
      ],
      REACTIONS,
    ),
    action(
      'nothing',
      ['host.append(first)', 'host.append(second)', "host.append('text')", 'host.replaceChildren()'],
      SLOT_CHANGES,
    ),
    action(
      'nothing',
      [
        "(first.slot = 'named')",
        "(first.slot = '')",
        'named.remove()',
        'host.shadowRoot.append(named)',
        "unnamed.append('fallback')",
      ],
      SLOT_CHANGES,
    ),
  ],
};
