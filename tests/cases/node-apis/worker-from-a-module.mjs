import { Worker, isMainThread, parentPort, setEnvironmentData, getEnvironmentData } from 'node:worker_threads';
import { once } from 'node:events';
import { createServer } from 'node:http';
if (isMainThread) {
  setEnvironmentData('base', 40);
  const worker = new Worker(new URL(import.meta.url));
  const server = createServer(async (request, response) => {
    worker.postMessage(2);
    response.end(`${await once(worker, 'message')}`);
  });
  await once(server.listen(0), 'listening');
  console.log(await (await fetch(`http://localhost:${server.address().port}`)).text(), await worker.terminate());
  server.close(() => console.log('done'));
} else {
  parentPort.on('message', (number) => parentPort.postMessage(number + getEnvironmentData('base')));
}
