const bytes = (text) => new TextEncoder().encode(text);
const fetched = (signal) => fetch('support/text.txt', { signal });
const scenarios = {};
const bodies = {
  string: () => new Response('some text'),
  empty: () => new Response(''),
  blob: () => new Response(new Blob(['some text'])),
  stream: () => new Response(new ReadableStream({ start: (c) => (c.enqueue(bytes('some text')), c.close()) })),
  fetched,
};
for (const [kind, make] of Object.entries(bodies)) {
  const uses = {
    reads: (response, { watch, mark }) => {
      const reader = response.body.getReader();
      mark(response.bodyUsed), watch('a', reader.read()), watch('b', reader.read()), watch('closed', reader.closed);
      mark(response.bodyUsed);
    },
    'own buffer': (response, { watch }) => {
      const reader = response.body.getReader({ mode: 'byob' });
      for (const label of 'abc') watch(label, reader.read(new Uint8Array(6)));
    },
    text: (response, { watch, mark }) => {
      watch('text', response.text()), mark(response.bodyUsed), mark(response.body.locked), watch('again', response.text());
    },
    cancel: (response, { watch, mark }) => {
      watch('cancel', response.body.cancel()), mark(response.bodyUsed), watch('text', response.text());
    },
    clone: (response, { watch, mark }) => {
      const { body } = response, copy = response.clone();
      mark(body.locked), mark(body === response.body), mark(response.bodyUsed);
      if (kind === 'stream' || kind === 'fetched') watch('read', copy.body.getReader().read());
      watch('text', response.text());
    },
    'as another body': (response, { watch, mark }) => {
      watch('text', new Response(response.body).text()), mark(response.bodyUsed);
    },
  };
  // A blob's bytes and its end come from another process, each in its own time.
  if (kind === 'blob') for (const name of ['reads', 'own buffer']) delete uses[name];
  for (const [name, use] of Object.entries(uses)) {
    scenarios[`${kind}, ${name}`] = async (tools) => {
      const response = await make();
      return () => use(response, tools);
    };
  }
}
const abortions = {
  'then text': (response, abort, watch) => (abort(), watch('text', response.text())),
  'within text': (response, abort, watch) => (watch('text', response.text()), abort()),
  'then a reader': (response, abort, watch) => (abort(), watch('read', response.body.getReader().read())),
  'within a read': (response, abort, watch) => {
    const reader = response.body.getReader();
    watch('a', reader.read()), watch('b', reader.read()), watch('closed', reader.closed), abort();
  },
  'a clone': (response, abort, watch) => {
    const copy = response.clone();
    abort(), watch('text', copy.text());
  },
};
for (const [name, use] of Object.entries(abortions)) {
  scenarios[`abort, ${name}`] = async ({ watch }) => {
    const controller = new AbortController(), response = await fetched(controller.signal);
    return () => use(response, () => controller.abort('mine'), watch);
  };
}
const from = (start) => new ReadableStream({ start });
const post = (body, more) => new Request('http://localhost/', { method: 'POST', body, duplex: 'half', ...more });
// A blob's bytes may or may not have come in time for a microtask.
const inTask = (value) => new Promise((resolve) => setTimeout(resolve, 0, value));
const plain = {
  'errored stream': ({ watch }) => watch('text', new Response(from((c) => c.error('mine'))).text()),
  'stream that fails': ({ watch }) => watch('text', new Response(new ReadableStream({ pull: (c) => c.error('mine') })).text()),
  'chunk that is no bytes': ({ watch }) => watch('text', new Response(from((c) => (c.enqueue('a'), c.close()))).text()),
  'closed stream': ({ watch }) => watch('text', new Response(from((c) => c.close())).text()),
  'no body': ({ watch, mark }) => { const response = new Response(); watch('text', response.text()), mark(response.bodyUsed); },
  'locked stream': () => { const stream = from(() => {}); stream.getReader(); new Response(stream); },
  'disturbed stream': () => { const stream = from(() => {}); stream.cancel(); new Response(stream); },
  'request without duplex': () => void post(from(() => {}), { duplex: undefined }),
  'request kept alive': () => void post(from(() => {}), { keepalive: true }),
  'request without CORS': () => void post(from(() => {}), { mode: 'no-cors' }),
  'request takes a stream': ({ watch, mark }) => {
    const stream = from((c) => (c.enqueue(bytes('a')), c.close())), first = post(stream), second = new Request(first);
    mark(first.bodyUsed), mark(first.body === stream), mark(stream.locked), mark(second.body === stream), watch('text', second.text());
  },
  'request takes a string': ({ watch, mark }) => {
    const first = post('a'), second = new Request(first);
    mark(first.bodyUsed), mark(first.body.locked), watch('text', second.text());
  },
  'aborted before an upload': ({ watch, mark }) =>
    watch('fetch', fetch(post(new ReadableStream({ cancel: mark }), { signal: AbortSignal.abort('mine') }))),
  'pulls of a body': ({ watch, mark }) => {
    let count = 0;
    const pull = (c) => (mark('pull'), count++ < 3 ? c.enqueue(bytes('a')) : c.close());
    watch('text', new Response(new ReadableStream({ pull }, { highWaterMark: 0 })).text());
  },
  'stream of a blob': ({ watch }) => {
    const reader = new Blob(['some text']).stream().getReader({ mode: 'byob' });
    for (const label of 'abc') watch(label, reader.read(new Uint8Array(6)).then(inTask));
  },
  'stream of an empty blob': ({ watch }) => watch('read', new Blob().stream().getReader().read().then(inTask)),
};
for (const [name, use] of Object.entries(plain)) scenarios[name] = (tools) => () => use(tools);
followTasks(scenarios);
