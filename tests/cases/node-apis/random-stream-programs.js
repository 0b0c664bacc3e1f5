// One line for each seed: all that a random program on streams does, among ticks, microtasks and immediates.
// The arguments are the first seed and a count, so that fresh ones can be compared with Node.
const { Readable, Writable, Duplex, Transform, PassThrough, pipeline, finished } = require('stream');

function program(seed, log) {
  let state = seed * 2654435761 + 1;
  const below = (count) => Math.floor(((state = (Math.imul(state, 1103515245) + 12345) >>> 0) / 2 ** 32) * count);
  const pick = (...all) => all[below(all.length)];
  const delays = [(it) => it(), (it) => it(), process.nextTick, queueMicrotask, setImmediate];
  const delay = () => pick(...delays);
  const fault = (odds) => (below(odds) ? undefined : Object.assign(new Error(), { code: 'OWN' }));
  const show = (value) => (value instanceof Error ? value.code : String(value));
  const tell = (name) => (value) => log(value === undefined ? name : `${name}:${show(value)}`);

  function options(name) {
    const [reading, writing, ending, closing, building] = [delay(), delay(), delay(), delay(), delay()];
    const [readFault, writeFault, finalFault] = [fault(12), fault(12), fault(12)];
    let left = below(5);
    return {
      highWaterMark: pick(0, 1, 2, 3, 16),
      objectMode: !below(3),
      autoDestroy: below(8) > 0,
      allowHalfOpen: below(3) > 0,
      read() {
        log(`${name}.read`);
        reading(() => (left === 1 && readFault ? this.destroy(readFault) : this.push(left-- > 0 ? `r${left}` : null)));
      },
      write: (chunk, _, done) => (log(`${name}.write:${chunk}`), writing(() => done(writeFault))),
      transform: (chunk, _, done) => (log(`${name}.transform:${chunk}`), writing(() => done(writeFault, chunk))),
      ...(!below(3) && { writev: (all, done) => (log(`${name}.writev:${all.length}`), writing(done)) }),
      ...(!below(3) && { final: (done) => (log(`${name}.final`), ending(() => done(finalFault))) }),
      ...(!below(3) && { flush: (done) => (log(`${name}.flush`), ending(() => done(finalFault, 'z'))) }),
      ...(!below(4) && { destroy: (error, done) => (log(`${name}.destroy`), closing(() => done(error))) }),
      ...(!below(6) && { construct: (done) => (log(`${name}.construct`), building(done)) }),
    };
  }
  function make(name, Kind) {
    const { read, write, writev, ...shared } = options(name);
    const items = ['x', 'y', 'z'].slice(below(3));
    const stream =
      Kind === 'list' ? Readable.from(items)
      : Kind === 'generator' ? Readable.from((async function* () { for (const it of items) yield it; })())
      : Kind === PassThrough ? new Kind({ highWaterMark: shared.highWaterMark })
      : new Kind(Kind === Transform ? shared : { read, write, writev, ...shared });
    for (const type of 'end finish close error drain pause resume'.split(' ')) stream.on(type, tell(`${name} ${type}`));
    stream.on('unpipe', () => log(`${name} unpipe`));
    return stream;
  }

  const a = make('a', pick(Readable, Readable, Duplex, 'list', 'generator'));
  const b = make('b', pick(Transform, PassThrough, Duplex));
  const c = make('c', pick(Writable, Writable, Duplex));
  function action() {
    const [source, sink, any, size, text] = [pick(a, b), pick(b, c), pick(a, b, c), pick(undefined, 0, 1, 3), pick('p', 'qq')];
    const callback = pick(undefined, tell('callback'));
    return pick(
      () => source.on('data', tell('data')),
      () => source.on('readable', () => log(`readable:${source.read(size)}`)),
      () => source.once('readable', tell('once')),
      () => log(`read:${source.read(size)}`),
      () => source.pause(),
      () => source.resume(),
      () => log(`push:${source.push(text)}`),
      () => source.unshift(text),
      () => source.push(null),
      () => log(`write:${sink.write(text, callback)}`),
      () => log(`writes:${sink.write(text, callback)}${sink.write(text, callback)}`),
      () => (sink.cork(), process.nextTick(() => sink.uncork())),
      () => sink.end(callback),
      () => sink.end(text, callback),
      () => any.destroy(size ? undefined : Object.assign(new Error(), { code: 'GIVEN' })),
      () => a.pipe(sink),
      () => a.pipe(b).pipe(c),
      () => source.unpipe(),
      () => finished(any, tell('finished')),
      () => pipeline(a, b, c, tell('pipeline')),
      () => pipeline(a, c, tell('pipeline')),
      () => pipeline(a, async function* (all) { for await (const it of all) yield it; }, c, tell('pipeline')),
      () => (async () => { for await (const it of source) if ((log(`for:${it}`), size === 1)) break; })().then(tell('left'), tell('threw')),
      () => source.map((it) => `${it}!`, { concurrency: size || 1 }).toArray().then(tell('mapped'), tell('threw')),
    );
  }
  for (let count = 1 + below(4); count > 0; count--) {
    const act = action();
    delay()(() => {
      try {
        act();
      } catch (error) {
        log(`thrown:${show(error)}`);
      }
    });
  }
  for (const [name, later] of Object.entries({ t: process.nextTick, m: queueMicrotask, i: setImmediate })) {
    const again = (left) => left && later(() => (log(name), again(left - 1)));
    again(6);
  }
}

const [first = 1, count = 150] = process.argv.slice(2).map(Number);
require('events').defaultMaxListeners = 0;
const lines = [];
process.on('uncaughtException', (error) => lines.push(`uncaught:${error.code}`));
(function run(seed) {
  if (seed === first + count) return console.log('done');
  program(seed, (line) => lines.push(line));
  const wait = (turns) => setImmediate(() => (turns ? wait(turns - 1) : (console.log(seed, lines.splice(0).join(',')), run(seed + 1))));
  return wait(30);
})(first);
