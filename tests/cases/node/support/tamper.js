// Spoils every global, every static function and the methods of the language's prototypes, and then uses each module.
// `spoil(holder, key, label)` replaces or deletes one.
const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf } = Object;
const { stringify } = JSON;
const [global, { console }] = [globalThis, globalThis];

const LANGUAGE = `
  Array ArrayBuffer BigInt Boolean DataView Date Function JSON Map Math Number Object Promise Proxy Reflect RegExp Set
  String Symbol WeakMap WeakRef WeakSet Error RangeError SyntaxError TypeError Uint8Array Uint16Array
  decodeURIComponent encodeURIComponent isFinite isNaN parseFloat parseInt`.match(/\w+/g);
const PLATFORM = `
  AbortController AbortSignal Buffer DOMException Event EventTarget MessageChannel MessagePort TextDecoder TextEncoder
  URL URLSearchParams atob btoa clearImmediate clearInterval clearTimeout console global globalThis performance process
  queueMicrotask setImmediate setInterval setTimeout structuredClone`.match(/\w+/g);
// Node's own JavaScript calls these, and so cannot go on without them.
const NEEDED_BY_NODE = { __proto__: null };
for (const label of `
  Array.prototype.includes Array.prototype.pop Array.prototype.push Array.prototype.shift Array.prototype.slice
  Buffer.alloc Buffer.allocUnsafe Buffer.allocUnsafeSlow Buffer.isEncoding
  Function.prototype.apply Function.prototype.bind Function.prototype.call Function.prototype.toString
  Object.prototype.valueOf Promise.prototype.then RegExp.prototype.exec`.match(/\S+/g)) {
  NEEDED_BY_NODE[label] = true;
}

function tamper(spoil) {
  const saved = { __proto__: null };
  function spoilFunctionsOf(holder, label) {
    for (const key of getOwnPropertyNames(holder)) {
      const { value, configurable } = getOwnPropertyDescriptor(holder, key);
      if (typeof value !== 'function' || !configurable || key === 'constructor') continue;
      saved[`${label}_${key}`] = value;
      if (!NEEDED_BY_NODE[`${label}.${key}`]) spoil(holder, key, `${label}.${key}`);
    }
  }
  function spoilGlobal(name) {
    const value = (saved[name] = global[name]);
    if (typeof value === 'function' || name === 'JSON' || name === 'Math' || name === 'Reflect') {
      spoilFunctionsOf(value, name);
    }
    spoil(global, name, name);
  }

  const TypedArray = getPrototypeOf(Uint8Array);
  spoilFunctionsOf(TypedArray, 'TypedArray');
  spoilFunctionsOf(TypedArray.prototype, 'TypedArray.prototype');
  spoilFunctionsOf(getPrototypeOf(function* () {}).prototype, 'Generator.prototype');
  for (const name of LANGUAGE) {
    if (global[name].prototype) spoilFunctionsOf(global[name].prototype, `${name}.prototype`);
    spoilGlobal(name);
  }
  for (const name of PLATFORM) spoilGlobal(name);
  return saved;
}

function usesOfModules(saved) {
  const { AbortController, Error, Map, MessageChannel, Promise, Set, Uint8Array, process } = saved;
  const { Buffer_alloc: alloc, Buffer_concat: concat, Buffer_from: from, Reflect_apply: apply } = saved;
  const { clearInterval, setImmediate, setInterval, setTimeout } = saved;
  const codeOfError = async (attempt) => {
    try {
      await attempt();
    } catch (error) {
      return error.code;
    }
  };

  return {
    async buffer() {
      const buffer = concat([from('hé'), from('AQI=', 'base64'), from('0aff', 'hex'), alloc(4, 'ab')]);
      buffer.writeUInt16BE(258, 7);
      const texts = [buffer.toString('hex'), buffer.toString('utf8', 0, 3), buffer.toString('base64url')];
      return [texts, buffer.readInt16LE(5), buffer.indexOf('b'), buffer.equals(buffer.slice(1))];
    },
    async console() {
      const [map, set] = [new Map(), new Set()];
      apply(saved['Map.prototype_set'], map, ['key', [1, , 'two']]);
      apply(saved['Set.prototype_add'], set, [2n]);
      console.log('%s is %d', 'one', 1, { map, set, date: new saved.Date(0), bytes: new Uint8Array(2) });
      console.log(class A {}, new saved.Number(1), from('a'), /a/g);
      return require('util').inspect({ list: [1, 'a'] }, { colors: true });
    },
    async events() {
      const EventEmitter = require('events');
      const emitter = new EventEmitter();
      let order = '';
      emitter.on('a', () => (order += 1)).prependOnceListener('a', () => (order += 0));
      const once = EventEmitter.once(emitter, 'a');
      const all = EventEmitter.on(emitter, 'a');
      emitter.emit('a', 'first');
      emitter.emit('a', 'second');
      for await (const [value] of all) if ((order += value) && value === 'second') break;
      return [order, await once, emitter.eventNames(), await codeOfError(() => emitter.emit('error', 1))];
    },
    async fs() {
      const fs = require('fs');
      const file = `${__dirname}/tally.js`;
      const text = fs.readFileSync(file, 'utf8');
      const viaCallback = await new Promise((resolve) => fs.readFile(file, 'utf8', (_, data) => resolve(data)));
      const facts = [fs.statSync(file).isFile(), fs.existsSync(file), fs.readdirSync(__dirname).length > 0];
      const missing = await codeOfError(() => fs.promises.stat(`${file}.absent`));
      return [text === viaCallback, (await fs.promises.stat(file)).size === text.length, facts, missing];
    },
    async modules() {
      const missing = await codeOfError(() => require('./absent.js'));
      return [require('./plain.json'), missing, require.resolve('./plain.json') === `${__dirname}/plain.json`];
    },
    async net() {
      const net = require('net');
      const server = net.createServer((socket) => socket.end('hello'));
      await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
      const socket = net.connect(server.address().port, '127.0.0.1').setEncoding('utf8');
      let text = '';
      await new Promise((resolve) => socket.on('data', (chunk) => (text += chunk)).on('close', resolve));
      await new Promise((resolve) => server.close(resolve));
      return text;
    },
    async path() {
      const path = require('path');
      return [path.join('/a', '..', 'b/'), path.relative('/a/b', '/a/c'), path.parse('/a/b.c').ext];
    },
    async ports() {
      const { port1, port2 } = new MessageChannel();
      port1.postMessage({ list: [1] });
      const message = await new Promise((resolve) => (port2.onmessage = (event) => resolve(event.data)));
      port2.close();
      return message;
    },
    async process() {
      process.env.TAMPERED = 1;
      const ticked = await new Promise((resolve) => process.nextTick(resolve, 'ticked'));
      const thrown = await new Promise((resolve) => {
        process.once('unhandledRejection', (error) => resolve(error.message));
        new Promise((_, reject) => reject(new Error('lost')));
      });
      return [process.env.TAMPERED, ticked, thrown, process.hrtime().length];
    },
    async timers() {
      const promises = require('timers/promises');
      const controller = new AbortController();
      const aborted = codeOfError(() => promises.setTimeout(900, 0, { signal: controller.signal }));
      controller.abort();
      await new Promise((resolve) => {
        const interval = setInterval(() => resolve(clearInterval(interval)), 1);
      });
      await new Promise((resolve) => setTimeout(() => setImmediate(resolve), 1).refresh());
      return [await aborted, await promises.setImmediate('soon'), await promises.setTimeout(1, 'later')];
    },
    async url() {
      const { fileURLToPath, pathToFileURL } = require('url');
      return [fileURLToPath('file:///a%20b'), pathToFileURL('/c d/').href];
    },
    async util() {
      const { format, promisify, types } = require('util');
      const doubled = await promisify((value, callback) => callback(null, value * 2))(4);
      return [doubled, format('%j %i', { a: 1 }, '7.5'), types.isPromise(new Promise(() => {}))];
    },
  };
}

module.exports = async (spoil) => {
  const uses = usesOfModules(tamper(spoil));
  for (const name in uses) {
    try {
      console.log(`${name}: ${stringify(await uses[name]())}`);
    } catch (error) {
      console.log(`${name} threw ${error?.message ?? error}`);
    }
  }
  console.log('done');
};
