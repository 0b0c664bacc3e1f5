// Due timers of one delay run together, even past an earlier one of another delay.
const spin = (ms) => { for (const end = Date.now() + ms; Date.now() < end;); };
setTimeout(() => console.log('first of 20'), 20);
setTimeout(() => console.log('30'), 30);
spin(18);
setTimeout(() => console.log('second of 20'), 20);
spin(30);
let runs = 0;
const interval = setInterval(function (label) {
  console.log(label, ++runs, this === interval);
  if (runs === 1) setTimeout(() => console.log('set within the interval'), 40);
  if (runs === 2) clearInterval(+interval), console.log('done');
}, 40, 'interval');
