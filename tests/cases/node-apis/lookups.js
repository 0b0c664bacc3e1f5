const dns = require('dns');
dns.lookup('127.0.0.1', (...all) => console.log('an address needs only a tick', all));
Promise.resolve().then(() => console.log('promise'));
dns.lookup('localhost', { all: true, family: 4 }, async (error, all) => {
  console.log(error, all[0]);
  setTimeout(() => console.log('done'));
  setImmediate(() => console.log('immediate'));
  console.log(await dns.promises.lookup('::1'), await require('util').promisify(dns.lookup)('10.0.0.1'));
});
