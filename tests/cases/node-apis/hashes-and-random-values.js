const crypto = require('crypto');
const attempt = (steps) => { try { console.log(steps()); } catch (error) { console.log(error.name, error.code); } };
for (const name of ['md5', 'sha1', 'SHA-256', 'sha224', 'sha384', 'sha512', 'sha512-256', 'sha3-256', 'sha3-384', 'sha3-512']) {
  console.log(name, crypto.createHash(name).update('é').update('ff', 'hex').digest('base64url'), crypto.createHmac(name, 'key').update('a').digest('hex').slice(0, 16), crypto.pbkdf2Sync('a', 'b', 3, 70, name).toString('hex', 64));
}
const hash = crypto.createHash('md5').update('a');
console.log(hash.copy().update('b').digest(), hash.digest('hex'), crypto.hash('sha1', 'a'));
attempt(() => hash.digest());
attempt(() => crypto.createHash('nonsense'));
attempt(() => crypto.createHash('md5').update(1));
attempt(() => crypto.pbkdf2Sync('a', 'b', 0, 1, 'md5'));
attempt(() => crypto.pbkdf2('a', 'b', 1, 1, () => {}));
attempt(() => crypto.scryptSync('a', 'b', 1, { N: 3 }));
attempt(() => crypto.scryptSync('a', 'b', 1, { N: 2 ** 20 }));
attempt(() => crypto.scryptSync('a', 'b', 3, { N: 16, r: 1, p: 2 }));
attempt(() => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)));
attempt(() => crypto.randomBytes(-1));
console.log(/^[\da-f]{8}-[\da-f]{4}-4/.test(crypto.randomUUID()), crypto.randomBytes(70000).length, crypto.randomInt(5, 6), crypto.randomFillSync(new Uint16Array(4), 4));
require('stream').Readable.from(['a', 'b']).pipe(crypto.createHash('sha1')).setEncoding('hex').on('data', console.log).on('end', () => console.log('done'));
