// The library round the loop.
const fs = require('fs');
const path = require('path');
const { promisify } = require('util');
const folder = fs.mkdtempSync(path.join(process.env.TMPDIR || '/tmp', 'files-'));
const file = path.join(folder, 'sub', 'a.txt');
fs.mkdirSync(path.dirname(file), { recursive: true });
fs.writeFileSync(file, 'héllo');
fs.appendFileSync(file, Buffer.from('2121', 'hex'));
console.log(fs.readFileSync(file), fs.statSync(file).size, fs.statSync(folder).isDirectory(), fs.existsSync(`${file}x`));
console.log(fs.readdirSync(folder, { recursive: true }), fs.readdirSync(folder, { withFileTypes: true })[0].isFile());
for (const bad of [() => fs.readFileSync('absent'), () => fs.readFileSync(folder), () => fs.closeSync(99), () => fs.readFile(file), () => fs.stat(4n, () => {})]) {
  try { bad(); } catch (error) { console.log(error.code, error.syscall, error.syscall ? error.message : ''); }
}
for (const text of ['/a/b.c.d', 'a//b/', '.x', '', '/', '../a/./..']) console.log(path.normalize(text), path.dirname(text), path.basename(text), path.extname(text));
console.log(path.relative('/a/b', '/a/c/d'), path.resolve('/a', '../b/'), path.join('', ''), path.format(path.parse('/a/b.c')));
const bytes = Buffer.concat([Buffer.from('a?>'), Buffer.alloc(4, 'xy')]);
console.log(bytes.toString('base64'), bytes.toString('base64url'), Buffer.from('YT8-', 'base64').toString(), bytes.indexOf('yx'), bytes.readUInt16BE(1), bytes.slice(1, 2).equals(Buffer.from('?')));
(async () => {
  console.log(await promisify(fs.readFile)(file, 'utf8'), await promisify(setTimeout)(1, 'slept'));
  const handle = await fs.promises.open(file);
  console.log((await handle.read(Buffer.alloc(3), 0, 3, 4)).buffer);
  await handle.close();
  await fs.promises.rm(folder, { recursive: true });
  await fs.promises.stat(folder).catch(({ code }) => console.log(code));
  console.log('done');
})();
