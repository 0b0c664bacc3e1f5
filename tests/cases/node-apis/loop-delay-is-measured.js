const { monitorEventLoopDelay, performance, createHistogram } = require('perf_hooks');
const delay = monitorEventLoopDelay({ resolution: 10 });
console.log(delay.enable(), delay.enable(), delay.count, delay.min, delay.max, delay.mean, performance.eventLoopUtilization());
setTimeout(() => {
  const before = performance.eventLoopUtilization();
  for (const end = Date.now() + 200; Date.now() < end; );
  console.log('busy', performance.eventLoopUtilization(before).utilization);
  const after = performance.eventLoopUtilization();
  setTimeout(() => {
    console.log(delay.disable(), delay.max >= 195e6, delay.min < 15e6, delay.percentile(50) < 50e6);
    console.log('idle', performance.eventLoopUtilization(after).utilization < 0.5), console.log('done');
  }, 200);
}, 100);
const counts = createHistogram();
for (const value of [1, 5, 5, 9, 3000, 123456]) counts.record(value);
console.log(counts.min, counts.max, counts.mean, counts.stddev.toFixed(3), counts.percentile(50), counts.percentile(80), `${[...counts.percentiles]}`);
