const { Worker, MessageChannel, isMainThread, parentPort, workerData, receiveMessageOnPort } = require('worker_threads');
if (isMainThread) {
  let ticks = 0;
  const interval = setInterval(() => ticks++, 10);
  new Worker(__filename).on('message', (text) => {
    clearInterval(interval);
    console.log(text, ticks > 5), console.log('done');
  });
} else {
  for (const end = Date.now() + 200; Date.now() < end; );
  parentPort.postMessage('the main thread went on:');
}
