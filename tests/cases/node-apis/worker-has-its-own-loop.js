const { Worker, MessageChannel, isMainThread, parentPort, workerData, receiveMessageOnPort } = require('worker_threads');
if (isMainThread) {
  const worker = new Worker(__filename, { workerData: { list: [1] }, argv: ['x'], env: { A: 1 } });
  for (const type of ['online', 'message', 'exit']) worker.on(type, (value) => console.log(type, value));
  worker.on('exit', () => console.log('done'));
  setTimeout(() => console.log('main timer', worker.threadId));
  worker.postMessage('early');
} else {
  const say = (text) => parentPort.postMessage(text);
  parentPort.once('message', say);
  setTimeout(() => say('timer'), 30);
  setImmediate(() => say('immediate'));
  Promise.resolve().then(() => say('promise'));
  process.nextTick(() => say('tick'));
  say([workerData, process.argv.slice(2), process.env.A, require.main === module]);
}
