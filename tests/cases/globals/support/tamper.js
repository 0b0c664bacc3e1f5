// Spoils every global, every static function and the methods of the language's prototypes.
// `spoil(holder, key, label)` replaces or deletes one. The result has each global as it was, and each static function
// under a name such as `Response_json`.
function tamper(spoil) {
  const global = globalThis;
  const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf } = Object;
  const saved = { __proto__: null };
  const language = `
    Array ArrayBuffer BigInt Boolean DataView Date Function Iterator JSON Map Math Number Object Promise Proxy Reflect
    RegExp Set String Symbol WeakMap WeakRef WeakSet Error RangeError SyntaxError TypeError
    Float32Array Float64Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array
    decodeURIComponent encodeURIComponent isFinite isNaN parseFloat parseInt`.match(/\w+/g);

  // Only the getters of `Intl` are called: jsloop makes those classes at first use.
  function spoilFunctionsOf(holder, label) {
    for (const key of getOwnPropertyNames(holder)) {
      const { configurable, value = label === 'Intl' && holder[key] } = getOwnPropertyDescriptor(holder, key);
      if (typeof value !== 'function' || !configurable || key === 'constructor') continue;
      saved[`${label}_${key}`] = value;
      spoil(holder, key, `${label}.${key}`);
    }
  }

  function spoilGlobal(name) {
    if (name in saved || !getOwnPropertyDescriptor(global, name).configurable) return;
    const value = (saved[name] = global[name]);
    if (typeof value === 'function' || name === 'CSS') spoilFunctionsOf(value, name);
    spoil(global, name, name);
  }

  // The language goes first, so that no API has been touched while the built-ins were whole.
  const TypedArray = getPrototypeOf(Uint8Array);
  for (const name of ['JSON', 'Math', 'Reflect', 'Intl']) spoilFunctionsOf(global[name], name);
  spoilFunctionsOf(TypedArray, 'TypedArray');
  spoilFunctionsOf(TypedArray.prototype, 'TypedArray_prototype');
  spoilFunctionsOf(getPrototypeOf(function* () {}).prototype, 'Generator_prototype');
  for (const name of language) {
    if (global[name].prototype) spoilFunctionsOf(global[name].prototype, `${name}_prototype`);
    spoilGlobal(name);
  }
  for (const name of getOwnPropertyNames(global)) {
    const isHandler = name[0] === 'o' && name[1] === 'n';
    if (!isHandler && name !== 'webkitURL') spoilGlobal(name);
  }
  return saved;
}

const { defineProperty: defineOnHolder } = Object;

function replace(holder, key, label) {
  const value = function () {
    throw `the page's ${label} was called`;
  };
  defineOnHolder(holder, key, { value, writable: true, configurable: true });
}

function remove(holder, key) {
  delete holder[key];
}

// Prints what each async function gives, in turn.
async function tryEach({ console, JSON_stringify }, uses) {
  for (const name in uses) {
    try {
      console.log(`${name}: ${JSON_stringify(await uses[name]())}`);
    } catch (error) {
      console.log(`${name} threw ${error?.message ?? error}`);
    }
  }
  console.log('done');
}
