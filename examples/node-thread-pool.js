// Run with --node. Node's pool has four threads, so the fifth hash and the file must wait.
// Try it again with UV_THREADPOOL_SIZE=6, and with --explain.
const { pbkdf2 } = require('node:crypto');
const { stat } = require('node:fs');

const start = Date.now();
/** @param {string} name */
const report = (name) => () => console.log(`${name} after ${Date.now() - start} ms`);

for (let count = 1; count <= 5; count++) pbkdf2('secret', 'salt', 100_000, 64, 'sha512', report(`hash ${count}`));
stat('.', report('stat'));
