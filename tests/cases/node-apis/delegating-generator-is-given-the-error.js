// An array's iterator has no `throw`. Node 20 then rejects with the error that was given.
const stream = require('stream').Readable.from((async function* () { yield* [1, 2, 3]; })());
stream.once('data', () => stream.destroy(new Error('own'))).on('error', (error) => console.log(`${error.message}\ndone`));
