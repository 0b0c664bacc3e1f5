// Each line has the turn of the loop in which it came. A busy immediate gives I/O time to finish.
const net = require('net');
let [turn, isOver] = [0, false];
const log = (...words) => console.log(turn, ...words);
const watch = (name, socket) => ['connect', 'ready', 'data', 'end', 'finish', 'close', 'error'].forEach((type) => {
  socket.on(type, (value) => log(name, type, value === undefined ? '' : value.code || String(value)));
});
const server = net.createServer((socket) => {
  watch('server', socket);
  socket.once('data', (data) => {
    socket.write(`re: ${data}`, () => log('server wrote'));
    process.nextTick(() => log('tick'));
  });
  const { port } = server.address();
  server.close(() => {
    log('server closed');
    watch('refused', net.connect(port, '127.0.0.1').on('close', () => (isOver = true)));
  });
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  watch('client', client);
  client.write('hello', () => log('client wrote'));
  client.on('data', () => client.end('bye', () => log('client ended')));
});
(function next() {
  if (isOver) return console.log('done');
  setImmediate(() => {
    for (const end = Date.now() + 10; Date.now() < end;);
    turn++;
    next();
  });
})();
