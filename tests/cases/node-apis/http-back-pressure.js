const { http, net, told, later } = require('./support/http.js');
const block = Buffer.alloc(1 << 16, 'x');
const server = http.createServer(async (request, response) => {
  let waits = 0;
  for (let count = 0; count < 100; count++) if (!response.write(block) && ++waits) await require('events').once(response, 'drain');
  response.end(() => console.log('the server waited:', waits > 0));
}).listen(0, () => http.get({ port: server.address().port }, (response) => setTimeout(async () => {
  let size = 0;
  for await (const piece of response) size += piece.length;
  server.close(() => console.log(`${size}\ndone`));
}, 50)));
