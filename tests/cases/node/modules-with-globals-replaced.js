const { defineProperty } = Object;

require('./support/tamper.js')((holder, key, label) => {
  const value = function () {
    throw `the script's ${label} was called`;
  };
  defineProperty(holder, key, { __proto__: null, value, writable: true, configurable: true });
});
