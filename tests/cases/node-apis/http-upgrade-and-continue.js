const { http, net, told, later } = require('./support/http.js');
const server = http.createServer().on('upgrade', (request, socket, head) => {
  console.log('upgrade', request.headers.upgrade, head.length);
  socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n');
  socket.pipe(socket);
}).on('checkContinue', (request, response) => (response.writeContinue(), request.pipe(response))).listen(0, () => {
  const { port } = server.address();
  http.get({ port, headers: { Connection: 'Upgrade', Upgrade: 'echo' } }).on('upgrade', (response, socket) => {
    told('socket', socket, 'data end').end('ping').on('close', () => {
      const request = told('client', http.request({ port, method: 'PUT', headers: { Expect: '100-continue' } }), 'continue information');
      request.on('continue', () => request.end('body')).on('response', (answer) => {
        told('answer', answer, 'data').on('end', () => server.close(() => console.log('done')));
      });
    });
  });
});
