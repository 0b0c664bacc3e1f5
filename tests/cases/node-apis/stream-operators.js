const { Readable } = require('stream');
const { setTimeout: sleep } = require('timers/promises');
const { text, json, buffer } = require('stream/consumers');
const numbers = () => Readable.from([1, 2, 3, 4, 5]);
(async () => {
  const slowly = async (it) => (console.log('start', it), await sleep(it === 1 ? 60 : 10), it * 2);
  console.log(await numbers().map(slowly, { concurrency: 2 }).filter((it) => it > 2).toArray());
  console.log(await numbers().drop(1).take(2).flatMap((it) => [it, it]).toArray(), await numbers().reduce((a, b) => a + b));
  console.log(await numbers().some((it) => it > 4), await numbers().every((it) => it > 4), await numbers().find((it) => it > 2));
  await numbers().take(2).forEach((it) => console.log('each', it));
  console.log(await text(Readable.from([Buffer.from([0xc3]), Buffer.from([0xa9])])), await json(Readable.from('[1]')), await buffer(Readable.from(['a'])));
  console.log('done');
})();
