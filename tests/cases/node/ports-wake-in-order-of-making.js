// Ports are woken in the order of their making, and each is drained before the next.
const { receiveMessageOnPort } = require('node:worker_threads');
const log = console.log;
const turns = (count, n = 1) => setImmediate(() => { log('turn', n); if (n < count) turns(count, n + 1); });
const channel = () => {
  const made = new MessageChannel();
  open.push(made.port1);
  return [made.port1, made.port2];
};
const open = [];
process.on('uncaughtException', (error) => log('uncaught', error.message));
const steps = {
  order() {
    const [[a, toA], [b, toB]] = [channel(), channel()];
    for (const port of [b, a]) port.onmessage = ({ data }) => { log(data); process.nextTick(log, 'tick'); };
    toB.postMessage('b1'); toA.postMessage('a1'); toB.postMessage('b2'); toA.postMessage('a2');
  },
  rally() {
    const ports = channel();
    for (const port of ports) port.on('message', (n) => { log('hit', n); if (n < 5) port.postMessage(n + 1); });
    ports[0].postMessage(1);
  },
  fromMicrotask() {
    const [port, other] = channel();
    port.on('message', async (n) => { log(n); await 0; if (n < 3) other.postMessage(n + 1); });
    other.postMessage(1);
  },
  limit() {
    const [port, other] = channel();
    let count = 0;
    port.on('message', () => ++count < 1500 && other.postMessage(0));
    other.postMessage(0);
    setImmediate(() => log('count', count));
  },
  closeWhileDraining() {
    const [port, other] = channel();
    port.on('message', (n) => { log(n); port.close(); }).on('close', () => log('own close'));
    other.on('close', () => log('other close'));
    [1, 2, 3].forEach((n) => other.postMessage(n));
  },
  closeSender() {
    const [port, other] = channel();
    port.on('message', log).on('close', () => log('receiver close'));
    other.postMessage('last');
    other.close(() => log('sender close'));
    other.postMessage('too late');
  },
  closeReceiver() {
    const [port, other] = channel();
    port.on('message', log);
    other.postMessage('never');
    port.close();
  },
  once() {
    const [port, other] = channel();
    port.once('message', (n) => { log('once', n); setImmediate(() => port.on('message', (m) => log('on', m))); });
    [1, 2, 3].forEach((n) => other.postMessage(n));
  },
  throws() {
    const [port, other] = channel();
    port.on('message', (n) => { throw new Error(n); }).addEventListener('message', ({ data }) => log('event', data));
    [1, 2].forEach((n) => other.postMessage(n));
  },
  emitter() {
    const [port, other] = channel();
    other.postMessage('taken');
    log(receiveMessageOnPort(port), receiveMessageOnPort(port));
    port.on('x', log).addListener('y', log).addEventListener('x', (event) => log(event.type, event.detail));
    log(port.emit('x', 1), port.emit('z'), port.listenerCount('x'));
    log(port.off('x', log).listenerCount('x'), port.removeAllListeners().listenerCount('y'));
  },
};
(async () => {
  for (const [name, step] of Object.entries(steps)) {
    await new Promise((resolve) => setImmediate(() => {
      log('--', name);
      step();
      turns(3);
      let left = 5;
      (function wait() { left-- ? setImmediate(wait) : resolve(); })();
    }));
  }
  open.forEach((port) => port.close());
  setTimeout(() => {
    const [port, other] = channel();
    port.on('message', log).unref();
    other.postMessage('an unreferenced port holds nothing');
  }, 50);
})();
process.on('exit', () => log('done'));
