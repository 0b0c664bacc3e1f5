const fs = require('fs');
const { promisify } = require('util');
const folder = fs.realpathSync(fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/options-`));
const at = (name) => `${folder}/${name}`;
const modeOf = (path) => (fs.statSync(path).mode & 0o777).toString(8);
function attempt(call) {
  try {
    console.log(call());
  } catch (error) {
    console.log(error.code, error.message.replaceAll(folder, ''));
  }
}
fs.writeFileSync(at('secret'), 'text', { mode: 0o600, flush: true });
fs.closeSync(fs.openSync(at('opened'), 'w', '400'));
fs.copyFileSync(at('secret'), at('copy'));
console.log(fs.mkdirSync(at('x/y'), { recursive: true, mode: 0o700 }) === at('x'));
console.log([folder, ...['secret', 'opened', 'copy', 'x', 'x/y'].map(at)].map(modeOf));
fs.mkdirSync(at('z/w'), { recursive: true });
fs.writeFileSync(at('x/y/deep'), '');
attempt(() => fs.accessSync(at('secret'), fs.constants.X_OK));
attempt(() => fs.readdirSync(at('x'), 'buffer'));
attempt(() => fs.readdirSync(folder, { recursive: true }).join());
attempt(() => fs.readdirSync(at('x'), { withFileTypes: true }).map((it) => [it.name, it.isDirectory(), it.isFIFO()]));
attempt(() => fs.statSync(at('secret'), { bigint: true }).size);
attempt(() => fs.lstatSync(at('none'), { throwIfNoEntry: false }));
attempt(() => fs.existsSync({}));
attempt(() => fs.renameSync(at('none'), at('other')));
attempt(() => fs.realpathSync(at('none/more')));
attempt(() => fs.writeSync(fs.openSync(at('secret')), 'x'));
attempt(() => fs.readFileSync(new URL('http://localhost/')));
attempt(() => fs.readFileSync('a\0'));
attempt(() => fs.closeSync('3'));
(async () => {
  const descriptor = fs.openSync(at('secret'), 'r+');
  console.log(await promisify(fs.write)(descriptor, '4142', 1, 'hex'));
  console.log(await promisify(fs.read)(descriptor, Buffer.alloc(4), 1, 2, 1n));
  const handle = await fs.promises.open(new URL(`file://${at('secret')}`));
  console.log((await handle.read({ length: 2 })).bytesRead, await fs.promises.readFile(handle, 'utf8'));
  await handle.close();
  console.log(handle.fd, (await fs.promises.readdir(folder, { recursive: true })).join());
  await fs.promises.writeFile(at('parts'), (async function* () { yield 'a'; yield Buffer.from('b') })());
  console.log(fs.readFileSync(at('parts'), 'utf8'));
  fs.rmSync(folder, { recursive: true });
  console.log('done');
})();
