const { http, net, told, later } = require('./support/http.js');
const server = http.createServer((request, response) => {
  response.setHeader('Trailer', 'X-Sum');
  let count = 0;
  const interval = setInterval(() => {
    console.log('writing', count, response.write(`piece ${count}`), response.headersSent);
    if (++count < 3) return;
    clearInterval(interval);
    response.addTrailers({ 'X-Sum': count });
    response.end();
  }, 40);
}).listen(0, () => http.get(`http://localhost:${server.address().port}`, async (response) => {
  console.log(response.headers['transfer-encoding']);
  for await (const piece of response) console.log('got', `${piece}`);
  console.log(response.trailers);
  server.close(() => console.log('done'));
}));
