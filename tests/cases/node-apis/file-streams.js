const fs = require('fs'), os = require('os'), path = require('path');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'streams-')), file = path.join(folder, 'a.txt');
const told = (name, stream) => ['open', 'ready', 'drain', 'finish', 'end', 'close'].reduce((it, type) => it.on(type, () => console.log(name, type)), stream);
const writer = told('writer', fs.createWriteStream(file, { highWaterMark: 4 }));
console.log(writer.pending, writer.write('hello '), writer.write('wörld'));
writer.once('drain', () => writer.end('!', () => console.log('wrote', writer.bytesWritten)));
writer.on('close', () => {
  const reader = told('reader', fs.createReadStream(file, { encoding: 'utf8', start: 1, end: 10, highWaterMark: 7 }));
  reader.on('data', (text) => console.log('data', text)).on('close', () => {
    told('missing', fs.createReadStream(`${file}.absent`)).on('error', (error) => console.log(error.code)).on('close', async () => {
      await require('stream/promises').pipeline(fs.createReadStream(file), fs.createWriteStream(`${file}.copy`, { flags: 'a' }));
      for await (const line of (await fs.promises.open(`${file}.copy`)).readLines()) console.log(line);
      fs.rmSync(folder, { recursive: true });
      console.log('done');
    });
  });
});
