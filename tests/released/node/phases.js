require('fs').readFile(__filename, () => {
  setTimeout(() => console.log('timer'));
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => process.stdout.write('tick\n'));
});
console.log({ list: [1, 'two', null], bytes: Buffer.from('hi') });
