// None of these calls may empty or remove a file.
const fs = require('fs');
const folder = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/kept-`);
const [a, b, inner] = ['a', 'b', 'inner'].map((name) => `${folder}/${name}`);
const signal = AbortSignal.abort();
const calls = {
  'copy onto itself': () => fs.copyFileSync(a, `${folder}/./a`),
  'exclusive copy': () => fs.copyFileSync(b, a, fs.constants.COPYFILE_EXCL),
  'copy with a wrong mode': () => fs.promises.copyFile(b, a, 'wx'),
  'unknown flags': () => fs.openSync(a, 'rw'),
  'unknown flag of a write': () => fs.writeFileSync(a, 'new', { flag: 'wa' }),
  'flags as a number': () => fs.writeFileSync(a, 'n', { flag: fs.constants.O_WRONLY }),
  'exclusive write': () => fs.promises.writeFile(a, 'new', { flag: 'wx' }),
  'wrong mode': () => fs.writeFileSync(a, 'new', { mode: 'rw' }),
  'wrong encoding': () => fs.writeFileSync(a, Buffer.from('new'), 'utf9'),
  'wrong options': () => fs.writeFileSync(a, 'new', 0o600),
  'wrong flush': () => fs.promises.writeFile(a, 'new', { flush: 1 }),
  'aborted promise': () => fs.promises.writeFile(a, 'new', { signal }),
  'aborted callback': () => new Promise((_, reject) => fs.writeFile(a, 'new', { signal }, reject)),
  'aborted read': () => fs.promises.readFile(a, { signal }),
  'undefined flag': () => fs.appendFileSync(a, '+', { flag: undefined }),
  'null flag': () => fs.promises.appendFile(a, '+', { flag: null }),
  'rmdir of a file': () => fs.rmdirSync(a, { recursive: true }),
  'rm of a folder': () => fs.rmSync(inner),
  'recursive as a string': () => fs.rmSync(inner, { recursive: 'false' }),
  'rm of a dot': () => fs.rmSync(`${inner}/.`, { recursive: true }),
  'length past the end': () => fs.writeSync(fs.openSync(a, 'r+'), Buffer.from('new'), 1, 9),
  'position in an object': () => fs.writeSync(fs.openSync(a, 'r+'), Buffer.from('new'), { length: 1, position: 2 }),
  async 'closed handle'() {
    const handle = await fs.promises.open(b, 'r+');
    await handle.close();
    fs.openSync(a, 'r+');
    await handle.write('new');
  },
  async 'close during a write'() {
    const handle = await fs.promises.open(a, 'a');
    await Promise.all([handle.writeFile(['1', '2', Buffer.from('3')]), handle.close()]);
  },
};
(async () => {
  for (const [name, call] of Object.entries(calls)) {
    fs.mkdirSync(inner, { recursive: true });
    for (const path of [a, b, `${inner}/c`]) fs.writeFileSync(path, `old ${path.at(-1)}`);
    const code = await (async () => call())().then(() => 'fine', (error) => error.code);
    console.log(`${name}:`, code, fs.readFileSync(a, 'utf8'), fs.readdirSync(inner));
  }
  fs.rmSync(folder, { recursive: true });
  console.log('done');
})();
