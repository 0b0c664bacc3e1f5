const { once } = require('events');
const net = require('net');
async function listen(options, onConnection) {
  const server = net.createServer(options, onConnection);
  await once(server.listen(0, '127.0.0.1', 16), 'listening');
  return [server, { host: '127.0.0.1', port: server.address().port }];
}
(async () => {
  // A byte order mark stays, and a character that is cut off at the end is not lost.
  for (const encoding of ['utf8', 'base64']) {
    const [server, address] = await listen({}, (socket) => {
      socket.write(Buffer.from([0xef, 0xbb, 0xbf, 0xc3]));
      socket.once('data', () => socket.end(Buffer.from([0xa9, 0x61, 0xe2])));
    });
    const socket = net.connect(address).setEncoding(encoding);
    let text = '';
    socket.addListener('data', (part) => (text += part)).once('data', () => socket.write('more'));
    await once(socket, 'close');
    console.log(escape(text));
    server.close();
  }

  const stop = new AbortController();
  const [server, address] = await listen({}, (socket) => socket.on('error', () => {}).resume());
  server.maxConnections = 1;
  const first = net.connect({ ...address, timeout: 100, signal: stop.signal, highWaterMark: 2 });
  console.log('has room', first.write('abc'));
  await once(first, 'timeout');
  net.connect(address).on('error', () => {});
  console.log('dropped', (await once(server, 'drop'))[0].localPort === address.port);
  stop.abort();
  console.log((await once(first, 'error'))[0].code);
  console.log((await new Promise((resolve) => first.end(resolve))).code);
  server.close();

  await once(net.createServer().listen({ port: 0, host: '127.0.0.1', signal: AbortSignal.timeout(20) }), 'close');
  console.log('done');
})();
