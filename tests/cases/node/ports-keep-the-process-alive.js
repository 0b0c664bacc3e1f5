const { port1, port2 } = new MessageChannel();
console.log(port2.hasRef());
port2.addEventListener('message', ({ data, ports }) => {
  console.log('message', data);
  for (const port of ports) port.onmessage = (event) => console.log('by the port that was sent', event.data);
});
console.log(port2.hasRef());
port2.addEventListener('close', () => {
  console.log('closed by the other end', port2.hasRef());
  inner.port1.postMessage(3);
  inner.port1.close();
});
const inner = new MessageChannel();
// Only the port makes the process wait for this.
setTimeout(() => {
  port1.postMessage(1);
  port1.postMessage(2, [inner.port2]);
  port1.close();
}, 50).unref();

const idle = new MessageChannel().port1;
idle.onmessage = () => {};
idle.unref();
process.on('exit', () => console.log('done'));
