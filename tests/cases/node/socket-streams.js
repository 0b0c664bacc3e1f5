// More than the kernel takes at once, through a pipe and an async iterator.
const { once } = require('events');
const net = require('net');
(async () => {
  const server = net.createServer((socket) => socket.pipe(socket)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const [error] = await once(net.createServer().listen(server.address().port, '127.0.0.1'), 'error');
  console.log(error.code, error.syscall);
  const client = net.connect({ port: server.address().port, host: '127.0.0.1' });
  console.log('has room', client.write(Buffer.alloc(12e6, 7)));
  client.once('drain', () => client.end('é'));
  let length = 0;
  for await (const chunk of client) length += chunk.length;
  console.log(length);
  server.close(() => console.log('done'));
})();
