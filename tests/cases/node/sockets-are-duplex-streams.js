// Pausing, reading, corking, half-closing and backpressure. Each step logs one end of a connection.
const net = require('node:net');
const log = console.log;
const EVENTS = ['connect', 'ready', 'pause', 'resume', 'drain', 'end', 'finish', 'close'];
const later = (steps) => setTimeout(steps, 60);
const ignore = () => {};
// Each is the peer's part, the client's part, and the client's options.
const steps = {
  unread: [(peer) => peer.end('abc'), (socket) => later(() => { log(socket.readableLength, socket.readableFlowing); socket.resume(); })],
  empty: [(peer) => peer.end(), ignore],
  pausedOnceConnected: [(peer) => later(() => peer.end()), (socket) => socket.on('connect', () => setImmediate(() => socket.pause()))],
  pausedAtData: [
    (peer) => { peer.write('a'); later(() => peer.end('b')); },
    (socket) => socket.on('data', (data) => { log(`${data}`, socket.pause().isPaused()); later(() => later(() => socket.resume())); }),
  ],
  read: [
    (peer) => peer.end('abcde'),
    (socket) => socket.on('connect', () => later(() => socket.on('readable', () => {
      for (let data; (data = socket.read(2)); ) log(`${data}`);
    }))),
  ],
  unshift: [
    (peer) => { peer.write('head'); later(() => peer.end()); },
    (socket) => socket.setEncoding('utf8').once('data', (data) => {
      socket.pause().unshift(data.slice(2));
      socket.on('data', log).resume();
    }),
  ],
  halfOpen: [
    (peer) => peer.resume().end(),
    (socket) => socket.on('end', () => later(() => { log(socket.readyState); socket.end('x', () => log('ended')); })),
    { allowHalfOpen: true },
  ],
  writeAfterFin: [(peer) => peer.end(), (socket) => socket.on('finish', () => log(socket.write('x', (error) => log(error.code))))],
  writeAfterEnd: [(peer) => peer.resume(), (socket) => socket.on('connect', () => socket.end().write('x', (error) => log(error.code)))],
  endFirst: [(peer) => peer.resume().on('end', () => later(() => peer.end())), (socket) => { socket.end('x', () => log('ended')); log(socket.readyState); }],
  cork: [
    (peer) => peer.resume().on('end', () => later(() => peer.end())),
    (socket) => socket.on('connect', () => {
      socket.cork();
      for (const text of ['ab', 'cd']) log(socket.write(text, () => log('wrote', text)), socket.writableLength);
      process.nextTick(() => { socket.uncork(); log(socket.writableLength, socket.writableNeedDrain); later(() => socket.end()); });
    }),
    { writableHighWaterMark: 3 },
  ],
  backpressure: [
    (peer) => later(() => peer.resume().on('end', () => later(() => peer.end()))),
    (socket) => socket.on('connect', () => {
      log(socket.write(Buffer.alloc(20000), () => log('small')), socket.writableLength);
      log(socket.write(Buffer.alloc(1 << 24), () => log('large')), socket.writableLength);
      socket.write('x', () => log('queued'));
      socket.once('drain', () => socket.end());
    }),
  ],
  destroy: [ignore, (socket) => socket.on('connect', () => {
    socket.cork();
    socket.write('x', (error) => log('write', error.code));
    socket.destroy(Object.assign(new Error('mine'), { code: 'MINE' }));
    process.nextTick(log, 'tick');
    setImmediate(log, 'immediate');
  })],
  destroyWhileSending: [ignore, (socket) => socket.on('connect', () => {
    socket.write(Buffer.alloc(1 << 24), (error) => log('large', error?.code));
    socket.end('x', (error) => log('ended', error?.code));
    setImmediate(() => socket.destroy());
  })],
  destroyWhileConnecting: [ignore, (socket) => { socket.write('x', (error) => log('write', error?.code)); socket.destroy(); }],
  echo: [(peer) => { peer.write('a'); peer.once('data', () => peer.end()); }, (socket) => socket.pipe(socket)],
  destroySoon: [(peer) => peer.resume(), (socket) => socket.on('connect', () => { socket.write('x'); socket.destroySoon(); })],
  iterate: [
    (peer) => { peer.write('a'); later(() => peer.end('b')); },
    async (socket) => {
      for await (const data of socket) { log(`${data}`); await 0; }
      log('after the loop');
    },
  ],
  leaveLoop: [(peer) => peer.write('a'), async (socket) => { for await (const data of socket) break; log(socket.destroyed); }],
};
(async () => {
  for (const [name, [serve, use, options]] of Object.entries(steps)) {
    log('--', name);
    let served;
    const server = net.createServer({ allowHalfOpen: true }, (peer) => serve((served = peer.on('error', ignore))));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const socket = net.connect({ port: server.address().port, host: '127.0.0.1', ...options });
    for (const type of EVENTS) socket.on(type, (...args) => log(type, ...args));
    socket.on('error', (error) => log('error', error.code));
    use(socket);
    await new Promise((resolve) => socket.on('close', () => later(resolve)));
    served?.destroy();
    server.close();
  }
  log('done');
})();
