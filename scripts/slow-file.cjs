// Loaded by the recorder before a Node script, so that reading one file takes long.

const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

const { SLOW_FILE, SLOW_MS } = process.env;
const delayOf = (/** @type {unknown} */ file) => (String(file).endsWith(SLOW_FILE) ? sleep(Number(SLOW_MS)) : null);

/** @type {[any, any]} */
const [withCallback, withPromise] = [fs.readFile, fs.promises.readFile];
Object.assign(fs, {
  readFile: async (/** @type {unknown[]} */ ...args) => {
    await delayOf(args[0]);
    withCallback(...args);
  },
});
Object.assign(fs.promises, {
  readFile: async (/** @type {unknown[]} */ ...args) => {
    await delayOf(args[0]);
    return withPromise(...args);
  },
});
