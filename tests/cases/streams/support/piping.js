const held = (source = {}) => {
  let controller;
  return [new ReadableStream({ ...source, start: (c) => void (controller = c) }), controller];
};
const of = (chunks) => new ReadableStream({ start: (c) => (chunks.forEach((chunk) => c.enqueue(chunk)), c.close()) });
const SINK = 'write close abort';
const scenarios = {
  'queued chunks': ({ watch, spies }) => watch('piped', of([1, 2, 3]).pipeTo(new WritableStream(spies(SINK)))),
  'with room': ({ watch, spies }) =>
    watch('piped', of([1, 2, 3]).pipeTo(new WritableStream(spies(SINK), { highWaterMark: 9 }))),
  'pulled chunks': ({ watch, spies }) => {
    let count = 0;
    const source = new ReadableStream(spies('pull', (_, c) => (count++ < 3 ? c.enqueue(1) : c.close())));
    watch('piped', source.pipeTo(new WritableStream(spies(SINK))));
  },
  'a later chunk': ({ watch, spies, mark }) => {
    const [stream, controller] = held();
    watch('piped', stream.pipeTo(new WritableStream(spies(SINK))));
    return () => (controller.enqueue(1), mark('enqueued'), controller.enqueue(2), controller.close());
  },
  'through a transform': ({ watch, spies }) => {
    const transform = new TransformStream(spies('transform', (_, chunk, c) => c.enqueue(chunk)));
    watch('piped', of([1, 2]).pipeThrough(transform).pipeTo(new WritableStream(spies(SINK))));
  },
  'a write throws': ({ watch, spies }) => {
    const [stream, controller] = held(spies('cancel'));
    controller.enqueue(1);
    watch('piped', stream.pipeTo(new WritableStream({ write() { throw 'no'; } })));
  },
  'to a closed sink': ({ watch, spies }) => {
    const sink = new WritableStream();
    sink.close();
    watch('piped', held(spies('cancel'))[0].pipeTo(sink));
  },
};
for (const prevents of [false, true]) {
  const ways = {
    closes: (source) => source.close(),
    fails: (source) => source.error('no'),
    'sink fails': (_, sink) => sink.error('no'),
    'is aborted': (_, __, aborter) => aborter.abort('no'),
  };
  for (const [way, end] of Object.entries(ways)) {
    for (const when of ['before', 'later', 'after a chunk', 'in a write']) {
      scenarios[`${way} ${when}${prevents ? ', prevented' : ''}`] = ({ watch, spies }) => {
        const [stream, source] = held(spies('cancel')), aborter = new AbortController();
        let sink;
        const finish = () => end(source, sink, aborter);
        const callbacks = spies(SINK, (key) => void (key === 'write' && when === 'in a write' && finish()));
        const destination = new WritableStream({ ...callbacks, start: (c) => void (sink = c) });
        if (when === 'before') finish();
        if (when === 'after a chunk') source.enqueue(1);
        const options = { preventClose: prevents, preventAbort: prevents, preventCancel: prevents };
        watch('piped', stream.pipeTo(destination, { ...options, signal: aborter.signal }));
        if (when !== 'before') return when === 'in a write' ? () => source.enqueue(1) : finish;
      };
    }
  }
}
countTicks(scenarios);
