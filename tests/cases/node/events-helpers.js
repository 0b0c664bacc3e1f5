// The ticks of once(), on() and captureRejections.
const EventEmitter = require('events');
const emitter = new EventEmitter({ captureRejections: true });
emitter.on('newListener', (type) => type === 'work' && console.log('newListener', type));
emitter.on('error', (error) => console.log('error', error.message));
emitter.on('work', async () => { throw new Error('captured'); });
const other = new EventEmitter();
EventEmitter.once(other, 'go').then((args) => console.log('once', args));
(async () => {
  try {
    for await (const args of EventEmitter.on(other, 'go')) console.log('on', args);
  } catch (error) {
    console.log('on threw', error.message, other.listenerCount('go'));
  }
})();
emitter.emit('work');
other.emit('go', 1, 2);
other.emit('go', 3);
other.emit('error', new Error('stop'));
(async () => { for (let tick = 1; tick < 7; tick++) console.log('microtask', await tick); })();
function Old() { EventEmitter.call(this); }
require('util').inherits(Old, EventEmitter);
const old = new Old().once('a', () => {}).on('b', () => {});
console.log(old.eventNames(), old.removeAllListeners('a').eventNames(), old instanceof EventEmitter);
process.on('warning', ({ name }) => console.log(name));
for (let count = 0; count < 11; count++) old.on('c', () => {});
setImmediate(() => console.log('done'));
