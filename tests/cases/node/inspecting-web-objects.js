console.log(new Blob(['ab'], { type: 'text/plain' }));
console.log(performance.mark('a', { startTime: 5, detail: { b: 1 } }));
console.log('done');
