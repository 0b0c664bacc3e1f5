// A handled exception puts the queues off until the next callback has run.
process.on('uncaughtException', ({ message }) => console.log('caught', message));
function work(name) {
  process.nextTick(() => console.log('tick of', name));
  queueMicrotask(() => console.log('microtask of', name));
  console.log(name);
  if (name.endsWith('!')) throw new Error(name);
}
setTimeout(() => {
  ['timer 1!', 'timer 2', 'timer 3!'].forEach((name) => setTimeout(work, 20, name));
  setTimeout(() => ['immediate 1!', 'immediate 2', 'immediate 3!'].forEach((name) => setImmediate(work, name)), 60);
  setTimeout(() => {
    ['tick 1!', 'tick 2'].forEach((name) => process.nextTick(work, name));
    setImmediate(() => console.log('immediate after ticks'));
  }, 100);
  setTimeout(() => ['microtask 1!', 'microtask 2'].forEach((name) => queueMicrotask(() => work(name))), 140);
  setTimeout(() => require('fs').stat(__filename, () => {
    setImmediate(() => console.log('immediate after stat'));
    work('stat!');
  }), 180);
  setTimeout(() => console.log('done'), 220);
}, 20);
setImmediate(() => console.log('first immediate'));
work('main!');
