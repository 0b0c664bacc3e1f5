const assert = require('assert');
const thrower = () => { throw Object.assign(new TypeError('x'), { code: 'C' }); };
const cycle = () => { const it = { a: 1 }; return (it.self = it); };
const count = (length, last) => [...Array(length).keys(), last];
for (const steps of [
  () => {
    assert(1 > 2);
  },
  () => assert.ok(), () => assert.ok(0, 'own'), () => assert.fail(), () => assert(0, new RangeError('given')),
  () => assert.equal(1, '1'), () => assert.equal(1, 2), () => assert.notEqual(NaN, NaN), () => assert.strict.equal(1, '1'),
  () => assert.strictEqual('hello world', 'hello there'), () => assert.strictEqual(0, -0), () => assert.strictEqual({}, {}),
  () => assert.strictEqual({ a: 1 }, { a: 2 }), () => assert.strictEqual(1, 2, 'own'), () => assert.notStrictEqual(1, 1),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2, 3] }, { a: 2, b: [1, 3] }), () => assert.deepStrictEqual([1, 2, 3], [1, 2]),
  () => assert.deepStrictEqual(count(11, 1), count(11, 2)), () => assert.deepStrictEqual(count(11, 1).reverse(), count(11, 2).reverse()),
  () => assert.deepEqual({ a: 1 }, { a: '1' }), () => assert.deepEqual({ a: 1 }, { a: 2 }), () => assert.notDeepEqual([], []),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }), () => assert.deepStrictEqual(cycle(), cycle()),
  () => assert.throws(() => {}), () => assert.throws(thrower, RangeError), () => assert.throws(thrower, { message: 'y' }),
  () => assert.throws(thrower, { code: 'C', message: /x/ }), () => assert.throws(thrower, /y/), () => assert.throws(thrower, function judge() {}),
  () => assert.doesNotThrow(thrower), () => assert.doesNotThrow(thrower, RangeError), () => assert.match('a', /b/),
  () => assert.doesNotMatch('a', /a/), () => assert.ifError(new Error('q')),
]) {
  try { steps(); console.log('passes'); } catch (error) { console.log(error.name, error.operator, error.generatedMessage, JSON.stringify(error.message)); }
}
assert.rejects(async () => {}).catch((error) => console.log(error.message));
assert.rejects(Promise.reject(new Error('a')), { message: 'a' }).then(() => console.log('rejects'));
assert.doesNotReject(async () => thrower()).catch((error) => console.log(error.message));
setImmediate(() => console.log('done'));
