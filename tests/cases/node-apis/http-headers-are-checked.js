const { http, net, told, later } = require('./support/http.js');
const attempt = (steps) => { try { console.log(steps()); } catch (error) { console.log(error.code, error.message); } };
const server = http.createServer((request, response) => {
  console.log(request.headers.cookie, request.headers.authorization, request.headers['x-list'], request.headersDistinct['x-list']);
  attempt(() => response.setHeader('a b', 1));
  attempt(() => response.setHeader('a', 'x\r\ny: z'));
  attempt(() => response.setHeader('a', undefined));
  attempt(() => response.writeHead(20));
  attempt(() => response.setHeader('A', 1).appendHeader('a', 2).setHeader('Set-Cookie', ['x', 'y']).getHeaders());
  response.writeHead(200, 'Fine', { B: 3 });
  attempt(() => response.setHeader('late', 1));
  attempt(() => response.write(1));
  told('response', response, 'error').end().write('more');
}).listen(0, () => {
  attempt(() => http.get({ path: '/a b' }));
  attempt(() => http.get('https://localhost/'));
  http.get({ port: server.address().port, auth: 'a:b', headers: { cookie: ['a=1', 'b=2'], 'X-List': [1, 2] } }, (response) => {
    console.log(response.statusMessage, response.headers.a, response.headers.b, response.headers['set-cookie'], http.STATUS_CODES[418], http.METHODS.length);
    response.resume().on('end', () => server.close(() => console.log('done')));
  });
});
