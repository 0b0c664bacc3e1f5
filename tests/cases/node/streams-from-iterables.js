// How many microtasks a stream that is made from an iterable takes.
require('../streams/support/ticks.js');
const of = (chunks) => new ReadableStream({ start: (c) => (chunks.forEach((chunk) => c.enqueue(chunk)), c.close()) });
const scenarios = {};
for (const [name, make] of Object.entries({
  array: () => ['a', 'b'],
  generator: function* () { yield* 'ab'; },
  'async generator': async function* () { yield 'a'; yield 'b'; },
  stream: () => of(['a', 'b']),
})) {
  scenarios[`from ${name}`] = ({ watch }) => {
    const reader = ReadableStream.from(make()).getReader();
    for (const label of 'abc') watch(label, reader.read());
  };
  scenarios[`from ${name}, cancelled`] = ({ watch }) => watch('cancelled', ReadableStream.from(make()).cancel());
}
countTicks(scenarios);
