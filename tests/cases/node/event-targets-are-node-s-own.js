// Node's EventTarget has one live list of listeners, no capturing phase, and raises errors in a tick.
const { getEventListeners, addAbortListener, once, on } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const log = console.log;
process.on('uncaughtException', (error, origin) => log(origin, error.message));
process.on('unhandledRejection', (error) => log('unhandled', error.message));
const fire = (...listeners) => {
  const target = new EventTarget();
  for (const each of listeners) target.addEventListener('x', ...[each].flat());
  const event = new Event('x', { cancelable: true });
  log('returned', target.dispatchEvent(event), event.target === target, event.currentTarget, event.eventPhase);
};
const steps = [
  () => fire(() => log('plain'), [() => log('capture'), true], (event) => event.stopPropagation(), () => log('last')),
  () => fire(...[1, 2].map(() => (event) => log(event.eventPhase, !!event.currentTarget, event.composedPath().length))),
  () => fire(({ target }) => target.addEventListener('x', () => log('added by the last'))),
  () => fire(({ target }) => target.addEventListener('x', () => log('added by the first')), () => log('second')),
  () => fire({}, { handleEvent: () => log('object') }, [(event) => event.preventDefault(), { passive: true }]),
  () => {
    fire(async () => { throw new Error('async'); }, () => { throw new Error('sync'); });
    process.nextTick(log, 'tick');
    queueMicrotask(() => log('microtask'));
  },
  () => {
    const controller = new AbortController();
    controller.signal.onabort = () => { throw new Error('onabort'); };
    controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
    controller.signal.addEventListener('abort', () => log('stopped'));
    const { signal } = controller;
    addAbortListener(signal, () => log('not stopped'));
    addAbortListener(signal, () => log('disposed'))[Symbol.dispose]();
    sleep(1000, 0, { signal }).catch((error) => log('sleep', error.name));
    once(new EventTarget(), 'x', { signal }).catch((error) => log('once', error.name));
    on(new EventTarget(), 'x', { signal }).next().catch((error) => log('on', error.name));
    log(getEventListeners(signal, 'abort').length);
    controller.abort();
    log(getEventListeners(signal, 'abort').length, signal.reason.message);
    addAbortListener(signal, () => log('late'));
    log('aborted');
  },
  () => {
    for (const delay of [-1, 1.5, '1']) try { AbortSignal.timeout(delay); } catch (error) { log(error.code); }
    setTimeout(log, 1, 'before');
    const signal = AbortSignal.timeout(0);
    signal.onabort = () => log(signal.reason.name, signal.reason.message);
    setTimeout(log, 1, 'after');
  },
];
(async () => {
  for (const step of steps) {
    await new Promise((resolve) => setImmediate(() => { step(); setTimeout(resolve, 20); }));
  }
  log('done');
})();
