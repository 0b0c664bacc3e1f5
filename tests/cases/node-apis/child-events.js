const { spawn } = require('child_process');
const told = (child) => {
  child.stdout.on('data', (data) => console.log('data', JSON.stringify(`${data}`)));
  for (const type of ['spawn', 'error', 'exit']) child.on(type, (...all) => console.log(type, all[0]?.code ?? all));
  return new Promise((resolve) => child.on('close', (...all) => resolve(console.log('close', all))));
};
(async () => {
  const first = told(spawn('sh', ['-c', 'sleep 0.05; echo $A; sleep 0.05; exit 3'], { env: { A: 'hello', PATH: process.env.PATH } }));
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('immediate'));
  await first;
  await told(spawn('no-such-program'));
  const cat = spawn('cat');
  cat.stdin.write('there and back');
  cat.stdout.once('data', () => cat.stdin.end());
  await told(cat);
  const sleeper = spawn('sleep', ['9']);
  setTimeout(() => console.log(sleeper.kill(), sleeper.killed), 20);
  await told(sleeper);
  console.log(sleeper.kill()), console.log('done');
})();
