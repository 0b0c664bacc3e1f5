const EventEmitter = require('events');
const timers = require('timers/promises');
const { fileURLToPath } = require('url');
const { format, inspect, promisify } = require('util');
const calls = [
  () => Buffer.alloc(1).writeUInt8(256),
  () => Buffer.alloc(2).readUInt16BE(1),
  () => Buffer.alloc('2'),
  () => Buffer.alloc(2).fill('zz', 'hex'),
  () => Buffer.alloc(4).write('é€'),
  () => Buffer.from('abcabc').lastIndexOf('bc'),
  () => Buffer.from('abc').compare(Buffer.from('xbc'), 1, 3, 1, 3),
  () => Buffer.from('abc').toString('utf8', -1),
  () => Buffer.from(new String('ab')),
  () => Buffer.concat(['a']),
  () => new EventEmitter().setMaxListeners(-1),
  () => new EventEmitter().on('1', () => {}).emit(1),
  () => new EventEmitter().on('a', () => {}).removeAllListeners(undefined).eventNames(),
  () => EventEmitter.once(new EventEmitter(), 'a', { signal: true }),
  () => timers.setTimeout(1, 1, { ref: 0 }),
  () => timers.setImmediate(1, { signal: {} }),
  () => process.exit('failed'),
  () => typeof Object.assign(process.env, { COUNT: 1 }).COUNT,
  () => fileURLToPath('http://localhost/'),
  () => [module.parent, require.resolve('./tally.js', { paths: [`${__dirname}/support`] }).slice(__dirname.length)],
  () => [require('./support/child.js').isRequired, module.children.length],
  () => JSON.stringify(inspect({ b: [1, 'x'], a: null }, { colors: true, sorted: true })),
  () => inspect({ list: [1, 2, 3], text: 'abcdef' }, { compact: false, maxArrayLength: 2, maxStringLength: 3 }),
  () => format('%o', [1]),
  () => promisify(Object.assign(() => {}, { extra: 1 })).extra,
  () => require('path').format({ dir: '', root: '/', base: '', name: 'a', ext: 'b' }),
  function highWaterMark() {
    const emitter = Object.assign(new EventEmitter(), { pause: () => console.log('paused'), resume() {} });
    EventEmitter.on(emitter, 'a', { highWaterMark: 1 });
    return [emitter.emit('a'), emitter.emit('a')];
  },
  function capturedConsole() {
    const [{ write }, lines] = [process.stdout, []];
    process.stdout.write = (text) => lines.push(text);
    console.log('captured', 1);
    process.stdout.write = write;
    return lines;
  },
];
(async () => {
  for (const call of calls) console.log(await (async () => call())().catch((error) => error.code));
  console.log('done');
})();
