const { Duplex, PassThrough, Readable, Writable, compose } = require('stream');
const { pipeline } = require('stream/promises');
const printer = (name) => new Writable({ objectMode: true, write: (chunk, _, next) => (console.log(name, `${Buffer.from(chunk)}`), next()) });
async function* shout(all) { for await (const it of all) yield `${it}`.toUpperCase(); }
(async () => {
  await pipeline(Readable.from(['a', 'b']), compose(new PassThrough({ objectMode: true }), shout), printer('composed'));
  await pipeline(Readable.from(['c']), Duplex.from(shout), printer('from'));
  console.log(await Readable.from(['d']).compose(shout).toArray(), await Duplex.from(Promise.resolve('e')).toArray());
  await pipeline(Readable.fromWeb(new Blob(['f']).stream()), printer('from the web'));
  await Readable.toWeb(Readable.from([Buffer.from('g')])).pipeTo(Writable.toWeb(printer('to the web')));
  const web = () => new WritableStream({ write: (it) => console.log('web', `${it}`), close: () => console.log('closed') });
  await pipeline(Readable.from(['h']), Writable.fromWeb(web()));
  await pipeline(Readable.from(['i']), web());
  console.log('done');
})();
