const diagnostics = require('diagnostics_channel'), { AsyncLocalStorage } = require('async_hooks');
const [tracing, storage] = [diagnostics.tracingChannel('work'), new AsyncLocalStorage()];
console.log(tracing.hasSubscribers, tracing.traceSync(() => 1));
tracing.start.bindStore(storage, ({ id }) => id);
for (const stage of ['start', 'end', 'asyncStart', 'asyncEnd', 'error']) {
  diagnostics.subscribe(`tracing:work:${stage}`, (context, name) => console.log(name, context, storage.getStore()));
}
tracing.traceSync((it) => it * 2, { id: 1 }, null, 2);
tracing.tracePromise(() => Promise.reject('no'), { id: 2 }).catch((error) => console.log('caught', error));
tracing.tracePromise(async () => 'yes', { id: 3 }).then(console.log);
setImmediate(() => console.log('done'));
