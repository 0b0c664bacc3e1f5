// An unhandled rejection does not end the process.
Promise.reject(new Error('ignored'));
process.nextTick(() => console.log('tick'));
setTimeout(() => console.log('done'), 5);
