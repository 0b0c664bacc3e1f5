const until = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const address = `ws://${location.host}/socket`;
const describe = (it) => `${it.type} ${it.code} "${it.reason}" ${it.wasClean} ${it.target.readyState}`;
document.cookie = 'a=1';

const socket = new WebSocket(address, ['first', 'second']);
console.log('new', socket.readyState, socket.binaryType, socket.url === address);
try { socket.send('early'); } catch (error) { console.log(error.name); }
socket.onopen = () => { console.log('open', socket.protocol); queueMicrotask(() => console.log('microtask')); };
console.log((await until(socket, 'message')).data);
socket.send('é');
console.log('buffered', socket.bufferedAmount);
socket.send(new Blob(['blob']));
socket.send(Uint8Array.of(1, 2, 3).subarray(1));
const echoes = [];
await new Promise((resolve) => (socket.onmessage = ({ data }) => echoes.push(data) === 3 && resolve()));
console.log(echoes[0], await echoes[1].text(), echoes[2].size, socket.bufferedAmount);
socket.close(1000, 'bye');
console.log('closing', socket.readyState, describe(await until(socket, 'close')));

for (const [path, word] of [['', 'leave'], ['', 'vanish'], ['/nowhere', '']]) {
  const other = new WebSocket(address + path);
  other.onopen = () => other.send(word);
  other.onerror = () => console.log('error', other.readyState);
  console.log(word, describe(await until(other, 'close')));
}
const early = new WebSocket(address);
early.onerror = () => console.log('error');
early.close();
console.log('closed early', early.readyState, describe(await until(early, 'close')));

const source = new EventSource('/events');
for (const type of ['open', 'message', 'tick', 'error'])
  source.addEventListener(type, (it) => console.log(type, source.readyState, JSON.stringify(it.data) ?? '-', it.lastEventId ?? '-'));
while (source.readyState !== 2) await until(source, 'error');

console.log('beacon', navigator.sendBeacon('/beacon', new URLSearchParams({ a: 'b c' })), navigator.sendBeacon('/beacon', 'x'.repeat(70000)));
let seen;
while (!(seen = await (await fetch('/beacon')).text()));
console.log(seen);
const [page] = performance.getEntriesByType('navigation');
console.log(page.type, page.responseStatus, page.domInteractive <= page.loadEventEnd, page.name === location.href);
console.log(performance.getEntriesByType('resource').filter((it) => it.name.endsWith('.js')).map((it) => it.initiatorType).join());
console.log('done');
