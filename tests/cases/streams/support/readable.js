const settled = () => Promise.resolve();
const of = (chunks, source = {}) =>
  new ReadableStream({ ...source, start: (c) => (chunks.forEach((chunk) => c.enqueue(chunk)), c.close()) });
const bytes = (...numbers) => new Uint8Array(numbers);
const scenarios = {};
for (const type of [undefined, 'bytes']) {
  const held = (source = {}, strategy) => {
    let controller;
    const stream = new ReadableStream({ type, start: (c) => void (controller = c), ...source }, strategy);
    return [stream, controller];
  };
  const ofKind = {
    'start and pull': ({ spies }) => void new ReadableStream({ type, ...spies('start pull') }, { highWaterMark: 1 }),
    'start gives a promise': ({ spies }) =>
      void new ReadableStream({ type, ...spies('start pull', settled) }, { highWaterMark: 1 }),
    'start rejects': ({ watch }) => watch('closed', new ReadableStream({ type, start: () => Promise.reject('no') }).getReader().closed),
    'pulls': ({ spies }) =>
      void new ReadableStream({ type, ...spies('pull', (_, c) => c.enqueue(bytes(1))) }, { highWaterMark: 3 }),
    'pulls with promises': ({ spies }) =>
      void new ReadableStream({ type, ...spies('pull', async (_, c) => c.enqueue(bytes(1))) }, { highWaterMark: 3 }),
    'pull throws': ({ watch }) => watch('read', new ReadableStream({ type, pull() { throw 'no'; } }).getReader().read()),
    'reads': ({ watch }) => {
      const reader = of([bytes(1)], { type }).getReader();
      watch('closed', reader.closed), watch('a', reader.read()), watch('b', reader.read());
    },
    'close with a read': ({ watch }) => {
      const [stream, controller] = held(), reader = stream.getReader();
      watch('read', reader.read()), watch('closed', reader.closed), controller.close();
    },
    'error with a read': ({ watch }) => {
      const [stream, controller] = held(), reader = stream.getReader();
      watch('read', reader.read()), watch('closed', reader.closed), controller.error('no');
    },
    'release with a read': ({ watch }) => {
      const reader = held()[0].getReader();
      watch('read', reader.read()), watch('closed', reader.closed), reader.releaseLock();
    },
    'cancel': ({ watch, spies }) => watch('cancelled', held(spies('cancel'))[0].cancel()),
    'cancel with no callback': ({ watch }) => watch('cancelled', held()[0].cancel()),
    'cancel with a promise': ({ watch, spies }) => watch('cancelled', held(spies('cancel', settled))[0].cancel()),
    'cancel throws': ({ watch }) => watch('cancelled', held({ cancel() { throw 'no'; } })[0].cancel()),
    'cancel when closed': ({ watch }) => watch('cancelled', of([], { type }).cancel()),
    'tee': ({ watch, spies }) => {
      let count = 0;
      const pull = (_, c) => (count++ < 2 ? c.enqueue(bytes(1)) : c.close());
      held(spies('pull', pull), { highWaterMark: 0 })[0].tee().forEach((branch, side) => {
        const reader = branch.getReader();
        for (const read of 'abc') watch(side + read, reader.read());
      });
    },
    'tee fails': ({ watch }) => {
      const [stream, controller] = held();
      stream.tee().forEach((branch, side) => watch(side, branch.getReader().read()));
      return () => controller.error('no');
    },
    'tee is cancelled': ({ watch, spies }) =>
      held(spies('cancel'))[0].tee().forEach((branch, side) => watch(side, branch.cancel())),
    'tee closes with one cancelled': ({ watch }) => {
      const [stream, controller] = held(), [left, right] = stream.tee();
      watch('left', left.cancel()), watch('right', right.getReader().read());
      return () => controller.close();
    },
  };
  for (const [name, scenario] of Object.entries(ofKind)) scenarios[`${type ?? 'default'}, ${name}`] = scenario;
}
Object.assign(scenarios, {
  'own buffer': ({ watch, spies }) => {
    const source = { type: 'bytes', ...spies('pull', (_, c) => c.byobRequest.respond(1)) };
    const reader = new ReadableStream(source).getReader({ mode: 'byob' });
    watch('a', reader.read(new Uint8Array(4))), watch('b', reader.read(new Uint8Array(4), { min: 3 }));
  },
  'own buffer through a tee': ({ watch, spies }) => {
    const source = { type: 'bytes', ...spies('pull', (_, c) => c.byobRequest.respond(1)) };
    const [left, right] = new ReadableStream(source).tee(), reader = left.getReader({ mode: 'byob' });
    watch('a', reader.read(bytes(0))), watch('b', reader.read(bytes(0))), watch('right', right.getReader().read());
  },
  'for await': ({ mark }) => void (async () => {
    for await (const chunk of of(['a', 'b'])) mark(chunk);
    mark('end');
  })(),
  'break': ({ mark, spies }) => void (async () => {
    for await (const chunk of of(['a', 'b'], spies('cancel'))) { mark(chunk); break; }
    mark('end');
  })(),
  'many nexts': ({ watch }) => {
    const iterator = of(['a', 'b']).values();
    for (const label of 'abcd') watch(label, iterator.next());
    watch('return', iterator.return());
  },
  'return at once': ({ watch }) => {
    const iterator = of(['a']).values();
    watch('return', iterator.return()), watch('next', iterator.next());
  },
  'return without cancelling': ({ watch }) => watch('return', of(['a']).values({ preventCancel: true }).return()),
  'next fails': ({ watch }) => {
    const iterator = new ReadableStream({ start: (c) => c.error('no') }).values();
    watch('a', iterator.next()), watch('b', iterator.next());
  },
  'next after the end': ({ watch }) => {
    const iterator = of([]).values();
    watch('a', iterator.next());
    return () => (watch('b', iterator.next()), watch('return', iterator.return()));
  },
});
countTicks(scenarios);
