const { exec, execFile } = require('child_process'), { promisify } = require('util');
const show = (error) => console.log(JSON.stringify(error.message), error.code, error.killed, error.signal, error.cmd, error.stdout, error.stderr);
(async () => {
  console.log(await promisify(exec)('echo out; echo err >&2'));
  console.log((await promisify(execFile)('echo', ['a  $b'], { encoding: 'buffer' })).stdout);
  console.log((await promisify(exec)('pwd', { cwd: '/' })).stdout);
  await promisify(exec)('echo bad >&2; exit 2').catch(show);
  await promisify(execFile)('sleep', ['9'], { timeout: 50 }).catch(show);
  await promisify(execFile)('yes', { maxBuffer: 4 }).catch(show);
  await promisify(execFile)('no-such-program').catch(show);
  await promisify(execFile)('sleep', ['9'], { signal: AbortSignal.timeout(50) }).catch(show);
  console.log((await promisify(execFile)(process.execPath, ['-e', 'setImmediate(() => console.log(6 * 7))'])).stdout);
  console.log('done');
})();
