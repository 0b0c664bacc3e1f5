const { http, net, told, later } = require('./support/http.js');
const server = told('server', http.createServer((request, response) => {
  console.log('handler', request.method, request.url, request.complete);
  told('request', request, 'end close');
  told('response', response, 'prefinish finish close').end('hello');
  later('handler');
}), 'listening connection close').listen(0, () => {
  told('client', http.get({ port: server.address().port, path: '/a?b' }, (response) => {
    console.log(response.statusCode, response.statusMessage, Object.keys(response.headers), response.headers['keep-alive']);
    told('answer', response, 'data end close').on('close', () => setImmediate(() => server.close(() => console.log('done'))));
    later('answer');
  }), 'socket finish close');
});
