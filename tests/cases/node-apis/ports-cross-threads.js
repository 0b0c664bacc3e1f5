const { Worker, MessageChannel, isMainThread, parentPort, workerData, receiveMessageOnPort } = require('worker_threads');
if (isMainThread) {
  const { port1, port2 } = new MessageChannel(), bytes = new Uint8Array([1, 2]);
  port1.postMessage('before the transfer');
  const [first, second] = [0, 1].map((role) => new Worker(__filename, { workerData: role }));
  first.postMessage({ port: port2, bytes }, [port2, bytes.buffer]);
  console.log('left here:', bytes.length);
  port1.on('message', (message) => {
    console.log(message.text ?? message);
    if (message.port) second.postMessage(message, [message.port]);
  }).on('close', () => console.log('closed'));
  second.on('message', (text) => (console.log(text), first.terminate(), second.terminate()));
  process.on('exit', () => console.log('done'));
} else if (workerData === 0) {
  parentPort.on('message', ({ port, bytes }) => {
    port.postMessage([receiveMessageOnPort(port).message, bytes]);
    const inner = new MessageChannel();
    port.postMessage({ text: 'a port in a message', port: inner.port2 }, [inner.port2]);
    inner.port1.on('message', (text) => inner.port1.postMessage(`${text} and back`));
  });
} else {
  parentPort.on('message', ({ port }) => port.on('message', (text) => parentPort.postMessage(text)).postMessage('there'));
}
