// The run, and what it looked like at a step. The page's text only ever becomes text nodes.

/** @type {Run} */
const NO_RUN = {
  lanes: [{ id: 0, name: 'play' }],
  files: [],
  items: [],
  steps: [{ type: 'end', time: 0, lane: 0 }],
  stepsLeftOut: 0,
  callsLeftOut: 0,
  longTasks: [],
  thumbnails: [],
  thumbnailsAreSampled: false,
};

export const run = { ...NO_RUN };

/** @param {Run | undefined} data */
export const setRun = (data) => Object.assign(run, data ?? NO_RUN);

/** @param {Document} page @returns {any} */
export const readData = (page) => JSON.parse(page.getElementById('data').textContent);

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

/** Scrolls the pane alone, and only if it must. @param {HTMLElement | null | undefined} element */
export function reveal(element) {
  const pane = element?.parentElement;
  if (!pane) return;
  const [top, left] = [element.offsetTop - pane.scrollTop, element.offsetLeft - pane.scrollLeft];
  if (top < 0 || top + element.offsetHeight > pane.clientHeight)
    pane.scrollTop = element.offsetTop - pane.clientHeight / 2;
  if (left < 0 || left + 60 > pane.clientWidth) pane.scrollLeft = element.offsetLeft;
}

/** @param {number} time */
export const inMs = (time) => `${time.toFixed(time < 100 ? 2 : 0)} ms`;

/** @param {Place} place */
export const placeName = (place) => (place ? `${run.files[place[0]].name}:${place[1]}` : '');

/** @param {RunStep} step @returns {RunItem | undefined} */
export const itemOf = (step) => run.items[step.item ?? -1];

/** @param {RunItem} item */
export const takesATurn = (item) => ['task', 'frame', 'idle callback'].includes(item.kind);

/** @param {RunStep} step */
export const isCall = (step) => ['called', 'resumed', 'returned'].includes(step.type);

/** What is running, and what is waiting for what, in one lane. @param {number} index */
export function stateAt(index) {
  const hasCome = (/** @type {number | undefined} */ step) => step !== undefined && step <= index;
  const { lane } = run.steps[index];
  const live = run.items.filter(
    (it) => it.lane === lane && !it.isUnseen && hasCome(it.scheduled ?? it.started) && !hasCome(it.ended),
  );
  const started = live.filter((it) => hasCome(it.started)).sort((a, b) => a.started - b.started);
  const waiting = live.filter((it) => !hasCome(it.started));
  const waitOf = (/** @type {RunItem} */ item) => (hasCome(item.queued) ? 'turn' : item.wait);
  const waitingFor = (/** @type {string} */ wait) => waiting.filter((it) => waitOf(it) === wait);
  const queued = waitingFor('turn').sort((a, b) => (a.queued ?? a.scheduled) - (b.queued ?? b.scheduled));
  const underWay = run.items.filter(
    (it) => it.wait === 'io' && hasCome(it.scheduled) && ![it.queued, it.started, it.ended].some(hasCome),
  );
  const lacksThread = (/** @type {RunItem} */ item) => hasCome(item.threadWanted) && !hasCome(item.threadGot);
  return {
    stack: started.filter((it) => it.kind !== 'function'),
    calls: started.filter((it) => it.kind === 'function' || it.kind === 'script').toReversed(),
    microtasks: queued.filter((it) => it.kind === 'microtask'),
    ticks: queued.filter((it) => it.kind === 'tick'),
    tasks: queued.filter(takesATurn),
    timers: waitingFor('time').sort((a, b) => a.due - b.due),
    frameCallbacks: waitingFor('frame'),
    idleCallbacks: waitingFor('idle'),
    inFlight: underWay.filter((it) => !lacksThread(it)),
    poolQueue: underWay.filter(lacksThread),
  };
}

/** An item, then what caused it, and so on. @param {RunItem | undefined} item @param {number} most */
export function causesOf(item, most) {
  const chain = [];
  for (; item && chain.length < most; item = run.items[item.cause ?? -1]) chain.push(item);
  return chain.filter((it) => !it.isUnseen && it.kind !== 'function');
}
