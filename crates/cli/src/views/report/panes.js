// The panes for the loop, the console and the screen. Any element with `data-step` jumps there.

import { byId, causesOf, inMs, itemOf, make, placeName, reveal, run, stateAt, takesATurn } from './model.js';
import { titleOf, withCode } from './narration.js';
import { say, translate } from './words.js';

const MOST_ITEMS_SHOWN = 8;
const MOST_CAUSES_SHOWN = 12;

/** What belongs in each pane that a run may have no use for. @type {Record<string, (item: RunItem) => boolean>} */
const USES = {
  ticks: (it) => it.kind === 'tick',
  microtasks: (it) => it.kind === 'microtask',
  tasks: (it) => takesATurn(it) && (it.wait === 'turn' || it.queued !== undefined),
  timers: (it) => it.wait === 'time',
  'frame-callbacks': (it) => it.wait === 'frame',
  'idle-callbacks': (it) => it.wait === 'idle',
  'in-flight': (it) => it.wait === 'io',
  'pool-queue': (it) => it.threadWanted !== undefined,
};
/** Before anything has run, these show what there is to see. */
const USUAL_PANES = ['microtasks', 'tasks', 'timers'];

/** @type {{index: number, element: HTMLElement}[]} */
let consoleLines = [];
/** @type {HTMLElement[]} */
let thumbnails = [];

/** @param {[number, RunStep]} entry */
function consoleLine([index, step]) {
  const attributes = { class: step.level ?? 'remark', 'data-step': index, 'data-kind': itemOf(step)?.kind ?? '' };
  return { index, element: make('button', attributes, (step.level ? step.text : translate(step.text)) || ' ') };
}

/** Called for each new run. A pane that would stay empty gives its room to the source. */
export function preparePanes() {
  const hasRun = run.items.length > 0;
  for (const [id, belongs] of Object.entries(USES)) {
    const isUsed = hasRun ? run.items.some((it) => !it.isUnseen && belongs(it)) : USUAL_PANES.includes(id);
    byId(id).parentElement.hidden = !isUsed;
  }
  byId('queues').hidden = !byId('queues').querySelector('section:not([hidden])');
  byId('phases').hidden = !run.items.some((it) => it.kind === 'phase');

  consoleLines = [...run.steps.entries()].filter(([, it]) => it.text !== undefined).map(consoleLine);
  byId('console').replaceChildren(...consoleLines.map((it) => it.element));
  byId('console').parentElement.hidden = hasRun && !consoleLines.length;
  thumbnails = run.thumbnails.map(({ step, time, url }) =>
    make('button', { 'data-step': step }, make('img', { src: url, alt: say('frameAt', inMs(time)) })),
  );
  byId('thumbnails').replaceChildren(...thumbnails);
  byId('screen').hidden = !thumbnails.length;
  byId('results').hidden = byId('screen').hidden && byId('console').parentElement.hidden;
}

/** @param {RunItem} item @param {RunStep} step @param {{showsKind?: boolean, note?: string, title?: string}} options */
function itemRow(item, step, { showsKind, note, title = titleOf(item) }) {
  const attributes = {
    class: item === itemOf(step) ? 'item current' : 'item',
    title: `${title.replaceAll('`', '')} ${placeName(item.place)}`,
    'data-kind': item.kind,
    'data-step': item.scheduled ?? item.started,
  };
  const kind = showsKind ? [make('b', {}, translate(item.kind))] : [];
  const place = item.place && run.files.length === 1 ? `:${item.place[1]}` : placeName(item.place);
  const detail = make('small', {}, [note, place].filter(Boolean).join(' · '));
  return make('li', {}, make('button', attributes, ...kind, make('span', {}, ...withCode(title)), detail));
}

/** @param {RunItem[]} items @param {RunStep} step */
function queueRows(items, step) {
  const options = (/** @type {RunItem} */ it) => ({
    note: it.wait === 'time' && it.due > step.time ? say('dueIn', inMs(it.due - step.time)) : '',
    title: it.kind === 'script' ? say('topLevel') : undefined,
  });
  const rows = items.slice(0, MOST_ITEMS_SHOWN).map((it) => itemRow(it, step, options(it)));
  const rest = items.length - rows.length;
  return rest ? [...rows, make('li', { class: 'more' }, say('more', rest))] : rows;
}

/** @param {number} index */
export function showLoop(index) {
  const [step, state] = [run.steps[index], stateAt(index)];
  const withKinds = (/** @type {RunItem[]} */ items) => items.map((it) => itemRow(it, step, { showsKind: true }));
  byId('lane').textContent = run.lanes.length > 1 ? run.lanes.find((it) => it.id === step.lane).name : '';
  byId('stack').replaceChildren(...withKinds(state.stack.filter((it) => it.kind !== 'phase')));
  byId('why').replaceChildren(...withKinds(causesOf(itemOf(step), MOST_CAUSES_SHOWN)));
  for (const phase of byId('phases').children) {
    phase.classList.toggle('current', state.stack[0]?.name === `${phase.textContent} phase`);
  }
  const lists = {
    calls: state.calls,
    ticks: state.ticks,
    microtasks: state.microtasks,
    timers: state.timers,
    'frame-callbacks': state.frameCallbacks,
    'idle-callbacks': state.idleCallbacks,
    'in-flight': state.inFlight,
    'pool-queue': state.poolQueue,
  };
  Object.entries(lists).forEach(([id, items]) => byId(id).replaceChildren(...queueRows(items, step)));
  const queues = [...Map.groupBy(state.tasks, (it) => it.source)];
  byId('tasks').replaceChildren(
    ...queues.flatMap(([source, tasks]) => [
      make('h3', {}, translate(source)),
      make('ol', {}, ...queueRows(tasks, step)),
    ]),
  );
}

/** @param {number} index */
export function showConsole(index) {
  for (const line of consoleLines) {
    line.element.classList.toggle('future', line.index > index);
    line.element.classList.toggle('current', line.index === index);
  }
  reveal(consoleLines.findLast((it) => it.index <= index)?.element);
}

/** @param {number} index */
export function showScreen(index) {
  const latest = run.thumbnails.findLastIndex((it) => it.step <= index);
  const [picture, thumbnail] = [/** @type {HTMLImageElement} */ (byId('picture')), run.thumbnails[latest]];
  byId('screen-time').textContent = thumbnail ? say('frameAt', inMs(thumbnail.time)) : say('unpainted');
  picture.hidden = !thumbnail;
  if (thumbnail) picture.src = thumbnail.url;
  for (const [position, element] of thumbnails.entries()) {
    element.classList.toggle('current', position === latest);
    element.classList.toggle('future', position > latest);
  }
  reveal(thumbnails[latest]);
}
