// Each system call takes a turn of the loop. A busy immediate gives every call time to finish.
const fs = require('fs');
const path = require('path');
const folder = fs.mkdtempSync(path.join(process.env.TMPDIR || '/tmp', 'turns-'));
const file = path.join(folder, 'a.txt');
function turnsOf(name, start) {
  return new Promise((resolve) => setImmediate(() => {
    let [turns, isOver] = [0, false];
    start(() => { isOver = true; console.log(name, turns); resolve(); });
    (function turn() {
      for (const end = Date.now() + 15; Date.now() < end;);
      if (!isOver) setImmediate(() => { turns++; turn(); });
    })();
  }));
}
(async () => {
  await turnsOf('writeFile', (done) => fs.writeFile(file, 'text', done));
  await turnsOf('appendFile', (done) => fs.appendFile(file, 'text', done));
  await turnsOf('readFile', (done) => fs.readFile(file, done));
  await turnsOf('missing', (done) => fs.readFile(file + 'x', done));
  await turnsOf('folder', (done) => fs.readFile(folder, done));
  await turnsOf('stat', (done) => fs.stat(file, done));
  await turnsOf('readdir', (done) => fs.readdir(folder, done));
  await turnsOf('promised writeFile', (done) => fs.promises.writeFile(file, 'text').then(done));
  await turnsOf('promised readFile', (done) => fs.promises.readFile(file).then(done));
  await turnsOf('promised readFile as text', (done) => fs.promises.readFile(file, 'utf8').then(done));
  await turnsOf('promised stat', (done) => fs.promises.stat(file).then(done));
  await turnsOf('empty write', (done) => fs.writeFile(file, '', done));
  await turnsOf('empty read', (done) => fs.readFile(file, done));
  await turnsOf('unlink', (done) => fs.unlink(file, done));
  fs.rmdirSync(folder);
  console.log('done');
})();
