const { pbkdf2, pbkdf2Sync } = require('crypto');
const start = Date.now();
setTimeout(() => {
  console.log('the timer is late:', Date.now() - start > 40);
  let ticks = 0;
  const interval = setInterval(() => ticks++, 5);
  pbkdf2('a', 'b', 200000, 64, 'sha512', () => (clearInterval(interval), console.log('the loop went on:', ticks > 3), console.log('done')));
}, 1);
pbkdf2Sync('a', 'b', 200000, 64, 'sha512');
