// Values as Node prints them.
class Point { x = 1; y = [1, { deep: { deeper: { deepest: 1 } } }]; }
const loop = { name: 'loop' };
loop.self = loop;
console.log({ a: 1, 'b-c': 'it\'s', [Symbol('s')]: null, get g() { return 1; } }, [], {}, [1, , , 4], -0, 5n);
console.log(new Point(), Point, function named() {}, async () => {}, loop);
console.log(new Map([['k', { v: [1] }]]), new Set('ab'), new Date(0), /a/g, Object.create(null), new Number(2));
console.log(Promise.resolve(4), new Promise(() => {}), Buffer.from('hé'), new Uint8Array(3));
console.log(Array.from({ length: 30 }, (_, index) => index * 7), Array.from({ length: 120 }, (_, index) => `w${index}`));
console.log({ first: 'a'.repeat(30), second: 'b'.repeat(30), third: [{ c: 'c'.repeat(20) }, { d: 1 }] });
console.log('%s|%d|%i|%f|%j|%O|%c%%|%s', 'a', '4', 2.5, '1.5', { a: 1 }, [1], 'css', { a: { b: 1 } }, 'rest', 2);
console.log();
process.stdout.write('no ');
process.stdout.write(Buffer.from('break\n'), () => console.log('done'));
