// What the cases on HTTP share.
const http = require('http'), net = require('net');
const told = (name, emitter, types) => types.split(' ').reduce((it, type) => it.on(type, (value) => console.log(name, type, value instanceof Error ? value.code : Buffer.isBuffer(value) ? JSON.stringify(`${value}`) : '')), emitter);
const later = (name) => (process.nextTick(() => console.log(name, 'tick')), Promise.resolve().then(() => console.log(name, 'promise')));
module.exports = { http, net, told, later };
