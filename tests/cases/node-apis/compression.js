const zlib = require('zlib'), { promisify } = require('util');
const attempt = (steps) => { try { console.log(`${steps()}`); } catch (error) { console.log(error.code, error.message); } };
const text = 'to and fro '.repeat(5000), zipped = zlib.gzipSync(text);
console.log(zlib.deflateSync('aaaa'), zlib.crc32('a'), zipped.length < 400);
for (const [pack, unpack] of [['gzip', 'gunzip'], ['deflate', 'inflate'], ['deflateRaw', 'inflateRaw'], ['gzip', 'unzip'], ['deflate', 'unzip']]) {
  console.log(`${zlib[`${unpack}Sync`](zlib[`${pack}Sync`](text, { level: 1 }))}` === text);
}
attempt(() => zlib.gunzipSync(Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b'), Buffer.alloc(3)])));
attempt(() => zlib.gunzipSync('no gzip at all'));
attempt(() => zlib.gunzipSync(zipped.subarray(0, 30)));
attempt(() => zlib.gunzipSync(zipped, { maxOutputLength: 9 }));
attempt(() => zlib.gzipSync('a', { level: 10 }));
(async () => {
  console.log(`${await promisify(zlib.gunzip)(await promisify(zlib.gzip)(text))}` === text);
  await promisify(zlib.inflate)('nonsense').catch((error) => console.log(error.code));
  const stream = zlib.createGunzip();
  for (const type of ['data', 'finish', 'end', 'close']) stream.on(type, (chunk) => console.log(type, chunk?.length));
  stream.end(zipped).on('close', () => {
    const packer = zlib.createDeflate();
    packer.pipe(zlib.createInflate()).on('data', (chunk) => (console.log('flushed', `${chunk}`), packer.end())).on('end', () => console.log('done'));
    packer.write('early');
    packer.flush();
  });
})();
