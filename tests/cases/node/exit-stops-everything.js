// process.exit() cannot be caught, and nothing that is queued runs.
process.on('exit', (code) => { Promise.resolve().then(() => console.log('microtask of exit')); console.log('exit', code); console.log('done'); });
setImmediate(() => console.log('immediate'));
(async () => {
  await null;
  queueMicrotask(() => console.log('microtask'));
  try {
    new Promise(() => [1].forEach(() => process.exit()));
  } finally {
    console.log('finally');
  }
})().catch(() => console.log('caught'));
