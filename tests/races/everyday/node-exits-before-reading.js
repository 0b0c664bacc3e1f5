const fs = require('node:fs/promises');

const reading = fs.readFile(`${__dirname}/support/a.json`, 'utf8').then((text) => console.log(JSON.parse(text)[0]));
function shutDown() {
  console.log('done');
  process.exit();
}
setTimeout(shutDown, 100);
