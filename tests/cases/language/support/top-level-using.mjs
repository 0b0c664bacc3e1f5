import './awaiting.mjs';
const open = (name) => ({ name, [Symbol.dispose]() { console.log('disposed', name) } })
using file = open('file')
await using socket = open('socket');
export const rows = read();
export let count = 0;
export function bump() { count++ }
function read() { return file.name + ' rows' }
class Table {}
export { Table as renamed };
export default () => socket.name
