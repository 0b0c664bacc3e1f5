// Node 10 runs all the timers of one delay, or all the immediates, before any tick or promise.
function work(name) {
  console.log(name);
  Promise.resolve().then(() => console.log('promise of', name));
  process.nextTick(() => console.log('tick of', name));
}
setTimeout(work, 20, 'timer 1');
setTimeout(work, 20, 'timer 2');
setTimeout(work, 25, 'timer of another delay');
setTimeout(() => {
  setImmediate(work, 'immediate 1');
  setImmediate(work, 'immediate 2');
  setImmediate(() => setImmediate(() => console.log('done')));
}, 30);
for (const end = Date.now() + 40; Date.now() < end;);
