// The parts of a page that run one after another. Each begins from a different kind of callback.

import { CALLBACKS } from './areas/scheduling.mjs';
import { Block, Code, code } from './code.mjs';
import { Place } from './place.mjs';

/** @import { Draft, Gesture, Move, Wait } from './place.mjs' */

/**
 * Tasks that are queued at once end long before any of these comes. But these race with each other,
 * so a scene has only one of them in its main lane.
 * @type {Wait[]}
 */
const SLOW_WAITS = ['frame', 'frame', 'frame', 'frame', 'idle', 'delay'];

/** @param {Draft} draft */
const startOfScene = (draft) => new Place(draft, new Set(['task', draft.random.pick(SLOW_WAITS)]));

/** @param {Code[]} statements */
const scene = (statements) => code`scene(() => {${new Block(statements, true)}});`;

/** @param {Draft} draft */
export function plainScene(draft) {
  const place = startOfScene(draft);
  const { timer, message, postTask, frame, idle } = CALLBACKS;
  const slowOpening = place.ordered.has('idle') ? idle : frame;
  const openings = place.ordered.has('delay')
    ? [timer, message, postTask]
    : [timer, message, postTask, slowOpening, slowOpening];
  return scene([draft.random.pick(openings).write(place)]);
}

/** A load has nothing to race with if it is all that is under way. @param {Draft} draft @param {Move} opening */
export function loadingScene(draft, opening) {
  const place = startOfScene(draft);
  place.ordered.add('load');
  const earlierTimer = draft.random.several(0, 1, () => code`setTimeout(() => { ${place.log('timer')} });`);
  return scene([...earlierTimer, opening.write(place)]);
}

/**
 * The user acts once the page has set a label, for which the selector waits. A key has no selector, so a
 * move of the pointer waits in its stead. No listener logs a key's release, which races with the frame.
 * @param {Draft} draft
 * @param {Gesture} gesture
 */
export function usersScene(draft, { target, action, events, preparation = '' }) {
  const place = new Place(draft, new Set(['task', 'frame']));
  const label = place.label();
  const [root, isKey] = [`html[data-turn="${label}"]`, action.startsWith('press')];
  const input = isKey ? [`hover ${root}`, action] : [`${action} ${root} #${target}`];
  const lastEvent = isKey ? 'keyup' : { click: 'pointerup', hover: 'pointermove' }[action];
  const listeners = draft.random
    .sample(events, draft.random.between(1, 2))
    .map((event) => code`on('${event}', ${place.after().callback('listener')});`);
  const { parts } = code`scene(() => {
      expose(${target});
      ${isKey ? `${target}.focus();` : ''}
      ${preparation}
    });
    scene(() => {${new Block(listeners, true)}
      awaitUser(${label}, '${lastEvent}');
    });`;
  return new Code(parts, input);
}

/**
 * Scripts that the parser meets. It may yield at any of them, so only microtasks are in a known order.
 * @param {Draft} draft
 */
export function parsedScripts(draft) {
  const place = new Place(draft, new Set(), undefined, 1);
  const callback = (/** @type {string} */ what) => place.after().callback(what);
  const external = (/** @type {string} */ attributes, /** @type {string} */ file) => {
    const label = place.label();
    return code`<script>
      addEventListener('?${label}', ${callback(file)});
      </script>
      <script ${attributes}src="support/${file}?${label}"></script>`;
  };
  const listener = (/** @type {string} */ target, /** @type {string} */ type) => code`<script>
    ${target}.addEventListener('${type}', ${callback(type)}, { once: true });
    </script>`;
  const kinds = [
    () => code`<script>${place.after().body('script')}</script>`,
    () => code`<script type="module">${place.after().body('module')}</script>`,
    () => external('', 'classic.js'),
    () => external('defer ', 'classic.js'),
    () => external('type="module" ', 'module.mjs'),
    () => listener('document', draft.random.pick(['readystatechange', 'DOMContentLoaded'])),
    () => listener('window', draft.random.pick(['load', 'pageshow'])),
  ];
  const scripts = draft.random.several(2, 4, () => draft.random.pick(kinds)());
  // Markup cannot take the code that its scripts hold.
  for (const block of scripts.flatMap((script) => script.blocks)) block.isBound = true;
  return scripts;
}
