// With one thread, the jobs of every module end in the order in which they began.
process.env.UV_THREADPOOL_SIZE = 1;
const crypto = require('crypto'), fs = require('fs');
crypto.pbkdf2('a', 'b', 50000, 8, 'sha256', (_, key) => console.log('pbkdf2', key.toString('hex')));
fs.stat('.', () => console.log('stat'));
crypto.scrypt('a', 'b', 8, (_, key) => console.log('scrypt', key.toString('hex')));
require('dns').lookup('localhost', { family: 4 }, (_, address, family) => console.log('lookup', address, family));
crypto.randomBytes(4, (_, bytes) => console.log('random', bytes.length));
require('zlib').deflate('a', () => console.log('deflate, which takes two steps\ndone'));
fs.access('.', () => console.log('access'));
process.env.UV_THREADPOOL_SIZE = 8;
