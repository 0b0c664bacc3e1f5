const { http, net, told, later } = require('./support/http.js');
const server = http.createServer((request, response) => {
  response.sendDate = false;
  if (request.url === '/slow') return setTimeout(() => response.end('slow'), 20);
  if (request.url === '/none') return response.writeHead(204).end('lost');
  request.pipe(response);
}).listen(0, '127.0.0.1', async () => {
  for (const text of [
    'GET /slow HTTP/1.1\r\nHost: a\r\n\r\nGET /none HTTP/1.1\r\nHost: a\r\n\r\nHEAD / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n',
    'POST / HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi',
    'POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nhi\r\n0\r\n\r\n',
    'POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\nx',
    'GET / HTTP/1.1\r\n\r\n',
    'NONSENSE\r\n\r\n',
    'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n',
    'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n',
    `GET / HTTP/1.1\r\nHost: ${'a'.repeat(20000)}\r\n\r\n`,
  ]) {
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.write(text);
    console.log(JSON.stringify(`${Buffer.concat(await socket.toArray())}`.replace(/Date: .*/, 'Date')));
  }
  server.close(() => console.log('done'));
});
