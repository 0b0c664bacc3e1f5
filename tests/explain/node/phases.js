require('fs').stat(__filename, () => {
  setTimeout(() => console.log('timer'));
  setImmediate(() => Promise.resolve().then(() => process.nextTick(() => console.log('tick'))));
});
process.on('exit', () => console.log('exit'));
