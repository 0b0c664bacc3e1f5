const { PerformanceObserver, performance } = require('perf_hooks');
setImmediate(() => console.log('first immediate'));
new PerformanceObserver((list) => console.log(list.getEntries().map((it) => it.name))).observe({ entryTypes: ['mark', 'measure'] });
performance.mark('a');
performance.measure('b', 'a');
setImmediate(() => console.log('done'));
process.nextTick(() => console.log('tick'));
