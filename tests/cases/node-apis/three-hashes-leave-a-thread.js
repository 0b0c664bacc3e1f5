const { pbkdf2, scrypt } = require('crypto');
let left = 3;
const hashed = () => (console.log('hash'), --left || console.log('done'));
pbkdf2('a', 'b', 300000, 64, 'sha512', hashed);
pbkdf2('a', 'b', 300000, 64, 'sha512', hashed);
scrypt('a', 'b', 8, { N: 16384, p: 4 }, hashed);
require('fs').readFile(__filename, () => console.log('file'));
