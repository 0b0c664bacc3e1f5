const { http, net, told, later } = require('./support/http.js');
const server = http.createServer((request, response) => {
  told('request', request, 'aborted error close');
  told('response', response, 'finish close');
  if (request.url === '/half') response.write('half');
}).listen(0, '127.0.0.1', async () => {
  const place = { host: '127.0.0.1', port: server.address().port };
  const over = (request) => new Promise((resolve) => told('client', request, 'timeout error close').on('close', () => setTimeout(resolve, 30)));
  const slow = http.get({ ...place, timeout: 60 }).on('timeout', () => slow.destroy());
  await over(slow);
  await over(http.get({ ...place, signal: AbortSignal.timeout(60) }));
  await over(http.get({ ...place, path: '/half' }, (response) => told('answer', response, 'data aborted error close').once('data', () => server.closeAllConnections())));
  await over(http.get(place).destroy());
  await new Promise((resolve) => server.close(resolve));
  await over(http.get({ ...place, agent: false }));
  console.log('done');
});
