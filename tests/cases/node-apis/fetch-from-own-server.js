const { http, net, told, later } = require('./support/http.js');
const zlib = require('zlib');
const server = http.createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray());
  if (request.url === '/moved') response.writeHead(303, { location: '/echo' }).end();
  else if (request.url === '/zipped') response.writeHead(200, { 'content-encoding': 'gzip' }).end(zlib.gzipSync('unzipped'));
  else if (request.url === '/cut') response.write('a', () => setTimeout(() => response.destroy(), 20));
  else if (request.url === '/drip') response.write('a', () => setTimeout(() => response.end('b'), 40));
  else if (request.url !== '/never') response.end(JSON.stringify([request.method, `${body}`, Object.keys(request.headers)]));
}).listen(0, async () => {
  const at = (path, options) => fetch(`http://localhost:${server.address().port}${path}`, options);
  const first = await at('/echo', { method: 'POST', body: 'hi', headers: { 'x-a': '1' } });
  setImmediate(() => console.log('immediate'));
  console.log(first.status, await first.clone().json(), (await first.text()).length);
  const moved = await at('/moved', { method: 'POST', body: 'hi' });
  console.log(moved.redirected, moved.url.endsWith('/echo'), (await moved.json())[0], (await at('/moved', { redirect: 'manual' })).status);
  console.log(await (await at('/zipped')).text());
  for await (const piece of (await at('/drip')).body) console.log(piece);
  await (await at('/cut')).text().catch((error) => console.log(error.name, error.message));
  await at('/never', { signal: AbortSignal.timeout(50) }).catch((error) => console.log(error.name));
  server.close(() => console.log('done')).closeAllConnections();
});
