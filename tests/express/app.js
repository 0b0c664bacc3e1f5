// An Express app that answers its own requests. `app.out` is recorded from Node.
const express = require('express'), http = require('http');
const { AsyncLocalStorage } = require('async_hooks');
const [app, router, storage] = [express(), express.Router(), new AsyncLocalStorage()];
const say = (text) => console.log(storage.getStore(), text);
let count = 0;

app.use((request, response, next) => storage.run(++count, () => {
  say(`first: ${request.method} ${request.originalUrl}`);
  response.on('finish', () => console.log('finish', response.statusCode));
  process.nextTick(say, 'tick');
  Promise.resolve().then(() => say('promise'));
  next();
  say('first, after next');
}));
app.use(express.json(), express.urlencoded({ extended: true }));
app.use(async (request, response, next) => {
  say('second');
  await null;
  say('second, after await');
  setImmediate(next);
});
router.get('/:id', (request, response) => response.cookie('a', 'b').json({ id: request.params.id, query: request.query }));
router.post('/', (request, response) => setTimeout(() => response.status(201).send(request.body), 20));
app.use('/items', router);
app.use('/files', express.static(__dirname));
app.get('/moved', (request, response) => response.redirect('/items/7'));
app.get('/broken', async () => {
  throw new Error('broken');
});
app.use((error, request, response, next) => (say(`handler of errors: ${error.status ?? error.message}`), response.status(500).end()));

const server = app.listen(0, async () => {
  const base = `http://localhost:${server.address().port}`;
  const post = (type, body) => ({ method: 'POST', headers: { 'content-type': type }, body });
  for (const [path, options] of [
    ['/items/1?a=b'],
    ['/items', post('application/json', '{"a":[1]}')],
    ['/items', post('application/x-www-form-urlencoded', 'a[b]=%C3%A9')],
    ['/items', post('application/json', '{')],
    ['/files/app.js', { headers: { range: 'bytes=0-16' } }],
    ['/moved'],
    ['/broken'],
    ['/absent'],
  ]) {
    const response = await fetch(base + path, options);
    console.log(response.status, response.headers.get('content-type'), JSON.stringify((await response.text()).slice(0, 40)));
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  http.get(`${base}/items/2`, (response) => {
    console.log(response.headers.etag, response.headers['set-cookie'], response.headers['x-powered-by']);
    response.resume().on('end', () => server.close(() => console.log('done')));
  });
});
