// Awaiting a promise took three ticks until Node 12.
(async () => { await Promise.resolve(); console.log('awaited a promise'); })();
(async () => { await 1; console.log('awaited a value'); })();
Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3)).then(() => console.log('done'));
