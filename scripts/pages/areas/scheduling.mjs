// The ways to run code later that every page uses. None of them touches a fixture.

import { Block, code } from '../code.mjs';

/** @import { Area, Move, Place, Wait } from '../place.mjs' */

const PRIORITIES = ['user-blocking', 'user-visible', 'background'];
/** Far enough apart for the tasks of one timer to end before the next. */
const DELAYS = [10, 20, 30];

/** @type {{ wait?: Wait, operand: string }[]} */
const AWAITED = [
  { operand: 'null' },
  { operand: 'Promise.resolve()' },
  { operand: '{ then: (resolve) => resolve() }' },
  { operand: '(async () => Promise.resolve())()' },
  { operand: 'Promise.all([1, Promise.resolve()])' },
  { operand: 'Promise.any([Promise.reject(), 1])' },
  { operand: 'Promise.resolve().finally(() => {})' },
  { operand: '(async function* () { yield 1; })().next()' },
  { wait: 'task', operand: 'scheduler.yield()' },
  { wait: 'task', operand: 'scheduler.yield()' },
  { wait: 'task', operand: 'new Promise((resolve) => setTimeout(resolve))' },
  { wait: 'task', operand: "scheduler.postTask(() => {}, { priority: 'background' })" },
  { wait: 'frame', operand: 'new Promise(requestAnimationFrame)' },
];

/** @param {Place} place */
function asyncFunction(place) {
  let here = place;
  const steps = place.random.several(1, 3, () => {
    const { wait, operand } = place.random.pick(AWAITED);
    here = here.after(wait);
    return code`await ${operand};${here.body('after await')}`;
  });
  return code`(async () => {${new Block(steps, true)}})();`;
}

/** Shows how many microtasks other things take. @param {Place} place */
function ticks(place) {
  const links = place.random.several(2, 5, () => code`.then(() => { ${place.log('tick')} })`);
  return code`Promise.resolve()${new Block(links, true)};`;
}

/** @param {Place} place */
function postTask(place) {
  const [priority, inner] = [place.random.pick(PRIORITIES), place.after('task')];
  const task = code`scheduler.postTask(${inner.callback(priority)}, { priority: '${priority}' })`;
  return place.random.chance(0.3) ? code`${task}.then(${inner.after().callback('task settled')});` : code`${task};`;
}

/** @param {Place} place */
function windowMessage(place) {
  const label = place.label();
  return code`addEventListener('message', ({ data }) => {
    if (data === ${label}) {${place.after('task').body('window message')}}
  });
  postMessage(${label});`;
}

/** @param {Place} place */
function portMessages(place) {
  const inner = place.after('task');
  const sends = place.random.several(1, 3, () => code`send(${inner.callback('port message')});`);
  return code`{
    const [{ port1, port2 }, callbacks] = [new MessageChannel(), []];
    const send = (callback) => port2.postMessage(callbacks.push(callback) - 1);
    port1.onmessage = ({ data }) => callbacks[data]();${new Block(sends, true)}
  }`;
}

/** Delays are in a known order only if they are counted from one task. @param {Place} place */
function delays(place) {
  const inner = place.after('delay');
  const timers = place.random.several(1, 3, () => {
    const [delay, callback] = [place.random.pick(DELAYS), code`awaited(${inner.callback('delay')})`];
    return place.random.pick([
      code`AbortSignal.timeout(${delay}).onabort = ${callback};`,
      code`setTimeout(${callback}, ${delay});`,
      code`scheduler.postTask(${callback}, { delay: ${delay} });`,
      code`{
        const callback = ${callback};
        const interval = setInterval(() => callback(clearInterval(interval)), ${delay});
      }`,
    ]);
  });
  return code`{${new Block(timers)}}`;
}

/** @param {Place} place */
function dispatch(place) {
  const listen = () => code`target.addEventListener('ping', ${place.after().callback('listener')});`;
  return code`{
    const target = new EventTarget();${new Block(place.random.several(1, 2, listen), true)}
    target.dispatchEvent(new Event('ping'));
  }`;
}

/** @param {Place} place */
function uncaughtError(place) {
  const isInTimer = place.random.chance(0.5);
  const inner = place.after(isInTimer ? 'task' : undefined).after();
  const thrown = code`{ error() { ${inner.log('error')} } }`;
  if (!isInTimer && place.random.chance(0.3)) return code`reportError(${thrown});`;
  return code`${isInTimer ? 'setTimeout' : 'queueMicrotask'}(() => {${inner.body('about to throw')}
    throw ${thrown};
  });`;
}

/** @param {Place} place */
function rejection(place) {
  const inner = place.after('task');
  const handle = 'promise.catch(() => {})';
  const handlings = ['', `setTimeout(() => ${handle});`, `setTimeout(() => setTimeout(() => ${handle}));`];
  return code`{
    const promise = Promise.reject({
      unhandledrejection: ${inner.callback('unhandledrejection')},
      rejectionhandled() { ${inner.log('rejectionhandled')} },
    });
    ${place.random.pick(inner.lane === place.lane ? [...handlings, `queueMicrotask(() => ${handle});`] : [''])}
  }`;
}

/** @param {Place} place */
function cancelled(place) {
  const [request, cancel] = place.random.pick([
    ['setTimeout', 'clearTimeout'],
    ['requestIdleCallback', 'cancelIdleCallback'],
  ]);
  return code`{
    const handle = ${request}(() => { ${place.log('cancelled')} });
    queueMicrotask(() => ${cancel}(handle));
  }`;
}

/** @type {Record<string, Move>} */
export const CALLBACKS = {
  microtask: { write: (place) => code`queueMicrotask(${place.after().callback('microtask')});` },
  promise: { write: (place) => code`Promise.resolve().then(${place.after().callback('then')});` },
  timer: { write: (place) => code`setTimeout(${place.after('task').callback('timer')});` },
  frame: { write: (place) => code`requestAnimationFrame(${place.after('frame').callback('frame')});` },
  idle: { write: (place) => code`requestIdleCallback(awaited(${place.after('idle').callback('idle')}));` },
  continuation: { write: (place) => code`scheduler.yield().then(${place.after('task').callback('yield')});` },
  postTask: { write: postTask },
  message: { write: windowMessage },
};

const OTHERS = [asyncFunction, ticks, portMessages, delays, dispatch, uncaughtError, rejection, cancelled];

/** @type {Area} */
export const scheduling = {
  moves: [
    ...Object.values(CALLBACKS),
    CALLBACKS.timer,
    CALLBACKS.frame,
    CALLBACKS.microtask,
    ...[...OTHERS, asyncFunction, ticks].map((write) => ({ write })),
  ],
};
