// Four long hashes take all the threads, so a short one waits, and so does a file.
const { pbkdf2 } = require('crypto'), { stat } = require('fs');
let [ended, left] = [0, 6];
const count = () => --left || console.log('done');
for (let index = 0; index < 4; index++) pbkdf2('a', 'b', 150000, 64, 'sha512', () => count(ended++));
pbkdf2('a', 'b', 1, 64, 'sha512', () => count(console.log('it waited:', ended > 0)));
stat('.', () => count(console.log('it waited:', ended > 0)));
setTimeout(() => console.log('a timer does not wait:', ended === 0), 10);
