// One stream of each kind, and what may be done to them.

import { action } from '../place.mjs';

/** @import { Area } from '../place.mjs' */
/** @import { Random } from '../random.mjs' */

/** What a source's or a sink's method returns. @param {Random} random */
const ending = (random) =>
  random.pick(['', '', 'return Promise.resolve();', 'return new Promise((resolve) => setTimeout(resolve));']);

/** @param {Random} random */
function readable(random) {
  const isOfBytes = random.chance(0.25);
  const chunk = isOfBytes ? 'new Uint8Array(++chunks)' : '++chunks';
  const pull = random.pick(['', 'if (chunks < 3) enqueue();', 'if (chunks < 2) enqueue(); else feed.close();']);
  const script = `let [feed, chunks] = [null, 0];
    const enqueue = () => feed.enqueue(${chunk});
    let readable = new ReadableStream({
      ${isOfBytes ? "type: 'bytes'," : ''}
      start(controller) { feed = controller; },
      pull() { saw('source pull'); ${pull} ${random.pick(['', 'return Promise.resolve();'])} },
      cancel() { saw('source cancel'); ${ending(random)} },
    }, { highWaterMark: ${random.between(0, 2)} });
    let heldReader;
    const reader = () => (heldReader ??= readable.getReader());
    const unlocked = () => { heldReader?.releaseLock(); heldReader = null; return readable; };`;
  return { name: '(readable|reader|unlocked|feed|enqueue)', script };
}

/** @param {Random} random */
function writable(random) {
  const script = `const writable = new WritableStream({
      write() { saw('sink write'); ${ending(random)} },
      close() { saw('sink close'); ${ending(random)} },
      abort() { saw('sink abort'); },
    }, { highWaterMark: ${random.between(1, 2)} });
    let heldWriter;
    const writer = () => (heldWriter ??= writable.getWriter());`;
  return { name: '(writable|writer)', script };
}

const TRANSFORM = `const transformer = () => new TransformStream({
    transform(chunk, controller) { saw('transformer chunk'); controller.enqueue(chunk); },
    flush() { saw('transformer flush'); },
  });`;
const TEE = `let branch;
  const split = () => { [readable, branch] = unlocked().tee(); branch = branch.getReader(); };`;
const ITERATE = "const iterate = async () => { for await (const chunk of unlocked()) saw('iterated'); };";

const READ = action('task', ['reader().read()'], ['source pull']);

/** @type {Area} */
export const streams = {
  fixtures: (random) => [
    readable(random),
    writable(random),
    { name: 'transformer', script: TRANSFORM },
    { name: '(split|branch)', script: TEE },
    { name: 'iterate', script: ITERATE },
  ],
  moves: [
    READ,
    READ,
    action('task', ['enqueue()', 'enqueue()', 'feed.close()', "feed.error('broken')", 'feed.desiredSize']),
    action('task', ['reader().closed', 'reader().cancel()', 'unlocked().locked', 'iterate()'], ['source cancel']),
    action('task', ['split()', 'split()', 'branch?.read()', 'branch?.read()', 'branch?.cancel()']),
    action('task', ["writer().write('chunk')", "writer().write('chunk')", 'writer().ready'], ['sink write']),
    action(
      'task',
      [
        'writer().close()',
        "writer().abort('reason')",
        'writer().closed',
        'unlocked().pipeTo(writable)',
        '(readable = unlocked().pipeThrough(transformer()))',
      ],
      ['sink close', 'sink abort'],
    ),
  ],
};
