const Stream = require('stream'), util = require('util');
function Counter() { Stream.Readable.call(this, { encoding: 'utf8' }); this.count = 0; }
util.inherits(Counter, Stream.Readable);
Counter.prototype._read = function () { this.push(this.count < 3 ? `${this.count++}` : null); };
const through = Stream.PassThrough();
console.log(through instanceof Stream.Writable, through instanceof Stream, new Counter() instanceof Stream.Writable);
const bare = new Stream();
bare.pipe(through).pipe(process.stdout);
bare.emit('data', 'from a bare stream\n');
new Counter().on('data', (text) => console.log(typeof text, text)).on('end', () => bare.emit('end'));
setTimeout(() => console.log('done'), 20);
