const { AsyncLocalStorage, AsyncResource } = require('async_hooks'), EventEmitter = require('events');
const [storage, other] = [new AsyncLocalStorage(), new AsyncLocalStorage()];
const say = (text) => console.log(text, storage.getStore(), other.getStore());
const emitter = new EventEmitter();
const [resource, snapshot] = storage.run('outer', () => other.run('other', () => {
  emitter.on('a', () => say('plain listener')).on('a', AsyncResource.bind(() => say('bound listener')));
  storage.exit(() => queueMicrotask(() => say('exited')));
  require('fs').stat('.', () => setTimeout(() => say('after a file'), 20));
  Promise.resolve({ then: (resolve) => resolve(say('thenable')) });
  return [new AsyncResource('Mine'), AsyncLocalStorage.snapshot()];
}));
storage.run('emitting', () => emitter.emit('a'));
resource.runInAsyncScope(say, null, 'resource');
snapshot(say, 'snapshot');
try { storage.run('lost', () => { throw 1; }); } catch { say('after a throw'); }
for (const later of [process.nextTick, queueMicrotask, (it) => Promise.resolve().then(it), setImmediate]) {
  later(() => (storage.enterWith('entered'), later(() => say('inherits'))));
  later(() => say('does not leak'));
}
storage.run('off', () => setTimeout(() => (storage.disable(), say('disabled'), console.log('done')), 100));
