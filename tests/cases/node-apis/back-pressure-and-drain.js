const { Writable } = require('stream');
const slow = new Writable({ highWaterMark: 4, write: (chunk, _, next) => (console.log('writing', `${chunk}`), setTimeout(next, 5)) });
let count = 0;
(function fill() {
  while (count < 5) {
    const hasRoom = slow.write(`n${count++}`, () => console.log('written, left', slow.writableLength));
    console.log('room', hasRoom, slow.writableNeedDrain);
    if (!hasRoom) return slow.once('drain', () => (console.log('drain'), fill()));
  }
  slow.end(() => console.log('ended'));
})();
slow.on('finish', () => console.log('finish')).on('close', () => console.log('done'));
