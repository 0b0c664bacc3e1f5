// More connections than a listener's backlog holds.
const http = require('http');
const server = http.createServer((request, response) => response.end('1')).listen(0, '127.0.0.1', async () => {
  const get = () => new Promise((resolve) => http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (it) => it.on('data', resolve)));
  console.log((await Promise.all(Array.from({ length: 550 }, get))).reduce((sum, it) => sum + Number(it), 0));
  server.close(() => console.log('done'));
});
