// A readable stream is paused, flowing or pulled, and each way has its own ticks.
const { Readable } = require('stream');
const source = () => new Readable({ read() { this.push('ab'); this.push('cd'); this.push(null); } });
const flowing = source().on('data', (chunk) => console.log('data', `${chunk}`)).on('end', () => console.log('end of flowing'));
const pulled = source().on('readable', () => console.log('readable', `${pulled.read(3)}`, `${pulled.read(3)}`));
pulled.on('end', () => console.log('end of pulled'));
console.log(flowing.readableFlowing, pulled.readableFlowing, source().readableFlowing);
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
setImmediate(() => console.log('done'));
