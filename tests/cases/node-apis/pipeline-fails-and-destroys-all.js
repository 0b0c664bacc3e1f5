const { Readable, Transform, Writable } = require('stream');
const { pipeline, finished } = require('stream/promises');
const named = (name, stream) => stream.on('error', (error) => console.log(name, 'error', error.code ?? error.message)).on('close', () => console.log(name, 'close'));
(async () => {
  const picky = new Transform({ transform: (chunk, _, next) => next(`${chunk}` === 'b' ? new Error('bad') : null, chunk) });
  const sink = new Writable({ write: (chunk, _, next) => (console.log('got', `${chunk}`), next()) });
  await pipeline(named('source', Readable.from('abc'.split(''))), named('picky', picky), named('sink', sink)).catch((error) => console.log('caught', error.message));
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 5);
  await pipeline(named('idle', new Readable({ read() {} })), new Writable(), { signal: controller.signal }).catch((error) => console.log(error.name));
  console.log(await pipeline(['1', '2'], async function* (all) { for await (const it of all) yield it * 2; }, async (all) => { let sum = 0; for await (const it of all) sum += it; return sum; }));
  const cut = new Readable({ read() {} });
  setImmediate(() => cut.destroy());
  await finished(cut).catch((error) => console.log(error.code));
  console.log('done');
})();
