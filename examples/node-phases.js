// Run it with --node --explain, and then with --node=10.

const fs = require('node:fs');

/** @param {string} name */
function work(name) {
  console.log(name);
  Promise.resolve().then(() => console.log(`  promise of ${name}`));
  process.nextTick(() => console.log(`  tick of ${name}`));
}

fs.stat(__filename, () => {
  work('poll: the file');
  setTimeout(work, 0, 'timers: first');
  setTimeout(work, 0, 'timers: second');
  setImmediate(work, 'check: first');
  setImmediate(work, 'check: second');
});
work('the script');
