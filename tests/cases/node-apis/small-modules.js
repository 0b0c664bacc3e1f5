const os = require('os'), { StringDecoder } = require('string_decoder'), querystring = require('querystring'), url = require('url');
console.log(os.cpus().length > 0, os.totalmem() >= os.freemem(), os.loadavg().length, os.EOL, os.endianness(), os.platform() === process.platform);
console.log([os.hostname, os.homedir, os.tmpdir, os.release, os.type, os.arch, os.uptime, os.availableParallelism].map((it) => typeof it()), os.constants.signals.SIGKILL);
for (const encoding of ['UTF-8', 'ucs2', 'base64', 'hex']) {
  const decoder = new StringDecoder(encoding);
  console.log(decoder.encoding, [...Buffer.from('a€😀', encoding === 'ucs2' ? encoding : 'utf8').subarray(0, encoding === 'ucs2' ? 5 : 7)].map((byte) => decoder.write(Buffer.from([byte]))).join('|'), JSON.stringify(decoder.end()));
}
console.log(querystring.parse('a=1&a=2&b=%zz+c&&d&e==%C3%A9'), querystring.stringify({ a: [1, 'b c'], d: null, e: [] }));
for (const text of ['/a/b?c=d#e', 'HTTP://u:p%40@Host.example:80/a b?c', '//a/b', 'mailto:a@b.example', 'http://[::1]:3', 'a/b?', '/a{b}', 'file:///a']) {
  console.log(JSON.stringify(url.parse(text, text.includes('='))));
}
console.log(url.format({ protocol: 'http', hostname: 'a', port: 1, pathname: 'b', query: { c: 'd' } })), console.log('done');
