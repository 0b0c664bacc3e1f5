const { http, net, told, later } = require('./support/http.js');
const server = http.createServer((request, response) => {
  console.log(request.rawHeaders.slice(2));
  told('request', request, 'data end close').on('end', () => response.writeHead(201, { 'X-A': ['1', '2'] }).end());
  later('handler');
  setImmediate(() => console.log('handler immediate'));
}).listen(0, '127.0.0.1', () => {
  const request = http.request({ host: '127.0.0.1', port: server.address().port, method: 'post', agent: false }, (response) => {
    console.log(response.statusCode, response.headers['x-a'], response.headers.connection);
    response.resume().on('end', () => server.close(() => console.log('done')));
  });
  request.write('one', () => console.log('written'));
  request.end('two', () => console.log('sent'));
});
