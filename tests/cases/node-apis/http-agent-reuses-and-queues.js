const { http, net, told, later } = require('./support/http.js');
const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
const server = told('server', http.createServer((request, response) => {
  console.log('request', request.url);
  setTimeout(() => response.end(request.url), Number(request.url.slice(1)));
}), 'connection').listen(0, '127.0.0.1', async () => {
  const get = (path) => new Promise((resolve) => {
    const request = http.get({ host: '127.0.0.1', port: server.address().port, path, agent }, (response) => {
      response.on('data', (body) => console.log('answer', `${body}`, request.reusedSocket)).on('close', resolve);
    });
  });
  await Promise.all(['/200', '/40', '/41'].map(get));
  await new Promise(setImmediate);
  console.log(Object.values(agent.freeSockets).flat().length);
  await get('/1');
  agent.destroy();
  server.close(() => console.log('done'));
});
