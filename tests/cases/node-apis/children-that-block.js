const { execFileSync, execSync, spawnSync } = require('child_process');
const start = Date.now();
setTimeout(() => (console.log('the timer is late:', Date.now() - start >= 100), console.log('done')), 10);
console.log(execSync('sleep 0.1; echo slept', { encoding: 'utf8' }), execFileSync('cat', { input: Buffer.alloc(500000) }).length);
const { pid, ...rest } = spawnSync('sh', ['-c', 'echo a; echo b >&2; exit 1'], { encoding: 'utf8' });
console.log(rest);
console.log(spawnSync('no-such-program').error.code, spawnSync('sleep', ['9'], { timeout: 30 }).signal, spawnSync('yes').error.code);
try { execSync('echo no >&2; exit 7', { stdio: 'pipe' }); } catch (error) { console.log(error.status, JSON.stringify(error.message)); }
