const { Worker, MessageChannel, isMainThread, parentPort, workerData, receiveMessageOnPort } = require('worker_threads');
// A worker's lines wait for the main thread's loop.
if (isMainThread) {
  new Worker(__filename).on('exit', () => {
    const quiet = new Worker(__filename, { stdout: true });
    quiet.stdout.toArray().then((all) => (console.log(JSON.stringify(`${Buffer.concat(all)}`)), console.log('done')));
  });
  for (const end = Date.now() + 200; Date.now() < end; );
  console.log('main is first, though it is later');
} else {
  console.log('one', { a: 1 });
  console.log('two');
  process.stdout.write('three\n');
}
