const fs = require('node:fs');

let [settings, left] = [{}, 2];
function load(name, rank) {
  fs.readFile(`${__dirname}/support/${name}.json`, 'utf8', (_, text) => {
    if (!(settings.rank > rank)) settings = { rank, fruit: JSON.parse(text) };
    if (--left === 0) console.log(`${settings.fruit}\ndone`);
  });
}
load('a', 0);
setTimeout(load, 100, 'ap', 1);
