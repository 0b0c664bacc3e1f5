const { PassThrough } = require('stream');
const input = new PassThrough(), output = { write: (text) => console.log('shown', JSON.stringify(text)) };
const old = require('readline').createInterface({ input, output, prompt: '$ ' });
old.on('line', (line) => (console.log('line', line), old.close()));
old.question('name? ', (answer) => (console.log('answer', answer), old.prompt()));
old.on('close', () => setImmediate(async () => {
  const input = new PassThrough(), lines = require('readline/promises').createInterface({ input, output });
  setTimeout(() => input.write('42\n'), 5);
  console.log(await lines.question('age? '));
  await lines.question('never? ', { signal: AbortSignal.abort() }).catch((error) => console.log(error.name));
  lines.close();
  await lines.question('closed? ').catch((error) => console.log(error.code));
  console.log('done');
}));
input.write('Ada\nmore\n');
