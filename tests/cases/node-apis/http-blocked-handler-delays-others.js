const { http, net, told, later } = require('./support/http.js');
const server = http.createServer((request, response) => {
  console.log('handling', request.url);
  if (request.url === '/block') for (const end = Date.now() + 150; Date.now() < end; );
  response.end(request.url);
}).listen(0, '127.0.0.1', async () => {
  const get = (path) => fetch(`http://127.0.0.1:${server.address().port}${path}`).then((it) => it.text()).then((it) => console.log('answered', it));
  await get('/warm');
  const start = Date.now();
  const timer = new Promise((resolve) => setTimeout(() => resolve(Date.now() - start >= 150), 60));
  await Promise.all([get('/block'), get('/quick')]).then(() => {});
  console.log('the timer was late:', await timer);
  server.close(() => console.log('done'));
});
