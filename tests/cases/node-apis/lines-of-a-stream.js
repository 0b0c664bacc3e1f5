const readline = require('readline'), { Readable } = require('stream');
const input = () => Readable.from(['one\r', '\ntwo\nthr', 'ee\n\nlast']);
const lines = readline.createInterface({ input: input(), crlfDelay: Infinity });
for (const type of ['line', 'pause', 'close']) lines.on(type, (line) => {
  console.log(type, JSON.stringify(line));
  process.nextTick(() => console.log('tick after', type));
});
lines.on('close', () => setImmediate(async () => {
  for await (const line of readline.createInterface({ input: input() })) console.log('iterated', line);
  console.log('done');
}));
