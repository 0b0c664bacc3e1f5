// Each I/O callback is followed by the queues, even in Node 10.
const fs = require('fs');
let count = 0;
function work() {
  const number = ++count;
  console.log('stat', number);
  Promise.resolve().then(() => console.log('promise', number));
  if (number === 2) setTimeout(() => console.log('done')), setImmediate(() => console.log('immediate'));
}
fs.stat(__filename, work);
fs.stat(__filename, work);
for (const end = Date.now() + 40; Date.now() < end;);
