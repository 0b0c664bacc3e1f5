if (process.send) {
  process.on('message', (message) => {
    if (message === 'stop') return process.disconnect();
    process.send({ doubled: message.number * 2, args: process.argv.slice(2) });
  });
  process.on('disconnect', () => setTimeout(() => (process.exitCode = 5), 50));
} else {
  const child = require('child_process').fork(__filename, ['a']);
  console.log(child.send({ number: 21 }), child.connected);
  child.on('message', (message) => (console.log(message), child.send('stop')));
  for (const type of ['disconnect', 'exit']) child.on(type, (...all) => console.log(type, all, child.connected));
  child.on('close', () => child.send('late', (error) => (console.log(error.code), console.log('done'))));
}
