// The panes. The page's text only ever becomes text nodes. Any element with `data-step` jumps there.

import { causesOf, inMs, itemOf, run, stateAt } from './model.js';

const MOST_ITEMS_SHOWN = 8;
const MOST_CAUSES_SHOWN = 12;

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

/** @param {string} text */
export const withCode = (text) => text.split('`').map((part, index) => (index % 2 ? make('code', {}, part) : part));

/** @param {Place} place */
const placeName = (place) => (place ? `${run.files[place[0]].name}:${place[1]}` : '');

/** Scrolls the pane alone, and only if it must. @param {HTMLElement | null | undefined} element */
function reveal(element) {
  const pane = element?.parentElement;
  if (!pane) return;
  const [top, left] = [element.offsetTop - pane.scrollTop, element.offsetLeft - pane.scrollLeft];
  if (top < 0 || top + element.offsetHeight > pane.clientHeight)
    pane.scrollTop = element.offsetTop - pane.clientHeight / 2;
  if (left < 0 || left + 60 > pane.clientWidth) pane.scrollLeft = element.offsetLeft;
}

/** @param {RunItem} item @param {RunStep} step @param {{showsKind?: boolean, note?: string}} options */
function itemRow(item, step, { showsKind, note }) {
  const attributes = {
    class: item === itemOf(step) ? 'item current' : 'item',
    title: item.phrase,
    'data-kind': item.kind,
    'data-step': item.scheduled ?? item.started,
  };
  const kind = showsKind ? [make('b', {}, item.kind)] : [];
  const detail = [note, placeName(item.place)].filter(Boolean).join(' · ');
  return make(
    'li',
    {},
    make('button', attributes, ...kind, make('span', {}, ...withCode(item.name)), make('small', {}, detail)),
  );
}

/** @param {RunItem[]} items @param {RunStep} step */
function queueRows(items, step) {
  const note = (/** @type {RunItem} */ it) =>
    it.wait === 'time' && it.due > step.time ? `in ${inMs(it.due - step.time)}` : '';
  const rows = items.slice(0, MOST_ITEMS_SHOWN).map((it) => itemRow(it, step, { note: note(it) }));
  return items.length > rows.length
    ? [...rows, make('li', { class: 'more' }, `and ${items.length - rows.length} more`)]
    : rows;
}

/** @param {number} index */
export function showLoop(index) {
  const [step, state] = [run.steps[index], stateAt(index)];
  byId('lane').textContent = run.lanes.length > 1 ? run.lanes.find((it) => it.id === step.lane).name : '';
  byId('stack').replaceChildren(
    ...state.stack.filter((it) => it.kind !== 'phase').map((it) => itemRow(it, step, { showsKind: true })),
  );
  [...byId('phases').children].forEach((it) =>
    it.classList.toggle('current', state.stack[0]?.name === `${it.textContent} phase`),
  );
  const lists = {
    ticks: state.ticks,
    microtasks: state.microtasks,
    timers: state.timers,
    'frame-callbacks': state.frameCallbacks,
    'idle-callbacks': state.idleCallbacks,
    'in-flight': state.inFlight,
  };
  Object.entries(lists).forEach(([id, items]) => byId(id).replaceChildren(...queueRows(items, step)));
  const sources = [...new Set(state.tasks.map((it) => it.source))];
  byId('tasks').replaceChildren(
    ...sources.flatMap((source) => [
      make('h3', {}, source),
      make(
        'ol',
        {},
        ...queueRows(
          state.tasks.filter((it) => it.source === source),
          step,
        ),
      ),
    ]),
  );
  byId('why').replaceChildren(
    ...causesOf(itemOf(step), MOST_CAUSES_SHOWN).map((it) => itemRow(it, step, { showsKind: true })),
  );
}

let fileShown = -1;

/** @param {RunStep} step */
export function showSource(step) {
  const [pane, place] = [byId('source'), step.place ?? itemOf(step)?.place];
  const file = place?.[0] ?? Math.max(0, fileShown);
  if (file !== fileShown && run.files[file]) {
    fileShown = file;
    byId('file').textContent = run.files[file].name;
    pane.replaceChildren();
    run.files[file].lines.forEach(([line, text]) => pane.append(make('div', { 'data-line': line }, text)));
  }
  pane.dataset.kind = itemOf(step)?.kind ?? '';
  pane.querySelector('.current')?.classList.remove('current');
  const line = /** @type {HTMLElement} */ (place && pane.querySelector(`[data-line="${place[1]}"]`));
  line?.classList.add('current');
  reveal(line);
}

/** Every line is there from the start, so that any can be clicked. */
const consoleLines = [...run.steps.entries()]
  .filter(([, it]) => it.text !== undefined)
  .map(([index, step]) => {
    const attributes = { class: step.level ?? 'remark', 'data-step': index, 'data-kind': itemOf(step)?.kind ?? '' };
    return { index, element: byId('console').appendChild(make('button', attributes, step.text || ' ')) };
  });

/** @param {number} index */
export function showConsole(index) {
  for (const line of consoleLines) {
    line.element.classList.toggle('future', line.index > index);
    line.element.classList.toggle('current', line.index === index);
  }
  reveal(consoleLines.findLast((it) => it.index <= index)?.element);
}

const thumbnails = run.thumbnails.map(({ step, time, url }) => {
  return byId('thumbnails').appendChild(
    make('button', { 'data-step': step }, make('img', { src: url, alt: `The frame at ${inMs(time)}` })),
  );
});

/** @param {number} index */
export function showScreen(index) {
  const latest = run.thumbnails.findLastIndex((it) => it.step <= index);
  const picture = /** @type {HTMLImageElement} */ (byId('picture'));
  byId('screen').hidden = !thumbnails.length;
  byId('screen-time').textContent = latest < 0 ? 'nothing painted yet' : `as at ${inMs(run.thumbnails[latest].time)}`;
  picture.style.opacity = latest < 0 ? '0.2' : '';
  if (thumbnails.length) picture.src = run.thumbnails[Math.max(0, latest)].url;
  thumbnails.forEach((it, position) => it.classList.toggle('current', position === latest));
  reveal(thumbnails[latest]);
}
