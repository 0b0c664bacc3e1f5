// A worker as its own thread has it.
// https://nodejs.org/docs/latest-v20.x/api/worker_threads.html
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { environmentData, pack } = api.threadTransit;
  /** @type {Loose} */
  const nodeThread = { parentPort: null, workerData: null };

  /** Output goes by messages, and each waits until the owner has asked for more. */
  function connectOutput(/** @type {Loose} */ process, /** @type {any} */ control) {
    /** The callback of each stream's last write. @type {Map<string, AnyFunction>} */
    const waiting = new Map();
    let isExiting = false;
    /** @param {string} name */
    function goOn(name) {
      const done = waiting.get(name);
      if (waiting.delete(name) && !waiting.size) control.unref();
      done?.();
    }
    /** @param {string} output */
    function streamFor(output) {
      /** @param {Loose[]} writes @param {AnyFunction} done */
      function writev(writes, done) {
        control.postMessage({ output, chunks: writes.map(({ chunk, encoding }) => [chunk, encoding]) });
        if (isExiting) return done();
        waiting.set(output, done);
        return control.ref();
      }
      return Object.assign(new api.NodeWritable({ decodeStrings: false, writev }), { _isStdio: true });
    }
    api.lazily(process, {
      stdin: () => api.NodeReadable.from([]),
      stdout: () => streamFor('stdout'),
      stderr: () => streamFor('stderr'),
    });
    process.on('exit', () => {
      isExiting = true;
      [...waiting.keys()].forEach(goOn);
    });
    return goOn;
  }

  /** As in Node, the script runs in the poll phase, for the first message. @param {any} control */
  function runWorker(control) {
    const { process } = api;
    const goOn = connectOutput(process, control);
    /** @param {unknown} error */
    nodeThread.fail = (error) => {
      control.postMessage({ error: pack(error) });
      process.exit(1);
    };
    control.on('message', (/** @type {Loose} */ { wantsMore, ...start }) => {
      if (wantsMore) return goOn(wantsMore);
      control.unref();
      process.env = Object.fromEntries(start.env);
      start.environmentData.forEach((/** @type {unknown} */ value, /** @type {unknown} */ key) =>
        environmentData.set(key, value),
      );
      process.argv.splice(1, Infinity, start.path ?? '[worker eval]', ...start.argv);
      Object.assign(nodeThread, { parentPort: start.port, workerData: start.workerData });
      control.postMessage({ isOnline: true });
      return api.runWorkerScript(start.path, start.code);
    });
  }

  return { nodeThread, runWorker };
};
