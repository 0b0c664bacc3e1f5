process.env.UV_THREADPOOL_SIZE = 1;
const fs = require('fs'), own = fs.mkdtempSync(`${require('os').tmpdir()}/waiting-`), folder = `${own}/made`;
require('crypto').pbkdf2('a', 'b', 200000, 64, 'sha512', () => {});
fs.mkdir(folder, () => (console.log('in its callback:', fs.existsSync(folder)), fs.rmSync(own, { recursive: true }), console.log('done')));
setTimeout(() => console.log('while it waits:', fs.existsSync(folder)), 10);
