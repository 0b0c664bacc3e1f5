const util = require('util');
process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
const old = util.deprecate((it) => it, 'it is old', 'OLD');
console.log(old(1), old(2), util.debuglog('nothing').enabled);
console.log(JSON.stringify([util.styleText(['red', 'bold'], 'a', { validateStream: false }), util.styleText('red', 'a'), util.formatWithOptions({ colors: true }, '%O', 1)]));
console.log(util.stripVTControlCharacters('\x1b[31ma\x1b[0m'), util.toUSVString('\ud800'));
const values = [new Date(), /a/, new Map(), new WeakSet(), async () => {}, function* () {}, (function* () {})(), new Set().values(), Object(1n), Object(Symbol()), Buffer.alloc(0), new SharedArrayBuffer(0), (function () { return arguments; })(), { [Symbol.toStringTag]: 'WeakSet' }];
for (const value of values) console.log(Object.keys(util.types).filter((name) => util.types[name](value)).sort().join());
const options = { all: { type: 'boolean', short: 'a' }, name: { type: 'string', short: 'n', multiple: true }, size: { type: 'string', default: '1' } };
console.log(util.parseArgs({ args: ['-anx', '--name=y', '-n', 'z', 'file', '--', '-a'], options, allowPositionals: true }));
for (const args of [['--what'], ['--name'], ['--all=1'], ['file']]) {
  try { util.parseArgs({ args, options }); } catch (error) { console.log(error.code, error.message); }
}
const controller = new AbortController();
util.aborted(controller.signal, options).then(() => console.log('aborted'));
controller.abort();
setImmediate(() => console.log('done'));
