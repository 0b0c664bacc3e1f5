const { Worker, MessageChannel, isMainThread, parentPort, workerData, receiveMessageOnPort } = require('worker_threads');
if (isMainThread) {
  const shared = new Int32Array(new SharedArrayBuffer(8));
  console.log(Atomics.wait(shared, 0, 1), Atomics.wait(shared, 0, 0, 20));
  let left = 2;
  for (const _ of [1, 2]) new Worker(__filename, { workerData: shared }).on('exit', () => --left || console.log(`${shared[1]}\ndone`));
  while (Atomics.load(shared, 1) < 2) Atomics.wait(shared, 1, shared[1] && 1, 50);
  setTimeout(() => console.log('woke', Atomics.store(shared, 0, 1) && Atomics.notify(shared, 0)), 100);
} else {
  Atomics.add(workerData, 1, 1);
  Atomics.notify(workerData, 1);
  if (Atomics.wait(workerData, 0, 0) === 'ok') for (let count = 0; count < 1000; count++) Atomics.add(workerData, 1, 1);
}
