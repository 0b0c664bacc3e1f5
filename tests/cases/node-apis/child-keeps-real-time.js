// A child that takes 300 ms ends between the timers on either side of that.
const start = Date.now();
require('child_process').exec('sleep 0.3', () => {
  console.log('child', Date.now() - start >= 300);
  setTimeout(() => console.log('done'), 2000);
});
setTimeout(() => console.log('early timer'), 150);
setTimeout(() => console.log('late timer'), 2150);
