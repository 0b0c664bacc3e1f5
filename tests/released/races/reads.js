const fs = require('fs');
fs.readFile(__filename, () => console.log('readFile'));
fs.promises.readdir(__dirname).then(() => console.log('readdir'));
fs.stat(__filename, () => console.log('stat'));
setTimeout(() => console.log('timer'), 2);
