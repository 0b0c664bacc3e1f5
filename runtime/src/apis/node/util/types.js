// https://nodejs.org/docs/latest-v20.x/api/util.html#utiltypes
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { kindOf } = api;
  /** @typedef {(value: any) => boolean} Test */
  const KINDS =
    'ArrayBuffer BigInt64Array BigUint64Array DataView Date Float32Array Float64Array Int16Array Int32Array ' +
    'Int8Array Map RegExp Set SharedArrayBuffer Uint16Array Uint32Array Uint8Array Uint8ClampedArray';
  /** The host has no name for these, so they are those that are no ordinary object and have the tag. */
  const TAGS = {
    ArgumentsObject: /^Arguments$/,
    AsyncFunction: /^Async(Generator)?Function$/,
    GeneratorFunction: /^(Async)?GeneratorFunction$/,
    GeneratorObject: /^(Async)?Generator$/,
    MapIterator: /^Map Iterator$/,
    ModuleNamespaceObject: /^Module$/,
    SetIterator: /^Set Iterator$/,
    SymbolObject: /^Symbol$/,
    WeakMap: /^WeakMap$/,
    WeakSet: /^WeakSet$/,
  };

  /** @type {Record<string, Test>} */
  const types = {
    isAnyArrayBuffer: (value) => types.isArrayBuffer(value) || types.isSharedArrayBuffer(value),
    isArrayBufferView: (value) => ArrayBuffer.isView(value),
    isBoxedPrimitive: (value) => /^(BigInt|Boolean|Number|String)$/.test(kindOf(value)) || types.isSymbolObject(value),
    isTypedArray: (value) => ArrayBuffer.isView(value) && kindOf(value) !== 'DataView',
  };
  for (const kind of KINDS.split(' ')) types[`is${kind}`] = (value) => kindOf(value) === kind;
  for (const kind of ['BigInt', 'Boolean', 'Number', 'String'])
    types[`is${kind}Object`] = (value) => kindOf(value) === kind;
  for (const [name, tag] of Object.entries(TAGS)) {
    types[`is${name}`] = (value) =>
      Object(value) === value && !kindOf(value) && tag.test(Object.prototype.toString.call(value).slice(8, -1));
  }
  // There are none of these here.
  for (const name of ['isCryptoKey', 'isExternal', 'isKeyObject']) types[name] = () => false;

  return { nodeTypes: { ...api.basicTypes, ...types } };
};
