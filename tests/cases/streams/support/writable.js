const ALL = 'start write close abort';
const scenarios = {};
const results = { nothing: () => {}, promises: () => Promise.resolve() };
for (const [kind, result] of Object.entries(results)) {
  const writerOf = (spies) => new WritableStream(spies(ALL, result)).getWriter();
  const ends = (transformer, ...strategies) => {
    const { readable, writable } = new TransformStream(transformer, ...strategies);
    return [readable.getReader(), writable.getWriter()];
  };
  const relay = (key, chunk, c) => (key === 'transform' && c.enqueue(chunk), result());
  const transformer = (spies) => spies('start transform flush cancel', relay);
  const ofKind = {
    writes: ({ watch, spies }) => {
      const writer = writerOf(spies);
      watch('a', writer.write()), watch('b', writer.write()), watch('ready', writer.ready);
      watch('closed', writer.closed), watch('closing', writer.close());
    },
    abort: ({ watch, spies }) => {
      const writer = writerOf(spies);
      watch('a', writer.write()), watch('ready', writer.ready), watch('closed', writer.closed);
      watch('aborted', writer.abort('no'));
    },
    'abort in a write': ({ watch, spies }) => {
      const writer = writerOf(spies);
      return () => (watch('a', writer.write()), watch('b', writer.write()), watch('aborted', writer.abort('no')));
    },
    transform: ({ watch, spies }) => {
      const [reader, writer] = ends(transformer(spies));
      watch('w1', writer.write()), watch('w2', writer.write()), watch('closing', writer.close());
      for (const label of 'abc') watch(label, reader.read());
    },
    'transform with room': ({ watch, spies }) => {
      const [, writer] = ends(transformer(spies), {}, { highWaterMark: 5 });
      return () => (watch('w1', writer.write()), watch('w2', writer.write()), watch('closing', writer.close()));
    },
    'transform is cancelled': ({ watch, spies }) => {
      const [reader, writer] = ends(transformer(spies));
      return () => (watch('closed', writer.closed), watch('cancelled', reader.cancel('no')));
    },
    'transform is aborted': ({ watch, spies }) => {
      const [reader, writer] = ends(transformer(spies));
      return () => (watch('closed', reader.closed), watch('aborted', writer.abort('no')));
    },
  };
  for (const [name, scenario] of Object.entries(ofKind)) scenarios[`${kind}, ${name}`] = scenario;
}
const refuse = () => { throw 'no'; };
Object.assign(scenarios, {
  'no sink': ({ watch }) => {
    const writer = new WritableStream().getWriter();
    watch('a', writer.write()), watch('closing', writer.close());
  },
  'write throws': ({ watch }) => {
    const writer = new WritableStream({ write: refuse }).getWriter();
    watch('a', writer.write()), watch('b', writer.write()), watch('closed', writer.closed);
  },
  release: ({ watch }) => {
    const writer = new WritableStream({}, { highWaterMark: 0 }).getWriter();
    watch('closed', writer.closed), watch('ready', writer.ready), writer.releaseLock();
  },
  identity: ({ watch }) => {
    const { readable, writable } = new TransformStream();
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    watch('w1', writer.write()), watch('w2', writer.write()), watch('closing', writer.close());
    for (const label of 'abc') watch(label, reader.read());
  },
});
for (const key of ['transform', 'flush']) {
  scenarios[`${key} throws`] = ({ watch }) => {
    const { readable, writable } = new TransformStream({ [key]: refuse }, {}, { highWaterMark: 2 });
    const writer = writable.getWriter();
    watch('write', writer.write()), watch('closing', writer.close()), watch('closed', readable.getReader().closed);
  };
}
for (const [name, make, chunk] of [
  ['encoder', () => new TextEncoderStream(), 'a'],
  ['decoder', () => new TextDecoderStream(), new Uint8Array([97])],
]) {
  scenarios[name] = ({ watch }) => {
    const { readable, writable } = make();
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    watch('w1', writer.write(chunk)), watch('w2', writer.write(chunk)), watch('closing', writer.close());
    for (const label of 'abc') watch(label, reader.read());
  };
}
countTicks(scenarios);
