const { http, net, told, later } = require('./support/http.js');
const { AsyncLocalStorage } = require('async_hooks');
const storage = new AsyncLocalStorage(), say = (text) => console.log(text, storage.getStore());
const server = http.createServer((request, response) => storage.run(request.url, async () => {
  await require('fs').promises.stat('.');
  require('crypto').randomBytes(1, () => (say('server'), response.end()));
})).listen(0, async () => {
  for (const name of ['a', 'b']) {
    await new Promise((resolve) => storage.run(name, () => http.get({ port: server.address().port, path: `/${name}` }, (response) => {
      say('client');
      response.resume().on('close', () => setImmediate(resolve));
    })));
  }
  server.close(() => console.log('done'));
});
