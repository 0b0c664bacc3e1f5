const { Worker, MessageChannel, isMainThread, parentPort, workerData, receiveMessageOnPort } = require('worker_threads');
const run = (code, steps) => new Promise((resolve) => {
  const worker = new Worker(code, { eval: !code.startsWith('./') });
  worker.on('error', (error) => console.log('error', error.name, error.code, error.message?.split('\n')[0].slice(0, 18) ?? error));
  worker.on('exit', (status) => setImmediate(resolve, console.log('exit', status)));
  steps?.(worker);
});
(async () => {
  await run('process.exitCode = 3');
  await run('setTimeout(() => process.exit(4)); setTimeout(() => console.log("never"), 500)');
  await run('throw Object.assign(new RangeError("thrown"), { code: "OWN" })');
  await run('Promise.reject(new (class Mine extends Error { name = "Mine" })("rejected"))');
  await run('process.on("uncaughtException", () => {}); throw 1');
  await run('./absent.js');
  await run('for (;;);', (worker) => worker.on('online', async () => console.log('terminated', await worker.terminate())));
  await run('setInterval(() => {}, 10)', (worker) => setTimeout(() => worker.terminate(), 150));
  try { new Worker('bare.js'); } catch (error) { console.log(error.code); }
  try { new Worker(__filename, { workerData() {} }); } catch (error) { console.log(error.name); }
  new Worker('setInterval(() => {}, 10)', { eval: true }).unref();
  console.log('done');
})();
